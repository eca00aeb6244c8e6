/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/backend/cuda/stream.h"

#include <errno.h>
#include <string.h>

#include "host/backend/cuda/loader.h"

typedef struct Launcher {
    const VxCudaStream *stream;
    const VxFeature *feature;
    VxError *error;
} Launcher;

static size_t sums_size(const VxCudaStream *stream, int nb_jobs)
{
    return sizeof(uint64_t) * stream->plan->nb_sums * nb_jobs;
}

static size_t constants_size(const VxPass *pass)
{
    return vx_align(pass->cuda_constants_size, VX_ALIGNMENT);
}

static int upload_constants(VxCudaStream *stream, VxError *error)
{
    const VxCudaDriver *driver = stream->cuda->driver;
    const VxPass *passes = stream->plan->passes;
    size_t size = 0, offset = 0;
    int ret;

    for (int i = 0; i < stream->plan->nb_passes; i++)
        size += constants_size(&passes[i]);
    ret = size ? VX_CU(driver, error, cuMemAlloc, &stream->constants, size) : 0;
    for (int i = 0; i < stream->plan->nb_passes && ret >= 0; offset += constants_size(&passes[i++]))
        if (passes[i].cuda_constants)
            ret = VX_CU(driver, error, cuMemcpyHtoDAsync, (char *)stream->constants + offset,
                        passes[i].cuda_constants, passes[i].cuda_constants_size, stream->handle);
    return ret;
}

int vx_cuda_stream_open(VxCudaStream *stream, VxCudaBackend *cuda, const VxPlan *plan,
                        int batch_size, VxError *error)
{
    const VxCudaDriver *driver = cuda->driver;
    size_t scratch = 1;
    int ret;

    stream->cuda = cuda;
    stream->plan = plan;
    for (int i = 0; i < plan->nb_passes; i++)
        if (plan->passes[i].cuda_scratch > scratch)
            scratch = plan->passes[i].cuda_scratch;

    if ((ret = VX_CU(driver, error, cuStreamCreate, &stream->handle, CU_STREAM_NON_BLOCKING)) < 0 ||
        (ret = VX_CU(driver, error, cuEventCreate, &stream->finished,
                     CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING)) < 0 ||
        (ret = VX_CU(driver, error, cuMemAlloc, &stream->scratch, scratch * batch_size)) < 0 ||
        (ret = VX_CU(driver, error, cuMemAlloc, &stream->sums, sums_size(stream, batch_size))) <
            0 ||
        (ret = upload_constants(stream, error)) < 0)
        return ret;
    return VX_CU(driver, error, cuMemHostAlloc, &stream->results, sums_size(stream, batch_size), 0);
}

static int launch_kernel(const VxBatch *batch, const VxLaunch *launch)
{
    const Launcher *launcher = batch->opaque;
    const VxCudaStream *stream = launcher->stream;
    void *parameters[] = { (void *)launch->args };
    CUfunction kernel;
    const int ret = vx_cuda_find_kernel(stream->cuda, launcher->feature, launch->kernel, &kernel,
                                        launcher->error);

    if (ret < 0)
        return ret;
    return VX_CU(stream->cuda->driver, launcher->error, cuLaunchKernel, kernel, launch->blocks_x,
                 launch->blocks_y, batch->nb_frames, launch->threads, 1, 1, 0, stream->handle,
                 parameters, NULL);
}

static int run_batch(const VxCudaStream *stream, const VxPass *pass, VxBatch *batch, VxError *error)
{
    Launcher launcher = { stream, pass->feature, error };
    int ret;

    batch->scratch = stream->scratch;
    batch->launch = launch_kernel;
    batch->opaque = &launcher;
    batch->constants = stream->constants;
    for (const VxPass *before = stream->plan->passes; before < pass; before++)
        batch->constants = (const char *)batch->constants + constants_size(before);
    ret = batch->nb_frames ? pass->feature->run_cuda(pass, batch) : 0;
    batch->opaque = NULL;
    return ret;
}

