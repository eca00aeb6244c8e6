/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU backend: its threads, and each scorer's memory. */

#include "host/backend/backend.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "host/backend/cpu_tasks.h"
#include "host/backend/cuda/copy.h"
#include "host/system/runtime.h"
#include "host/util/message.h"

#define MAX_THREADS 256
/* Kept in the queue, so that no thread idles while the caller fetches frames or a group gathers. */
#define SPARE_FRAMES 2
#define STRIP_ROWS   360 /* strips overlap, so they are cut finer only to occupy threads */

typedef struct CpuBackend {
    VmafxBackend base;
    VxCpuWorkers workers;
} CpuBackend;

typedef struct CpuQueue {
    VxQueue base;
    VxCpuWorkers *workers;
    VxCpuSlot slots[VX_MAX_SLOTS];
    uint8_t *downloads[VX_NB_PICTURES][VX_MAX_SLOTS];
    uint8_t *prepared[VX_MAX_SLOTS];
    VxCudaDriver *driver; /* loaded for the first picture in device memory */
} CpuQueue;

/* The first frames are cut into more strips, so that even a very short clip uses every thread. */
static int count_strips(const CpuQueue *queue, int64_t frame)
{
    const int nb_threads = queue->workers->nb_threads;
    const int least = vx_ceil_div(queue->base.plan->setup.height, STRIP_ROWS);

    return vx_max(vx_min(least, nb_threads), (int)(nb_threads / (frame + 1)));
}

static int open_queue(VmafxBackend *backend, const VxPlan *plan, VxQueue **result, VxError *error)
{
    VxCpuWorkers *workers = &((CpuBackend *)backend)->workers;
    CpuQueue *queue = calloc(1, sizeof(*queue));
    size_t scratch = 1;
    int fewest_strips = MAX_THREADS, depth;

    if (!queue)
        return vx_fail_memory(error);
    *result = &queue->base;
    queue->base.plan = plan;
    queue->workers = workers;
    for (int i = 0; i < plan->nb_passes; i++) {
        if (plan->passes[i].nb_sums && plan->passes[i].nb_instances)
            fewest_strips = vx_min(fewest_strips, plan->passes[i].max_strips);
        if (vx_cpu_task_scratch(&plan->passes[i]) > scratch)
            scratch = vx_cpu_task_scratch(&plan->passes[i]);
    }

    /*
     * Any one pass may take most of the time, so each must have a task in flight for every thread.
     */
    depth = workers->nb_threads / vx_min(fewest_strips, count_strips(queue, MAX_THREADS));

    queue->base.backend = "cpu";
    queue->base.depth = vx_min(depth + SPARE_FRAMES, plan->max_depth);
    return vx_threads_reserve(workers->threads, scratch, error);
}

static int set_views(CpuQueue *queue, VxJob *job, int index, VxError *error)
{
    const VxLayout *layout = &queue->base.plan->layouts[index];
    uint8_t **buffer = &queue->downloads[index][vx_job_slot(job, &queue->base)];
    VmafxPicture picture = job->pictures[index];
    int ret;

    if (picture.cuda_context) {
        if (!queue->driver && (ret = vx_cuda_driver_load(&queue->driver, error)) < 0)
            return ret;
        if (!*buffer && !(*buffer = vx_alloc_aligned(layout->size)))
            return vx_fail_memory(error);
        if ((ret = vx_cuda_download(queue->driver, *buffer, &picture, layout, error)) < 0)
            return ret;
    }
    vx_picture_views(job->views[index], &picture, layout);
    return 0;
}

/* Points the job's views at the planes that its steps will write. */
static int prepare(CpuQueue *queue, VxJob *job, VxError *error)
{
    const VxPlan *plan = queue->base.plan;
    uint8_t **memory = &queue->prepared[vx_job_slot(job, &queue->base)];

    if (!*memory && !(*memory = vx_alloc_aligned(plan->prepared_size)))
        return vx_fail_memory(error);
    vx_job_prepare(job, plan, *memory, false);
    return 0;
}

