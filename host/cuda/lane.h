/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * A stream with the memory to run every pass on one batch of jobs.
 * All functions need the backend's context to be current.
 */

#ifndef VMAFX_HOST_CUDA_LANE_H
#define VMAFX_HOST_CUDA_LANE_H

#include "host/cuda/backend.h"

typedef struct VxJobList {
    VxJob *jobs[VX_MAX_BATCH];
    int count;
} VxJobList;

typedef struct VxCudaLane {
    VxCudaBackend *cuda;
    const VxPlan *plan;
    CUstream stream;
    CUevent finished;
    void *constants;      /* on the device, pass after pass */
    void *scratch;        /* on the device; the passes use it in turn */
    void *scaled;         /* on the device, job after job */
    void *sums, *results; /* on the device, and their copy in pinned memory */
    VxJobList running;
} VxCudaLane;

/* The caller closes it after a failure too. */
int vx_cuda_lane_open(VxCudaLane *lane, VxCudaBackend *cuda, const VxPlan *plan, int batch_size,
                      VxError *error);

/* The lane must be idle. */
int vx_cuda_lane_start(VxCudaLane *lane, const VxJobList *batch, VxError *error);

/* Gives the running jobs their sums and leaves the lane idle, or returns -EAGAIN. */
int vx_cuda_lane_finish(VxCudaLane *lane, bool wait, VxError *error);

void vx_cuda_lane_close(VxCudaLane *lane);

#endif /* VMAFX_HOST_CUDA_LANE_H */