static int run_step(const VxCudaStream *stream, const VxJobList *jobs, int step, VxError *error)
{
    VxBatch batch = { 0 };

    for (int i = 0; i < jobs->count; i++) {
        const VxJob *job = jobs->jobs[i];

        if (!vx_job_has_step(job, step))
            continue;
        for (int plane = 0; plane < VX_MAX_PLANES; plane++)
            batch.ref[plane].frame[batch.nb_frames] = job->unconverted[plane];
        batch.unscaled.frame[batch.nb_frames] = job->unscaled[step];
        batch.scaled.frame[batch.nb_frames++] = job->prepared[step];
    }
    return run_batch(stream, stream->plan->steps[step].pass, &batch, error);
}

int vx_cuda_stream_prepare(const VxCudaStream *stream, const VxJobList *jobs, VxError *error)
{
    int ret = 0;

    for (int step = 0; step < stream->plan->nb_steps && ret >= 0; step++)
        ret = run_step(stream, jobs, step, error);
    return ret;
}

static int run_pass(const VxCudaStream *stream, const VxPass *pass, VxError *error)
{
    uint64_t *sums = (uint64_t *)stream->sums + pass->first_sum;
    VxBatch batch = { 0 };

    for (int i = 0; i < stream->running.count; i++, sums += stream->plan->nb_sums) {
        const VxJob *job = stream->running.jobs[i];
        const int frame = batch.nb_frames;

        if (!vx_pass_runs(pass, job))
            continue;
        for (int plane = 0; plane < pass->nb_planes; plane++) {
            batch.ref[plane].frame[frame] =
                vx_job_views(job, stream->plan, pass, VX_REFERENCE)[plane];
            batch.dis[plane].frame[frame] =
                vx_job_views(job, stream->plan, pass, VX_DISTORTED)[plane];
        }
        for (int k = 0; k < VX_MAX_LAG && vx_job_earlier(job, pass, k); k++)
            batch.earlier[k].frame[frame] = *vx_job_earlier(job, pass, k);
        batch.sums.frame[frame] = sums;
        batch.nb_frames++;
    }
    return run_batch(stream, pass, &batch, error);
}

int vx_cuda_stream_start(VxCudaStream *stream, const VxJobList *batch, VxError *error)
{
    const VxCudaDriver *driver = stream->cuda->driver;
    const size_t size = sums_size(stream, batch->count);
    int ret = VX_CU(driver, error, cuMemsetD8Async, stream->sums, 0, size, stream->handle);

    stream->running = *batch;
    for (int i = 0; i < stream->plan->nb_passes && ret >= 0; i++)
        ret = run_pass(stream, &stream->plan->passes[i], error);
    if (ret >= 0)
        ret = VX_CU(driver, error, cuMemcpyDtoHAsync, stream->results, stream->sums, size,
                    stream->handle);
    return ret < 0 ? ret : VX_CU(driver, error, cuEventRecord, stream->finished, stream->handle);
}

int vx_cuda_stream_finish(VxCudaStream *stream, bool wait, VxError *error)
{
    const VxCudaDriver *driver = stream->cuda->driver;
    const int result = (wait ? driver->cuEventSynchronize : driver->cuEventQuery)(stream->finished);

    if (result == CUDA_ERROR_NOT_READY)
        return -EAGAIN;
    if (result)
        return vx_cuda_check(driver, result, "work on the GPU", error);
    for (int i = 0; i < stream->running.count; i++)
        memcpy(stream->running.jobs[i]->sums, (const char *)stream->results + sums_size(stream, i),
               sums_size(stream, 1));
    stream->running.count = 0;
    return 0;
}

void vx_cuda_stream_close(VxCudaStream *stream)
{
    if (!stream->cuda)
        return;
    VX_CU_CLEAN(stream->cuda, cuStreamSynchronize, stream->handle);
    VX_CU_CLEAN(stream->cuda, cuMemFreeHost, stream->results);
    VX_CU_CLEAN(stream->cuda, cuMemFree, stream->sums);
    VX_CU_CLEAN(stream->cuda, cuMemFree, stream->constants);
    VX_CU_CLEAN(stream->cuda, cuMemFree, stream->scratch);
    VX_CU_CLEAN(stream->cuda, cuEventDestroy, stream->finished);
    VX_CU_CLEAN(stream->cuda, cuStreamDestroy, stream->handle);
}
