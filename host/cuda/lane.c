/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/cuda/lane.h"

#include <errno.h>
#include <string.h>

typedef struct Launcher {
    const VxCudaLane *lane;
    const VxFeature *feature;
    VxError *error;
} Launcher;

static size_t sums_size(const VxCudaLane *lane, int nb_jobs)
{
    return sizeof(uint64_t) * lane->plan->nb_sums * nb_jobs;
}

static size_t constants_size(const VxPass *pass)
{
    return vx_align(pass->cuda_constants_size, VX_ALIGNMENT);
}

static int upload_constants(VxCudaLane *lane, VxError *error)
{
    const VxCudaDriver *driver = lane->cuda->driver;
    const VxPass *passes = lane->plan->passes;
    size_t size = 0, offset = 0;
    int ret;

    for (int i = 0; i < lane->plan->nb_passes; i++)
        size += constants_size(&passes[i]);
    ret = size ? VX_CU(driver, error, cuMemAlloc, &lane->constants, size) : 0;
    for (int i = 0; i < lane->plan->nb_passes && ret >= 0; offset += constants_size(&passes[i++]))
        if (passes[i].cuda_constants)
            ret = VX_CU(driver, error, cuMemcpyHtoDAsync, (char *)lane->constants + offset,
                        passes[i].cuda_constants, passes[i].cuda_constants_size, lane->stream);
    return ret;
}

int vx_cuda_lane_open(VxCudaLane *lane, VxCudaBackend *cuda, const VxPlan *plan, int batch_size,
                      VxError *error)
{
    const VxCudaDriver *driver = cuda->driver;
    size_t scratch = 1;
    int ret;

    lane->cuda = cuda;
    lane->plan = plan;
    for (int i = 0; i < plan->nb_passes; i++)
        if (plan->passes[i].cuda_scratch > scratch)
            scratch = plan->passes[i].cuda_scratch;

    if ((ret = VX_CU(driver, error, cuStreamCreate, &lane->stream, CU_STREAM_NON_BLOCKING)) < 0 ||
        (ret = VX_CU(driver, error, cuEventCreate, &lane->finished,
                     CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING)) < 0 ||
        (ret = VX_CU(driver, error, cuMemAlloc, &lane->scratch, scratch * batch_size)) < 0 ||
        (ret = VX_CU(driver, error, cuMemAlloc, &lane->sums, sums_size(lane, batch_size))) < 0 ||
        (ret = upload_constants(lane, error)) < 0)
        return ret;
    if (plan->scaled_size &&
        (ret = VX_CU(driver, error, cuMemAlloc, &lane->scaled, plan->scaled_size * batch_size)) < 0)
        return ret;
    return VX_CU(driver, error, cuMemHostAlloc, &lane->results, sums_size(lane, batch_size), 0);
}

static int launch_kernel(const VxBatch *batch, const VxLaunch *launch)
{
    const Launcher *launcher = batch->opaque;
    const VxCudaLane *lane = launcher->lane;
    void *parameters[] = { (void *)launch->args };
    CUfunction kernel;
    const int ret = vx_cuda_find_kernel(lane->cuda, launcher->feature, launch->kernel, &kernel,
                                        launcher->error);

    if (ret < 0)
        return ret;
    return VX_CU(lane->cuda->driver, launcher->error, cuLaunchKernel, kernel, launch->blocks_x,
                 launch->blocks_y, batch->nb_frames, launch->threads, 1, 1, 0, lane->stream,
                 parameters, NULL);
}

static int run_batch(const VxCudaLane *lane, const VxPass *pass, VxBatch *batch, VxError *error)
{
    Launcher launcher = { lane, pass->feature, error };
    int ret;

    batch->scratch = lane->scratch;
    batch->launch = launch_kernel;
    batch->opaque = &launcher;
    batch->constants = lane->constants;
    for (const VxPass *before = lane->plan->passes; before < pass; before++)
        batch->constants = (const char *)batch->constants + constants_size(before);
    ret = batch->nb_frames ? pass->feature->run_cuda(pass, batch) : 0;
    batch->opaque = NULL;
    return ret;
}

