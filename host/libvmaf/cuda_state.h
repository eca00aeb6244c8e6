/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The GPU that a caller has chosen: a CUDA backend, and memory in its context. */

#ifndef VMAFX_HOST_LIBVMAF_CUDA_STATE_H
#define VMAFX_HOST_LIBVMAF_CUDA_STATE_H

#include <stdatomic.h>

#include "host/backend/cuda/backend.h"
#include "host/libvmaf/include/libvmaf/libvmaf_cuda.h"

/*
 * No function of libvmaf frees a state, so callers may keep its address for good. The struct
 * therefore outlives its backend, and a second import can be refused.
 */
struct VmafCudaState {
    VxCudaBackend *backend;
    atomic_bool is_imported;
    atomic_int nb_holders; /* a context and its pools of pictures */
};

VmafCudaState *vx_cuda_state_hold(VmafCudaState *state);

/* The last holder closes the backend. The state may be NULL. */
void vx_cuda_state_release(VmafCudaState *state);

/* The memory is on the device, or else page-locked on the host. Any thread may call these. */
int vx_cuda_state_allocate(const VmafCudaState *state, bool on_device, void **memory, size_t size,
                           VxError *error);
void vx_cuda_state_free(const VmafCudaState *state, bool on_device, void *memory);

#endif /* VMAFX_HOST_LIBVMAF_CUDA_STATE_H */
