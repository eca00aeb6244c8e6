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
    void *sums, *results; /* on the device, and their copy in pinned memory */
    VxJobList running;
} VxCudaStream;

/* The caller closes the stream, also after a failure. */
int vx_cuda_stream_open(VxCudaStream *stream, VxCudaBackend *cuda, const VxPlan *plan,
                        int batch_size, VxError *error);

/* Queues the steps of no more jobs than a batch has. */
int vx_cuda_stream_prepare(const VxCudaStream *stream, const VxJobList *jobs, VxError *error);

/* Queues the passes with sums, after the batch's steps. The stream must have no running jobs. */
int vx_cuda_stream_start(VxCudaStream *stream, const VxJobList *batch, VxError *error);

/* Gives the running jobs their sums and leaves the stream idle, or returns -EAGAIN. */
int vx_cuda_stream_finish(VxCudaStream *stream, bool wait, VxError *error);

void vx_cuda_stream_close(VxCudaStream *stream);

#endif /* VMAFX_HOST_BACKEND_CUDA_STREAM_H */
