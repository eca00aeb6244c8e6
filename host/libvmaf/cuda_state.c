/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/libvmaf/cuda_state.h"

#include <stdlib.h>

#include "host/libvmaf/messages.h"

int vmaf_cuda_state_init(VmafCudaState **cu_state, VmafCudaConfiguration cfg)
{
    VmafCudaState *state;
    VmafxBackend *backend;
    int ret;

    VX_LIBVMAF_REQUIRE(cu_state != NULL);
    if (!(state = calloc(1, sizeof(*state))))
        return vx_log_out_of_memory(&vx_libvmaf_logger);
    ret = vmafx_backend_open_cuda(&backend, &(VmafxCudaOptions){ .context = cfg.cu_ctx },
                                  &vx_libvmaf_logger);
    if (ret < 0) {
        free(state);
        return vx_libvmaf_code(ret);
    }
    state->backend = (VxCudaBackend *)backend;
    *cu_state = state;
    return 0;
}

VmafCudaState *vx_cuda_state_hold(VmafCudaState *state)
{
    atomic_fetch_add(&state->nb_holders, 1);
    return state;
}

void vx_cuda_state_release(VmafCudaState *state)
{
    if (state && atomic_fetch_sub(&state->nb_holders, 1) == 1)
        vmafx_backend_close(&(VmafxBackend *){ &state->backend->base });
}

int vx_cuda_state_allocate(const VmafCudaState *state, bool on_device, void **memory, size_t size,
                           VxError *error)
{
    const VxCudaDriver *driver = state->backend->driver;
    int ret = VX_CU(driver, error, cuCtxPushCurrent, state->backend->context);

    if (ret < 0)
        return ret;
    if (on_device)
        ret = VX_CU(driver, error, cuMemAlloc, memory, size);
    else
        ret = VX_CU(driver, error, cuMemHostAlloc, memory, size, 0);
    return vx_cuda_pop(driver, ret, error);
}

void vx_cuda_state_free(const VmafCudaState *state, bool on_device, void *memory)
{
    const VxCudaBackend *cuda = state->backend;
    const bool entered = vx_cuda_begin_cleanup(cuda);

    if (on_device)
        VX_CU_CLEAN(cuda, cuMemFree, memory);
    else
        VX_CU_CLEAN(cuda, cuMemFreeHost, memory);
    if (entered)
        vx_cuda_end_cleanup(cuda);
}