static int run_scaling(const VxCudaLane *lane, int index, VxError *error)
{
    const VxScaling *scaling = &lane->plan->scalings[index];
    VxBatch batch = { 0 };

    for (int i = 0; i < lane->running.count; i++) {
        const VxJob *job = lane->running.jobs[i];

        if (!vx_job_is_scaled(job, lane->plan))
            continue;
        batch.unscaled.frame[batch.nb_frames] = job->unscaled[index];
        batch.scaled.frame[batch.nb_frames++] = job->views[scaling->input][scaling->plane];
    }
    return run_batch(lane, scaling->pass, &batch, error);
}

static int run_pass(const VxCudaLane *lane, const VxPass *pass, VxError *error)
{
    uint64_t *sums = (uint64_t *)lane->sums + pass->first_sum;
    VxBatch batch = { 0 };

    for (int i = 0; i < lane->running.count; i++, sums += lane->plan->nb_sums) {
        const VxJob *job = lane->running.jobs[i];
        const int frame = batch.nb_frames;

        if (!vx_pass_runs(pass, job))
            continue;
        for (int plane = 0; plane < pass->nb_planes; plane++) {
            batch.ref[plane].frame[frame] = job->views[VX_REFERENCE][plane];
            batch.dis[plane].frame[frame] = job->views[VX_DISTORTED][plane];
        }
        batch.earlier.frame[frame] = *vx_job_earlier(job, pass);
        batch.sums.frame[frame] = sums;
        batch.nb_frames++;
    }
    return run_batch(lane, pass, &batch, error);
}

int vx_cuda_lane_start(VxCudaLane *lane, const VxJobList *batch, VxError *error)
{
    const VxCudaDriver *driver = lane->cuda->driver;
    const size_t size = sums_size(lane, batch->count);
    int ret = VX_CU(driver, error, cuMemsetD8Async, lane->sums, 0, size, lane->stream);

    lane->running = *batch;
    for (int i = 0; i < batch->count; i++)
        if (vx_job_is_scaled(batch->jobs[i], lane->plan))
            vx_job_redirect(batch->jobs[i], lane->plan,
                            (uint8_t *)lane->scaled + i * lane->plan->scaled_size);
    for (int i = 0; i < lane->plan->nb_scalings && ret >= 0; i++)
        ret = run_scaling(lane, i, error);
    for (int i = 0; i < lane->plan->nb_passes && ret >= 0; i++)
        ret = run_pass(lane, &lane->plan->passes[i], error);
    if (ret >= 0)
        ret =
            VX_CU(driver, error, cuMemcpyDtoHAsync, lane->results, lane->sums, size, lane->stream);
    return ret < 0 ? ret : VX_CU(driver, error, cuEventRecord, lane->finished, lane->stream);
}

int vx_cuda_lane_finish(VxCudaLane *lane, bool wait, VxError *error)
{
    const VxCudaDriver *driver = lane->cuda->driver;
    const int result = (wait ? driver->cuEventSynchronize : driver->cuEventQuery)(lane->finished);

    if (result == CUDA_ERROR_NOT_READY)
        return -EAGAIN;
    if (result)
        return vx_cuda_check(driver, result, "work on the GPU", error);
    for (int i = 0; i < lane->running.count; i++)
        memcpy(lane->running.jobs[i]->sums, (const char *)lane->results + sums_size(lane, i),
               sums_size(lane, 1));
    lane->running.count = 0;
    return 0;
}

void vx_cuda_lane_close(VxCudaLane *lane)
{
    if (!lane->cuda)
        return;
    VX_CU_CLEAN(lane->cuda, cuStreamSynchronize, lane->stream);
    VX_CU_CLEAN(lane->cuda, cuMemFreeHost, lane->results);
    VX_CU_CLEAN(lane->cuda, cuMemFree, lane->sums);
    VX_CU_CLEAN(lane->cuda, cuMemFree, lane->constants);
    VX_CU_CLEAN(lane->cuda, cuMemFree, lane->scratch);
    VX_CU_CLEAN(lane->cuda, cuMemFree, lane->scaled);
    VX_CU_CLEAN(lane->cuda, cuEventDestroy, lane->finished);
    VX_CU_CLEAN(lane->cuda, cuStreamDestroy, lane->stream);
}
