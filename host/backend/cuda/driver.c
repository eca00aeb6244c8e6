/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/backend/cuda/driver.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "host/system/runtime.h"
#include "host/util/message.h"

static const struct {
    const char *symbol;
    size_t offset;
} functions[] = {
#define ENTRY(name, suffix, parameters) { #name suffix, offsetof(VxCudaDriver, name) },
    VX_CUDA_FUNCTIONS(ENTRY)
};

static int load(VxCudaDriver *driver, VxError *error)
{
    if (sizeof(void *) != sizeof(uint64_t))
        return vx_fail(error, "CUDA needs a 64-bit process");
    if (!(driver->library = vx_library_open(VX_CUDA_LIBRARY))) {
        vx_fail(error, "no NVIDIA driver: %s", vx_library_fault());
        return -ENODEV;
    }
    for (int i = 0; i < VX_COUNT(functions); i++) {
        if (!vx_library_find(driver->library, functions[i].symbol,
                             (char *)driver + functions[i].offset)) {
            vx_fail(error, "the NVIDIA driver is too old: it lacks %s", functions[i].symbol);
            return -ENODEV;
        }
    }
    return VX_CU(driver, error, cuInit, 0);
}

int vx_cuda_driver_load(VxCudaDriver **result, VxError *error)
{
    VxCudaDriver *driver = calloc(1, sizeof(*driver));
    const int ret = driver ? load(driver, error) : vx_fail_memory(error);

    if (ret < 0)
        vx_cuda_driver_unload(driver);
    else
        *result = driver;
    return ret;
}

void vx_cuda_driver_unload(VxCudaDriver *driver)
{
    if (driver && driver->library)
        vx_library_close(driver->library);
    free(driver);
}

bool vx_cuda_has_gpu(void)
{
    void *library = vx_library_open(VX_CUDA_LIBRARY);
    int (*init)(unsigned);
    const int result =
        library && vx_library_find(library, "cuInit", &init) ? init(0) : CUDA_ERROR_NO_DEVICE;

    if (library)
        vx_library_close(library);
    return result != CUDA_ERROR_NO_DEVICE && result != CUDA_ERROR_STUB_LIBRARY;
}

int vx_cuda_check(const VxCudaDriver *driver, int result, const char *function, VxError *error)
{
    const char *reason = NULL;

    if (!result)
        return 0;
    driver->cuGetErrorString(result, &reason);
    vx_fail(error, "%s failed: %s (CUDA error %d)", function, reason ? reason : "unknown", result);
    return result == CUDA_ERROR_OUT_OF_MEMORY ? -ENOMEM : -EIO;
}

int vx_cuda_pop(const VxCudaDriver *driver, int status, VxError *error)
{
    CUcontext popped;
    const int result = driver->cuCtxPopCurrent(&popped);

    if (!result || (status < 0 && status != -EAGAIN))
        return status;
    return vx_cuda_check(driver, result, "cuCtxPopCurrent", error);
}
