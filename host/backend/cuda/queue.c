/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Gathers jobs into batches, and runs the batches on a few streams in turn. */

#include <errno.h>
#include <stdlib.h>

#include "host/util/clock.h"
#include "host/backend/cuda/intake.h"
#include "host/backend/cuda/loader.h"
#include "host/backend/cuda/stream.h"
#include "host/util/message.h"

/* One stream runs, one fills the gaps between that one's kernels, and one is being refilled. */
#define NB_STREAMS 3

/*
 * A batch has enough pixels to fill the GPU, unless that would take too much memory. These limits
 * are for each of its multiprocessors.
 */
#define BATCH_PIXELS  (512 << 10)
#define BATCH_BYTES   (1100 << 10)
#define BATCH_SCRATCH (1100 << 10)

/*
 * An idle GPU gets an incomplete batch after this many seconds, so that live input is not delayed.
 */
#define IDLE_TIMEOUT 0.002

typedef struct CudaQueue {
    VxQueue base;
    VxCudaBackend *cuda;
    VxCudaInlet inlet;
    int batch_size;
    VxJobList gathered;
    double last_start;

    VxCudaStream streams[NB_STREAMS];
    int oldest, nb_running;  /* the oldest running stream, and how many run */
    int64_t frames_finished; /* all frames before this one have their sums */

    void *prepared;     /* on the device, the steps' planes for each vx_job_slot() */
    CUevent steps_done; /* of all batches so far; only if plan->prepares_earlier */
    bool has_run_steps;
} CudaQueue;

static int enter(const CudaQueue *queue, VxError *error)
{
    return VX_CU(queue->cuda->driver, error, cuCtxPushCurrent, queue->cuda->context);
}

static int leave(const CudaQueue *queue, int status, VxError *error)
{
    return vx_cuda_pop(queue->cuda->driver, status, error);
}

static int finish_oldest(CudaQueue *queue, bool wait, VxError *error)
{
    VxCudaStream *stream = &queue->streams[queue->oldest];
    const int64_t last = stream->running.jobs[stream->running.count - 1]->frame;
    const int ret = vx_cuda_stream_finish(stream, wait, error);

    if (ret < 0)
        return ret;
    queue->frames_finished = last + 1;
    queue->oldest = (queue->oldest + 1) % NB_STREAMS;
    queue->nb_running--;
    return 0;
}

static void point_at_steps(const CudaQueue *queue, VxJob *job, bool is_complete)
{
    const VxPlan *plan = queue->base.plan;
    const size_t offset = vx_job_slot(job, &queue->base) * plan->prepared_size;

    vx_job_prepare(job, plan, (const uint8_t *)queue->prepared + offset, is_complete);
}

/* After a hand-over from another backend, passes read frames whose steps ran there. */
static int repeat_earlier_steps(const CudaQueue *queue, const VxCudaStream *stream, VxError *error)
{
    const VxJob *first = queue->gathered.jobs[0];
    int ret = 0;

    for (int i = 0; i < queue->base.plan->lag && first->earlier[i] && ret >= 0; i++) {
        point_at_steps(queue, first->earlier[i], true);
        ret = vx_cuda_stream_prepare(stream, &(VxJobList){ { first->earlier[i] }, 1 }, error);
    }
    return ret;
}

/*
 * A pass with a lag reads planes that earlier batches prepare on other streams. Each stream waits
 * for the event before it records it, so that one record stands for the steps of all batches so
 * far.
 */
static int await_earlier_steps(const CudaQueue *queue, const VxCudaStream *stream, VxError *error)
{
    const VxCudaDriver *driver = queue->cuda->driver;
    int ret;

    if (queue->has_run_steps)
        ret = VX_CU(driver, error, cuStreamWaitEvent, stream->handle, queue->steps_done, 0);
    else
        ret = repeat_earlier_steps(queue, stream, error);
    return ret < 0 ? ret : VX_CU(driver, error, cuEventRecord, queue->steps_done, stream->handle);
}

static int run_steps(CudaQueue *queue, const VxCudaStream *stream, VxError *error)
{
    int ret;

    for (int i = 0; i < queue->gathered.count; i++)
        point_at_steps(queue, queue->gathered.jobs[i], false);
    ret = vx_cuda_stream_prepare(stream, &queue->gathered, error);
    if (ret >= 0 && queue->base.plan->prepares_earlier)
        ret = await_earlier_steps(queue, stream, error);
    queue->has_run_steps = true;
    return ret;
}

static int start_gathered(CudaQueue *queue, VxError *error)
{
    VxCudaStream *stream = &queue->streams[(queue->oldest + queue->nb_running) % NB_STREAMS];
    int ret;

    if (queue->nb_running == NB_STREAMS && (ret = finish_oldest(queue, true, error)) < 0)
        return ret;
    if ((ret = vx_cuda_inlet_precede(&queue->inlet, stream->handle, error)) < 0 ||
        (queue->base.plan->nb_steps && (ret = run_steps(queue, stream, error)) < 0) ||
        (ret = vx_cuda_stream_start(stream, &queue->gathered, error)) < 0)
        return ret;
    queue->nb_running++;
    queue->gathered.count = 0;
    queue->last_start = vx_clock();
    return 0;
}

