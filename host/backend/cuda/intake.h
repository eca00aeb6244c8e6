/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Makes pictures readable by our kernels. One stream waits for every producer and makes every
 * copy, so work that waits for it may read any picture so far, an earlier frame's too. All
 * queues of a backend share it, so that a ladder's reference is copied only once.
 * All functions need the backend's context to be current.
 */

#ifndef VMAFX_HOST_BACKEND_CUDA_INTAKE_H
#define VMAFX_HOST_BACKEND_CUDA_INTAKE_H

#include "host/backend/cuda/staging.h"

/* A picture in our own device memory. It goes back to the spare ones when no queue holds it. */
typedef struct VxCudaCopy {
    const struct VxCudaIntake *intake;
    void *memory;
    size_t size;
    VmafxPicture picture;
    VxStagedPicture staged;
    int nb_holders;
    struct VxCudaCopy *next_spare;
} VxCudaCopy;

typedef struct VxCudaIntake {
    CUstream stream;
    CUevent event;
    VxCudaStaging staging;
    VxCudaCopy *spare;
    int nb_inlets;
} VxCudaIntake;

/* One queue's use of its backend's intake. */
typedef struct VxCudaInlet {
    VxCudaBackend *cuda;
    const VxQueue *queue;
    VxCudaCopy *copies[VX_NB_PICTURES][VX_MAX_SLOTS];
    bool has_begun;
} VxCudaInlet;

/* The caller closes the inlet, also after a failure. */
int vx_cuda_inlet_open(VxCudaInlet *inlet, VxCudaBackend *cuda, const VxQueue *queue,
                       VxError *error);

/* Sets the job's views. Pictures in our context are read where they lie. */
int vx_cuda_inlet_add(VxCudaInlet *inlet, VxJob *job, VxError *error);

/* Makes later work on the stream wait until the pictures added so far are ready. */
int vx_cuda_inlet_precede(const VxCudaInlet *inlet, CUstream stream, VxError *error);

/* None of the queue's kernels may still be running. */
void vx_cuda_inlet_close(VxCudaInlet *inlet);

#endif /* VMAFX_HOST_BACKEND_CUDA_INTAKE_H */
