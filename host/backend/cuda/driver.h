/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The CUDA driver, loaded at run time so that one binary runs with or without a GPU. Its ABI is
 * declared here because a build without the toolkit must still download CUDA frames.
 */

#ifndef VMAFX_HOST_BACKEND_CUDA_DRIVER_H
#define VMAFX_HOST_BACKEND_CUDA_DRIVER_H

#include "kernels/feature.h"

typedef struct CUctx_st *CUcontext;
typedef struct CUevent_st *CUevent;
typedef struct CUfunc_st *CUfunction;
typedef struct CUmod_st *CUmodule;
typedef struct CUstream_st *CUstream;

enum {
    CUDA_ERROR_OUT_OF_MEMORY = 2,
    CUDA_ERROR_STUB_LIBRARY = 34,
    CUDA_ERROR_NO_DEVICE = 100,
    CUDA_ERROR_NOT_READY = 600,
    CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
    CU_EVENT_BLOCKING_SYNC = 1,
    CU_EVENT_DISABLE_TIMING = 2,
    CU_MEMORYTYPE_HOST = 1,
    CU_MEMORYTYPE_UNIFIED = 4,
    CU_STREAM_NON_BLOCKING = 1,
};

/* CUDA_MEMCPY2D */
typedef struct VxCudaCopy2D {
    struct VxCudaSurface {
        size_t x, y;
        int memory_type;
        const void *host, *device, *array;
        size_t pitch;
    } from, to;
    size_t row_size, rows;
} VxCudaCopy2D;

/* Name, suffix of the exported symbol, parameters. Device addresses are plain pointers. */
/* clang-format off */
#define VX_CUDA_FUNCTIONS(X)                                                                       \
    X(cuInit,                    "",    (unsigned))                                                \
    X(cuGetErrorString,          "",    (int, const char **))                                      \
    X(cuDeviceGet,               "",    (int *, int))                                              \
    X(cuDeviceGetAttribute,      "",    (int *, int, int))                                         \
    X(cuDeviceGetName,           "",    (char *, int, int))                                        \
    X(cuDevicePrimaryCtxRetain,  "",    (CUcontext *, int))                                        \
    X(cuDevicePrimaryCtxRelease, "_v2", (int))                                                     \
    X(cuCtxGetDevice,            "",    (int *))                                                   \
    X(cuCtxPushCurrent,          "_v2", (CUcontext))                                               \
    X(cuCtxPopCurrent,           "_v2", (CUcontext *))                                             \
    X(cuModuleLoadData,          "",    (CUmodule *, const void *))                                \
    X(cuModuleGetFunction,       "",    (CUfunction *, CUmodule, const char *))                    \
    X(cuModuleUnload,            "",    (CUmodule))                                                \
    X(cuStreamCreate,            "",    (CUstream *, unsigned))                                    \
    X(cuStreamWaitEvent,         "",    (CUstream, CUevent, unsigned))                             \
    X(cuStreamSynchronize,       "",    (CUstream))                                                \
    X(cuStreamDestroy,           "_v2", (CUstream))                                                \
    X(cuEventCreate,             "",    (CUevent *, unsigned))                                     \
    X(cuEventRecord,             "",    (CUevent, CUstream))                                       \
    X(cuEventQuery,              "",    (CUevent))                                                 \
    X(cuEventSynchronize,        "",    (CUevent))                                                 \
    X(cuEventDestroy,            "_v2", (CUevent))                                                 \
    X(cuMemAlloc,                "_v2", (void **, size_t))                                         \
    X(cuMemFree,                 "_v2", (void *))                                                  \
    X(cuMemHostAlloc,            "",    (void **, size_t, unsigned))                               \
    X(cuMemFreeHost,             "",    (void *))                                                  \
    X(cuMemsetD8Async,           "",    (void *, unsigned char, size_t, CUstream))                 \
    X(cuMemcpyHtoDAsync,         "_v2", (void *, const void *, size_t, CUstream))                  \
    X(cuMemcpyDtoHAsync,         "_v2", (void *, const void *, size_t, CUstream))                  \
    X(cuMemcpy2DAsync,           "_v2", (const VxCudaCopy2D *, CUstream))                          \
    X(cuLaunchKernel,            "",    (CUfunction, unsigned, unsigned, unsigned, unsigned,       \
                                         unsigned, unsigned, unsigned, CUstream, void **, void **))
/* clang-format on */

typedef struct VxCudaDriver {
    void *library;
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */
#define VX_DECLARE(name, suffix, parameters) int(*name) parameters;
    VX_CUDA_FUNCTIONS(VX_DECLARE)
#undef VX_DECLARE
} VxCudaDriver;

int vx_cuda_driver_load(VxCudaDriver **driver, VxError *error);
void vx_cuda_driver_unload(VxCudaDriver *driver);

/* Whether a driver is installed and does not deny having a GPU. Both may still be unusable. */
bool vx_cuda_has_gpu(void);

/* Turns a CUresult into 0 or a negative errno. */
int vx_cuda_check(const VxCudaDriver *driver, int result, const char *function, VxError *error);

#define VX_CU(driver, error, function, ...)                                                        \
    vx_cuda_check(driver, (driver)->function(__VA_ARGS__), #function, error)

/* Undoes cuCtxPushCurrent(). Returns `status` if that is an error already, else its own. */
int vx_cuda_pop(const VxCudaDriver *driver, int status, VxError *error);

#endif /* VMAFX_HOST_BACKEND_CUDA_DRIVER_H */
