/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Makes pictures readable by our kernels. One stream waits for every producer and makes every
 * copy, so work that waits for it may read any picture so far, an earlier frame's too.
 * All functions need the backend's context to be current.
 */

#ifndef VMAFX_HOST_BACKEND_CUDA_INTAKE_H
#define VMAFX_HOST_BACKEND_CUDA_INTAKE_H

#include "host/backend/cuda/staging.h"

typedef struct VxCudaIntake {
    const VxCudaBackend *cuda;
    const VxQueue *queue;
    CUstream stream;
    CUevent event;
    void *copies[VX_NB_INPUTS][VX_MAX_SLOTS]; /* allocated when first needed */
    VxCudaStaging staging;
    bool has_begun;
} VxCudaIntake;

/* The caller closes the intake, also after a failure. */
int vx_cuda_intake_open(VxCudaIntake *intake, const VxCudaBackend *cuda, const VxQueue *queue,
                        VxError *error);

/* Sets the job's views. Pictures in our context are read where they lie. */
int vx_cuda_intake_add(VxCudaIntake *intake, VxJob *job, VxError *error);

/* Makes later work on the stream wait until the pictures added so far are ready. */
int vx_cuda_intake_precede(VxCudaIntake *intake, CUstream stream, VxError *error);

/* No kernel may still be running. */
void vx_cuda_intake_close(VxCudaIntake *intake);

#endif /* VMAFX_HOST_BACKEND_CUDA_INTAKE_H */
