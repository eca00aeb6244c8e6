/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Chooses where a context scores, by its configuration and by the environment. */

#ifndef VMAFX_HOST_LIBVMAF_HARDWARE_H
#define VMAFX_HOST_LIBVMAF_HARDWARE_H

#include "host/libvmaf/cuda_state.h"
#include "host/pipeline/options.h"
#include "host/score/recorder.h"

typedef struct VxHardware {
    VxBackendKind choice;
    VmafxCpuOptions cpu;
    bool starts_no_thread; /* VMAFX_THREADS is 1; with n_threads=1, a worker runs beside the caller
                            */
    VmafCudaState *imported; /* or NULL */
    VmafxBackend *own;       /* opened for the first pair that the imported GPU does not take */
    VxError failure;         /* why that has failed */
} VxHardware;

/* This opens nothing yet. */
int vx_hardware_init(VxHardware *hardware, const VmafConfiguration *config, VxError *error);

int vx_hardware_import(VxHardware *hardware, VmafCudaState *state, VxError *error);

static inline bool vx_hardware_uses_imported(const VxHardware *hardware)
{
    return hardware->imported && hardware->choice != VX_BACKEND_CPU;
}

/* Works as vx_recorder_open(), for libvmaf's pictures, and fills in the options' backend. */
int vx_hardware_open_recorder(VxHardware *hardware, VxRecorder **recorder, VxStore *store,
                              VmafxScorerOptions options, VxError *error);

/* The recorders must be closed first. */
void vx_hardware_close(VxHardware *hardware);

#endif /* VMAFX_HOST_LIBVMAF_HARDWARE_H */
