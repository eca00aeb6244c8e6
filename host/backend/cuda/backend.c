/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/backend/cuda/backend.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "host/backend/cuda/loader.h"
#include "host/util/embedded.h"
#include "host/util/message.h"
#include "kernels/fingerprint/fingerprint.h"

void vx_cuda_log_cleanup(const VxCudaBackend *cuda, int result, const char *function)
{
    VxError error;

    if (vx_cuda_check(cuda->driver, result, function, &error) < 0)
        vx_message(&cuda->logger, VMAFX_VERBOSE, "%s", error.text);
}

bool vx_cuda_begin_cleanup(const VxCudaBackend *cuda)
{
    const int result = cuda->driver->cuCtxPushCurrent(cuda->context);

    vx_cuda_log_cleanup(cuda, result, "cuCtxPushCurrent");
    return !result;
}

void vx_cuda_end_cleanup(const VxCudaBackend *cuda)
{
    CUcontext popped;

    vx_cuda_log_cleanup(cuda, cuda->driver->cuCtxPopCurrent(&popped), "cuCtxPopCurrent");
}

static void close_backend(VmafxBackend *backend)
{
    VxCudaBackend *cuda = (VxCudaBackend *)backend;
    const bool entered = cuda->context && vx_cuda_begin_cleanup(cuda);

    vx_cuda_unload_kernels(cuda);
    if (entered)
        vx_cuda_end_cleanup(cuda);
    if (cuda->owns_context)
        vx_cuda_log_cleanup(cuda, cuda->driver->cuDevicePrimaryCtxRelease(cuda->device),
                            "cuDevicePrimaryCtxRelease");
    vx_cuda_driver_unload(cuda->driver);
    free(cuda);
}

static const VxBackendOps cuda_ops = {
    .open_queue = vx_cuda_open_queue,
    .submit = vx_cuda_submit,
    .collect = vx_cuda_collect,
    .close_queue = vx_cuda_close_queue,
    .close = close_backend,
};

/* The primary context is shared by all scorers in the process; each new one would cost memory. */
static int retain_context(VxCudaBackend *cuda, int ordinal, VxError *error)
{
    int ret = VX_CU(cuda->driver, error, cuDeviceGet, &cuda->device, ordinal);

    if (ret >= 0)
        ret = VX_CU(cuda->driver, error, cuDevicePrimaryCtxRetain, &cuda->context, cuda->device);
    cuda->owns_context = ret >= 0;
    return vx_error_context(ret, error, "device %d", ordinal);
}

static int inspect_device(VxCudaBackend *cuda, VxError *error)
{
    const VxCudaDriver *driver = cuda->driver;
    CUfunction smallest;
    int ret;

    if ((ret = VX_CU(driver, error, cuCtxGetDevice, &cuda->device)) < 0 ||
        (ret = VX_CU(driver, error, cuDeviceGetName, cuda->name, sizeof(cuda->name),
                     cuda->device)) < 0 ||
        (ret = VX_CU(driver, error, cuDeviceGetAttribute, &cuda->nb_multiprocessors,
                     CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, cuda->device)) < 0 ||
        (ret = VX_CU(driver, error, cuDeviceGetAttribute, &cuda->generation,
                     CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, cuda->device)) < 0)
        return ret;
    snprintf(cuda->base.description, sizeof(cuda->base.description), "CUDA (%s)", cuda->name);

    /* A GPU or driver that is too old shows here, while the caller can still choose the CPU. */
    return vx_cuda_find_kernel(cuda, &vx_fingerprint, 0, &smallest, error);
}

static int init(VxCudaBackend *cuda, const VmafxCudaOptions *options, VxError *error)
{
    int ret;

    if (!vx_embedded_kernels->name) {
        vx_fail(error, "vmafx was built without nvcc or clang");
        return -ENOSYS;
    }
    if ((ret = vx_cuda_driver_load(&cuda->driver, error)) < 0)
        return ret;
    cuda->context = options->context;
    if (!cuda->context && (ret = retain_context(cuda, options->device, error)) < 0)
        return ret;
    if ((ret = VX_CU(cuda->driver, error, cuCtxPushCurrent, cuda->context)) < 0)
        return ret;
    return vx_cuda_pop(cuda->driver, inspect_device(cuda, error), error);
}

int vmafx_backend_open_cuda(VmafxBackend **backend, const VmafxCudaOptions *options,
                            const VmafxLogger *logger)
{
    static const VmafxCudaOptions defaults = { 0 };
    size_t nb_features = 0;
    VxCudaBackend *cuda;
    VxError error;
    int ret;

    VX_REQUIRE(logger, backend != NULL);
    *backend = NULL;
    if (!options)
        options = &defaults;
    while (vx_features[nb_features])
        nb_features++;
    if (!(cuda = calloc(1, sizeof(*cuda) + nb_features * sizeof(*cuda->modules))))
        return vx_log_error(logger, vx_fail_memory(&error), &error);

    for (size_t i = 0; i < nb_features; i++)
        cuda->modules[i].feature = vx_features[i];
    cuda->base.ops = &cuda_ops;
    cuda->nb_threads = options->nb_threads;
    if (logger)
        cuda->logger = *logger;
    if ((ret = init(cuda, options, &error)) < 0)
        close_backend(&cuda->base);
    else
        *backend = &cuda->base;
    return vx_log_error(logger, vx_error_context(ret, &error, "cannot use CUDA"), &error);
}
