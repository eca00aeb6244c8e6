/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * A stream with the memory to run every pass on one batch of jobs.
 * All functions need the backend's context to be current.
 */

#ifndef VMAFX_HOST_BACKEND_CUDA_STREAM_H
#define VMAFX_HOST_BACKEND_CUDA_STREAM_H

#include "host/backend/cuda/backend.h"

typedef struct VxJobList {
    VxJob *jobs[VX_MAX_BATCH];
    int count;
} VxJobList;

typedef struct VxCudaStream {
    VxCudaBackend *cuda;
    const VxPlan *plan;
    CUstream handle;
    CUevent finished;
    void *constants;      /* on the device, pass after pass */
    void *scratch;        /* on the device; the passes use it in turn */
    void *scaled;         /* on the device, job after job */
    void *sums, *results; /* on the device, and their copy in pinned memory */
    VxJobList running;
} VxCudaStream;

/* The caller closes the stream, also after a failure. */
int vx_cuda_stream_open(VxCudaStream *stream, VxCudaBackend *cuda, const VxPlan *plan,
                        int batch_size, VxError *error);

/* The stream must be idle. */
int vx_cuda_stream_start(VxCudaStream *stream, const VxJobList *batch, VxError *error);

/* Gives the running jobs their sums and leaves the stream idle, or returns -EAGAIN. */
int vx_cuda_stream_finish(VxCudaStream *stream, bool wait, VxError *error);

void vx_cuda_stream_close(VxCudaStream *stream);

#endif /* VMAFX_HOST_BACKEND_CUDA_STREAM_H */
