/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CUDA backend: a context with the kernels loaded, and the queues that run in it. */

#ifndef VMAFX_HOST_BACKEND_CUDA_BACKEND_H
#define VMAFX_HOST_BACKEND_CUDA_BACKEND_H

#include "host/backend/backend.h"
#include "host/backend/cuda/driver.h"

#define VX_MAX_KERNELS 32 /* of one feature */

typedef struct VxCudaModule {
    const VxFeature *feature;
    CUmodule handle;                    /* NULL if the feature has no kernels */
    CUfunction kernels[VX_MAX_KERNELS]; /* looked up at their first launch, which loads them */
} VxCudaModule;

typedef struct VxCudaBackend {
    VmafxBackend base;
    VmafxLogger logger;
    VxCudaDriver *driver;
    CUcontext context;
    int device;
    bool owns_context;
    bool skips_self_test; /* it skips the self-test */
    int nb_threads;
    VxCudaModule modules[]; /* in the order of vx_features */
} VxCudaBackend;

/*
 * Returns -ENOSYS, and names the feature, if the plan needs one that has no CUDA kernel in this
 * build. It does not load the driver.
 */
int vx_cuda_check_plan(const VxPlan *plan, VxError *error);

/* The context must be current. */
int vx_cuda_find_kernel(VxCudaBackend *cuda, const VxFeature *feature, int index,
                        CUfunction *kernel, VxError *error);

/* For a call that cleans up, whose failure changes no result: logs it and goes on. */
void vx_cuda_log_cleanup(const VxCudaBackend *cuda, int result, const char *function);

#define VX_CU_CLEAN(cuda, function, handle)                                                        \
    vx_cuda_log_cleanup(cuda, (handle) ? (cuda)->driver->function(handle) : 0, #function)

/* They go around cleaning code. The first returns false if it cannot make the context current. */
bool vx_cuda_begin_cleanup(const VxCudaBackend *cuda);
void vx_cuda_end_cleanup(const VxCudaBackend *cuda);

int vx_cuda_self_test(VxCudaBackend *cuda, const VxPlan *plan, VxError *error);

int vx_cuda_open_queue(VmafxBackend *backend, const VxPlan *plan, VxQueue **queue, VxError *error);
int vx_cuda_submit(VxQueue *queue, VxJob *job, VxError *error);
int vx_cuda_collect(VxQueue *queue, VxJob *job, bool wait, VxError *error);
void vx_cuda_close_queue(VxQueue *queue);

#endif /* VMAFX_HOST_BACKEND_CUDA_BACKEND_H */