static bool is_due(const CudaQueue *queue)
{
    return queue->gathered.count == queue->batch_size ||
           (queue->gathered.count && !queue->nb_running &&
            vx_clock() - queue->last_start >= IDLE_TIMEOUT);
}

static int count_fitting(const CudaQueue *queue, size_t limit, size_t size)
{
    const size_t count = limit * queue->cuda->nb_multiprocessors / size;

    return count < VX_MAX_BATCH ? (int)count : VX_MAX_BATCH;
}

static int choose_batch_size(const CudaQueue *queue, const VxPlan *plan)
{
    int count = count_fitting(queue, BATCH_PIXELS, (size_t)plan->setup.width * plan->setup.height);
    size_t pair_size = plan->prepared_size;

    for (int i = 0; i < VX_NB_PICTURES; i++)
        pair_size += plan->layouts[i].size;
    count = vx_min(count, count_fitting(queue, BATCH_BYTES, pair_size));
    for (int i = 0; i < plan->nb_passes; i++)
        count =
            vx_min(count, count_fitting(queue, BATCH_SCRATCH, plan->passes[i].cuda_scratch + 1));
    return vx_max(vx_min(count, plan->max_depth / NB_STREAMS), 1);
}

static int open_steps(CudaQueue *queue, VxError *error)
{
    const VxCudaDriver *driver = queue->cuda->driver;
    const VxPlan *plan = queue->base.plan;
    const int ret = VX_CU(driver, error, cuMemAlloc, &queue->prepared,
                          plan->prepared_size * vx_queue_slots(&queue->base));

    if (ret < 0 || !plan->prepares_earlier)
        return ret;
    return VX_CU(driver, error, cuEventCreate, &queue->steps_done, CU_EVENT_DISABLE_TIMING);
}

int vx_cuda_open_queue(VmafxBackend *backend, const VxPlan *plan, VxQueue **result, VxError *error)
{
    CudaQueue *queue;
    int ret;

    if ((ret = vx_cuda_check_plan(plan, error)) < 0 ||
        (ret = vx_cuda_self_test((VxCudaBackend *)backend, plan, error)) < 0)
        return ret;
    if (!(queue = calloc(1, sizeof(*queue))))
        return vx_fail_memory(error);
    *result = &queue->base;
    queue->cuda = (VxCudaBackend *)backend;
    queue->batch_size = choose_batch_size(queue, plan);
    queue->base.plan = plan;
    queue->base.backend = "cuda";
    queue->base.depth = vx_min(NB_STREAMS * queue->batch_size, plan->max_depth);

    if ((ret = enter(queue, error)) < 0)
        return ret;
    ret = vx_cuda_inlet_open(&queue->inlet, queue->cuda, &queue->base, error);
    for (int i = 0; i < NB_STREAMS && ret >= 0; i++)
        ret = vx_cuda_stream_open(&queue->streams[i], queue->cuda, plan, queue->batch_size, error);
    if (ret >= 0 && plan->nb_steps)
        ret = open_steps(queue, error);
    return leave(queue, ret, error);
}

int vx_cuda_submit(VxQueue *base, VxJob *job, VxError *error)
{
    CudaQueue *queue = (CudaQueue *)base;
    int ret = enter(queue, error);

    if (ret < 0)
        return ret;
    queue->gathered.jobs[queue->gathered.count++] = job;
    if ((ret = vx_cuda_inlet_add(&queue->inlet, job, error)) >= 0 && is_due(queue))
        ret = start_gathered(queue, error);
    return leave(queue, ret, error);
}

int vx_cuda_collect(VxQueue *base, VxJob *job, bool wait, VxError *error)
{
    CudaQueue *queue = (CudaQueue *)base;
    int ret;

    if (job->frame < queue->frames_finished)
        return 0;
    if ((ret = enter(queue, error)) < 0)
        return ret;
    if (!queue->nb_running && (wait || is_due(queue)))
        ret = start_gathered(queue, error);
    if (ret >= 0)
        ret = queue->nb_running ? finish_oldest(queue, wait, error) : -EAGAIN;
    return leave(queue, ret, error);
}

void vx_cuda_close_queue(VxQueue *base)
{
    CudaQueue *queue = (CudaQueue *)base;
    /* Without the context each call fails by itself, and host memory is still freed. */
    const bool entered = vx_cuda_begin_cleanup(queue->cuda);

    for (int i = 0; i < NB_STREAMS; i++)
        vx_cuda_stream_close(&queue->streams[i]);
    vx_cuda_inlet_close(&queue->inlet);
    VX_CU_CLEAN(queue->cuda, cuMemFree, queue->prepared);
    VX_CU_CLEAN(queue->cuda, cuEventDestroy, queue->steps_done);
    if (entered)
        vx_cuda_end_cleanup(queue->cuda);
    free(queue);
}
