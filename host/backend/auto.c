/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The backend that starts on the CPU, and hands over to a GPU once that is ready. */

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "host/backend/cuda/loader.h"
#include "host/system/runtime.h"
#include "host/util/clock.h"
#include "host/util/embedded.h"
#include "host/util/message.h"

/*
 * Starting CUDA takes about START_TIME seconds and cannot be interrupted, so a short clip would
 * have to wait for it. CUDA is therefore started only after that time and SHORT_FRAMES frames.
 */
#define START_TIME   0.4
#define SHORT_FRAMES 30

typedef struct AutoBackend {
    VmafxBackend base;
    VmafxBackend *cpu;
    VmafxCudaOptions cuda_options;
    VmafxLogger logger;
} AutoBackend;

typedef struct Stage {
    VmafxBackend *backend;
    VxQueue *queue;
} Stage;

typedef struct AutoQueue {
    VxQueue base;
    const AutoBackend *automatic;
    Stage cpu;
    double start_time;
    enum {
        WAITING,  /* on the CPU, until the clip proves long enough for a GPU */
        STARTING, /* on the CPU, while a thread starts the GPU */
        ON_GPU,
        STAYING, /* on the CPU for good */
    } state;
    int64_t first_on_gpu, nb_collected;
    atomic_bool is_closing; /* so the thread leaves the remaining kernels to a later run */

    /* The members from `gpu` on belong to the thread until it sets `started`. */
    pthread_t thread;
    atomic_bool started;
    Stage gpu;
    int gpu_status;
    VxError gpu_error;
    bool has_gpu; /* only after a failure: whether there is a GPU at all */
} AutoQueue;

static void *start_gpu(void *argument)
{
    AutoQueue *queue = argument;
    const VmafxLogger keeper = vx_error_keeper(&queue->gpu_error);
    Stage *gpu = &queue->gpu;

    queue->gpu_status =
        vmafx_backend_open_cuda(&gpu->backend, &queue->automatic->cuda_options, &keeper);
    if (queue->gpu_status >= 0) {
        ((VxCudaBackend *)gpu->backend)->is_abandoned = &queue->is_closing;
        queue->gpu_status = gpu->backend->ops->open_queue(gpu->backend, queue->base.plan,
                                                          &gpu->queue, &queue->gpu_error);
    }
    if (queue->gpu_status < 0)
        queue->has_gpu = vx_cuda_has_gpu();
    atomic_store(&queue->started, true);
    return NULL;
}

/* Waits for start_gpu(), and says why it has failed. A machine without a GPU is no surprise. */
static void join_thread(AutoQueue *queue)
{
    pthread_join(queue->thread, NULL);
    queue->state = STAYING;
    if (queue->gpu_status < 0 && queue->gpu_status != -ECANCELED)
        vx_message(&queue->automatic->logger, queue->has_gpu ? VMAFX_WARNING : VMAFX_VERBOSE,
                   VX_STAYING_ON_CPU, queue->gpu_error.text);
}

static void close_stage(Stage *stage)
{
    if (stage->queue)
        stage->backend->ops->close_queue(stage->queue);
    stage->queue = NULL;
}

static void close_gpu(AutoQueue *queue)
{
    close_stage(&queue->gpu);
    vmafx_backend_close(&queue->gpu.backend);
}

/* A build without any kernels is not a feature's fault, so that is left to start_gpu(). */
static void stay_if_a_kernel_is_missing(AutoQueue *queue)
{
    VxError reason;

    if (!vx_embedded_kernels->name || vx_cuda_check_plan(queue->base.plan, &reason) >= 0)
        return;
    queue->state = STAYING;
    vx_message(&queue->automatic->logger, VMAFX_INFO, VX_STAYING_ON_CPU, reason.text);
}

static int open_queue(VmafxBackend *backend, const VxPlan *plan, VxQueue **result, VxError *error)
{
    AutoQueue *queue = calloc(1, sizeof(*queue));
    int ret;

    if (!queue)
        return vx_fail_memory(error);
    *result = &queue->base;
    queue->automatic = (const AutoBackend *)backend;
    queue->cpu.backend = queue->automatic->cpu;
    ret = queue->cpu.backend->ops->open_queue(queue->cpu.backend, plan, &queue->cpu.queue, error);
    if (ret < 0)
        return ret;
    queue->base = *queue->cpu.queue;
    stay_if_a_kernel_is_missing(queue);
    return 0;
}

