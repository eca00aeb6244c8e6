/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Loads each kernel at its first launch. nvcc has compiled a feature's kernels for the GPU itself.
 * Clang has made PTX, which the driver compiles in up to half a second a kernel, and then caches.
 */

#ifndef VMAFX_HOST_BACKEND_CUDA_LOADER_H
#define VMAFX_HOST_BACKEND_CUDA_LOADER_H

#include "host/backend/cuda/backend.h"

/*
 * Returns -ENOSYS, and names the feature, if the plan needs one that has no CUDA kernel in this
 * build. It does not load the driver.
 */
int vx_cuda_check_plan(const VxPlan *plan, VxError *error);

/* Returns -ECANCELED in place of loading, once the backend is abandoned. The context is current. */
int vx_cuda_find_kernel(VxCudaBackend *cuda, const VxFeature *feature, int index,
                        CUfunction *kernel, VxError *error);

void vx_cuda_unload_kernels(VxCudaBackend *cuda);

/* Returns a copy of clang's PTX without any other kernel, or NULL for lack of memory. */
char *vx_ptx_of_kernel(const char *ptx, const char *name);

#endif /* VMAFX_HOST_BACKEND_CUDA_LOADER_H */