static int submit(VxQueue *base, VxJob *job, VxError *error)
{
    CpuQueue *queue = (CpuQueue *)base;
    VxCpuSlot *slot = &queue->slots[job->frame % VX_MAX_SLOTS], *earlier[VX_MAX_LAG] = { 0 };
    int ret;

    for (int i = 0; i < VX_MAX_LAG && i < job->frame; i++)
        earlier[i] = &queue->slots[(job->frame - 1 - i) % VX_MAX_SLOTS];
    if (job->frame) /* siblings borrow only from a scorer's latest job */
        vx_cpu_slot_flush(earlier[0]);

    for (int i = 0; i < VX_NB_PICTURES; i++)
        if (vx_job_needs(job, base->plan, i) && (ret = set_views(queue, job, i, error)) < 0)
            return ret;
    if (base->plan->nb_steps && (ret = prepare(queue, job, error)) < 0)
        return ret;
    *slot = (VxCpuSlot){
        .workers = queue->workers,
        .plan = base->plan,
        .job = job,
        .nb_strips = count_strips(queue, job->frame),
    };
    vx_cpu_slot_submit(slot, earlier);
    return 0;
}

static int collect(VxQueue *base, VxJob *job, bool wait, VxError *error)
{
    CpuQueue *queue = (CpuQueue *)base;

    (void)error;
    return vx_cpu_slot_finished(&queue->slots[job->frame % VX_MAX_SLOTS], wait) ? 0 : -EAGAIN;
}

static void close_queue(VxQueue *base)
{
    CpuQueue *queue = (CpuQueue *)base;

    /* Jobs read each other's downloads, so all finish before any is freed. */
    for (int i = 0; i < VX_MAX_SLOTS; i++)
        vx_cpu_slot_finished(&queue->slots[i], true);
    for (int i = 0; i < VX_MAX_SLOTS; i++) {
        for (int picture = 0; picture < VX_NB_PICTURES; picture++)
            vx_free_aligned(queue->downloads[picture][i]);
        vx_free_aligned(queue->prepared[i]);
    }
    vx_cuda_driver_unload(queue->driver);
    free(queue);
}

static void close_backend(VmafxBackend *backend)
{
    vx_threads_stop(((CpuBackend *)backend)->workers.threads);
    free(backend);
}

static const VxBackendOps cpu_ops = {
    .open_queue = open_queue,
    .submit = submit,
    .collect = collect,
    .close_queue = close_queue,
    .close = close_backend,
};

static unsigned usable_flags(unsigned disabled)
{
    unsigned flags = vx_cpu_flags();

    if (disabled & VMAFX_CPU_NEON)
        flags &= ~VX_CPU_NEON;
    if (disabled & VMAFX_CPU_AVX2)
        flags &= VX_CPU_NEON;
    if (disabled & VMAFX_CPU_AVX512)
        flags &= ~(VX_CPU_AVX512 | VX_CPU_AVX512_VNNI);
    if (disabled & VMAFX_CPU_VNNI)
        flags &= ~(VX_CPU_AVX2_VNNI | VX_CPU_AVX512_VNNI);
    return flags;
}

int vx_backend_open_cpu(VmafxBackend **backend, const VmafxCpuOptions *options, VxThreadPool *pool,
                        const VmafxLogger *logger)
{
    static const VmafxCpuOptions defaults = { 0 };
    CpuBackend *cpu;
    VxError error;
    int ret;

    *backend = NULL;
    if (!options)
        options = &defaults;
    if (!(cpu = calloc(1, sizeof(*cpu))))
        return vx_log_error(logger, vx_fail_memory(&error), &error);

    cpu->workers.nb_threads =
        vx_min(options->nb_threads > 0 ? options->nb_threads : vx_count_cores(), MAX_THREADS);
    ret = vx_threads_start(&cpu->workers.threads, pool, cpu->workers.nb_threads, &error);
    if (ret < 0) {
        free(cpu);
        return vx_log_error(logger, ret, &error);
    }
    cpu->base.ops = &cpu_ops;
    cpu->base.cpu_flags = usable_flags(options->disabled);
    snprintf(cpu->base.description, sizeof(cpu->base.description), "CPU (%s, %d thread%s)",
             vx_cpu_name(cpu->base.cpu_flags), cpu->workers.nb_threads,
             cpu->workers.nb_threads > 1 ? "s" : "");
    *backend = &cpu->base;
    return 0;
}

int vmafx_backend_open_cpu(VmafxBackend **backend, const VmafxCpuOptions *options,
                           const VmafxLogger *logger)
{
    VX_REQUIRE(logger, backend != NULL);
    return vx_backend_open_cpu(backend, options, NULL, logger);
}