static int hand_over(AutoQueue *queue, const VxJob *job, VxError *error)
{
    const VmafxLogger *logger = &queue->automatic->logger;
    VxJob *earlier = job->earlier[0];

    join_thread(queue);
    if (queue->gpu_status < 0) {
        close_gpu(queue);
        return 0;
    }
    for (int64_t frame = job->frame - 1; frame >= queue->nb_collected; frame--) {
        const int ret = queue->cpu.backend->ops->collect(queue->cpu.queue, earlier, true, error);

        if (ret < 0)
            return ret;
        earlier = earlier->earlier[0];
    }

    queue->state = ON_GPU;
    queue->first_on_gpu = job->frame;
    queue->base.depth = queue->gpu.queue->depth;
    queue->base.backend = "cpu+cuda";
    vx_message(logger, VMAFX_INFO, "scoring on %s from frame %lld on",
               vmafx_backend_describe(queue->gpu.backend), (long long)job->origin.frame);
    return 0;
}

static const Stage *stage_of(const AutoQueue *queue, const VxJob *job)
{
    return queue->state == ON_GPU && job->frame >= queue->first_on_gpu ? &queue->gpu : &queue->cpu;
}

static int submit(VxQueue *base, VxJob *job, VxError *error)
{
    AutoQueue *queue = (AutoQueue *)base;
    const Stage *stage;
    int ret;

    if (!job->frame)
        queue->start_time = vx_clock();
    if (queue->state == WAITING && job->frame >= SHORT_FRAMES &&
        vx_clock() - queue->start_time >= START_TIME) {
        const bool has_thread = !vx_start_thread(&queue->thread, start_gpu, queue);

        queue->state = has_thread ? STARTING : STAYING;
    }
    if (queue->state == STARTING && atomic_load(&queue->started) &&
        (ret = hand_over(queue, job, error)) < 0)
        return ret;

    stage = stage_of(queue, job);
    return stage->backend->ops->submit(stage->queue, job, error);
}

static int collect(VxQueue *base, VxJob *job, bool wait, VxError *error)
{
    AutoQueue *queue = (AutoQueue *)base;
    const Stage *stage = stage_of(queue, job);
    const int ret = stage->backend->ops->collect(stage->queue, job, wait, error);

    if (ret >= 0)
        queue->nb_collected++;
    return ret;
}

static void close_queue(VxQueue *base)
{
    AutoQueue *queue = (AutoQueue *)base;

    queue->is_closing = true;
    if (queue->state == STARTING)
        join_thread(queue);
    close_gpu(queue);
    close_stage(&queue->cpu);
    free(queue);
}

static void close_backend(VmafxBackend *backend)
{
    vmafx_backend_close(&((AutoBackend *)backend)->cpu);
    free(backend);
}

static const VxBackendOps auto_ops = {
    .open_queue = open_queue,
    .submit = submit,
    .collect = collect,
    .close_queue = close_queue,
    .close = close_backend,
};

int vx_backend_open_auto(VmafxBackend **backend, const VmafxCpuOptions *cpu, VxThreadPool *pool,
                         const VmafxCudaOptions *cuda, const VmafxLogger *logger)
{
    AutoBackend *automatic;
    VxError error;
    int ret;

    *backend = NULL;
    if (!(automatic = calloc(1, sizeof(*automatic))))
        return vx_log_error(logger, vx_fail_memory(&error), &error);
    if ((ret = vx_backend_open_cpu(&automatic->cpu, cpu, pool, logger)) < 0) {
        free(automatic);
        return ret;
    }
    automatic->base = *automatic->cpu;
    automatic->base.ops = &auto_ops;
    if (cuda)
        automatic->cuda_options = *cuda;
    if (logger)
        automatic->logger = *logger;
    *backend = &automatic->base;
    return 0;
}

int vmafx_backend_open_auto(VmafxBackend **backend, const VmafxCpuOptions *cpu,
                            const VmafxCudaOptions *cuda, const VmafxLogger *logger)
{
    VX_REQUIRE(logger, backend != NULL);
    return vx_backend_open_auto(backend, cpu, NULL, cuda, logger);
}
