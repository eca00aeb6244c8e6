/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CUDA backend: a context with its kernels, and the queues that run in it. */

#ifndef VMAFX_HOST_BACKEND_CUDA_BACKEND_H
#define VMAFX_HOST_BACKEND_CUDA_BACKEND_H

#include <stdatomic.h>

#include "host/backend/backend.h"
#include "host/backend/cuda/driver.h"

#define VX_MAX_KERNELS 32 /* of one feature */

typedef struct VxCudaModule {
    const VxFeature *feature;
    CUmodule handles[VX_MAX_KERNELS];   /* one for each kernel from PTX, or else one in all */
    CUfunction kernels[VX_MAX_KERNELS]; /* NULL until the first launch */
} VxCudaModule;

typedef struct VxCudaBackend {
    VmafxBackend base;
    VmafxLogger logger;
    VxCudaDriver *driver;
    CUcontext context;
    int device, nb_multiprocessors;
    int generation; /* the major number of its compute capability */
    char name[128];
    const atomic_bool *is_abandoned; /* the owner may set this, and then that from any thread */
    bool owns_context;
    bool skips_self_test;
    int nb_threads;
    struct VxCudaIntake *intake; /* while any queue is open */
    VxCudaModule modules[];      /* in the order of vx_features */
} VxCudaBackend;

/* Logs the failure of a clean-up call. Such a failure changes no score, so it is not an error. */
void vx_cuda_log_cleanup(const VxCudaBackend *cuda, int result, const char *function);

#define VX_CU_CLEAN(cuda, function, handle)                                                        \
    vx_cuda_log_cleanup(cuda, (handle) ? (cuda)->driver->function(handle) : 0, #function)

/*
 * These two make the context current around clean-up code. If the first returns false, the second
 * must not be called.
 */
bool vx_cuda_begin_cleanup(const VxCudaBackend *cuda);
void vx_cuda_end_cleanup(const VxCudaBackend *cuda);

int vx_cuda_self_test(VxCudaBackend *cuda, const VxPlan *plan, VxError *error);

int vx_cuda_open_queue(VmafxBackend *backend, const VxPlan *plan, VxQueue **queue, VxError *error);
int vx_cuda_submit(VxQueue *queue, VxJob *job, VxError *error);
int vx_cuda_collect(VxQueue *queue, VxJob *job, bool wait, VxError *error);
void vx_cuda_close_queue(VxQueue *queue);

#endif /* VMAFX_HOST_BACKEND_CUDA_BACKEND_H */
