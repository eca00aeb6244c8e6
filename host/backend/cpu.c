/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU backend: every strip of every pass of every frame is a task of its own. */

#include "host/backend/backend.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "host/backend/threads.h"
#include "host/util/cores.h"
#include "host/backend/cuda/copy.h"
#include "host/util/message.h"

#define MAX_THREADS 256
/* Kept in the queue, so that no thread idles while the caller fetches frames. */
#define SPARE_FRAMES 2
#define STRIP_ROWS   360 /* strips overlap, so they are cut finer only to occupy threads */

typedef struct CpuBackend {
    VmafxBackend base;
    VxThreads *threads;
    int nb_threads;
} CpuBackend;

/* The tasks of some of a job's steps, which may all run at once. */
typedef struct Stage {
    VxWork work;
    const struct Slot *slot;
    int first_step;
} Stage;

typedef struct Slot {
    VxWork work;
    Stage conversion, scaling;
    const struct CpuQueue *queue;
    const VxJob *job;
    int nb_strips;
} Slot;

typedef struct CpuQueue {
    VxQueue base;
    VxThreads *threads;
    int nb_threads;
    Slot slots[VX_MAX_SLOTS];
    uint8_t *downloads[VX_NB_INPUTS][VX_MAX_SLOTS];
    uint8_t *prepared[VX_MAX_SLOTS];
    uint8_t *scratch;
    size_t scratch_size;  /* per thread */
    VxCudaDriver *driver; /* loaded for the first picture in device memory */
} CpuQueue;

/* The first frames are cut into more strips, so that even a very short clip uses every thread. */
static int count_strips(const CpuQueue *queue, int64_t frame)
{
    return vx_max(vx_ceil_div(queue->base.plan->setup.height, STRIP_ROWS),
                  (int)(queue->nb_threads / (frame + 1)));
}

static int count_tasks(const VxPass *pass, const Slot *slot)
{
    return vx_pass_runs(pass, slot->job) ? vx_min(slot->nb_strips, pass->max_strips) : 0;
}

static int count_step_tasks(int step, const Slot *slot)
{
    const VxPass *pass = slot->queue->base.plan->steps[step].pass;

    return vx_job_has_step(slot->job, step) ? vx_min(slot->nb_strips, pass->max_strips) : 0;
}

static void run_step_task(VxWork *work, int index, int thread)
{
    const Slot *slot = ((const Stage *)work)->slot;
    int step = ((const Stage *)work)->first_step;
    const VxPass *pass;

    while (index >= count_step_tasks(step, slot))
        index -= count_step_tasks(step++, slot);

    pass = slot->queue->base.plan->steps[step].pass;
    pass->feature->run_cpu(pass,
                           &(VxTask){
                               .ref = slot->job->unconverted,
                               .unscaled = &slot->job->unscaled[step],
                               .scaled = &slot->job->prepared[step],
                               .strip = index,
                               .nb_strips = count_step_tasks(step, slot),
                               .scratch = slot->queue->scratch + thread * slot->queue->scratch_size,
                           });
}

static void run_task(VxWork *work, int index, int thread)
{
    const Slot *slot = (const Slot *)work;
    const VxJob *job = slot->job;
    const VxPass *pass = slot->queue->base.plan->passes;
    uint64_t sums[VX_MAX_PASS_SUMS] = { 0 };

    while (index >= count_tasks(pass, slot))
        index -= count_tasks(pass++, slot);

    pass->feature->run_cpu(pass,
                           &(VxTask){
                               .ref = job->views[VX_REFERENCE],
                               .dis = job->views[VX_DISTORTED],
                               .earlier = vx_job_earlier(job, pass),
                               .strip = index,
                               .nb_strips = count_tasks(pass, slot),
                               .scratch = slot->queue->scratch + thread * slot->queue->scratch_size,
                               .sums = sums,
                           });

    /* Integer sums come out the same in any order. */
    for (int i = 0; i < pass->nb_sums; i++)
        __atomic_fetch_add(&job->sums[pass->first_sum + i], sums[i], __ATOMIC_RELAXED);
}

static int open_queue(VmafxBackend *backend, const VxPlan *plan, VxQueue **result, VxError *error)
{
    const CpuBackend *cpu = (const CpuBackend *)backend;
    CpuQueue *queue = calloc(1, sizeof(*queue));
    size_t scratch = 1;
    int fewest_strips = MAX_THREADS, depth;

    if (!queue)
        return vx_fail_memory(error);
    *result = &queue->base;
    queue->base.plan = plan;
    queue->nb_threads = cpu->nb_threads;
    for (int i = 0; i < plan->nb_passes; i++) {
        if (plan->passes[i].nb_sums && plan->passes[i].nb_instances)
            fewest_strips = vx_min(fewest_strips, plan->passes[i].max_strips);
        if (plan->passes[i].cpu_scratch > scratch)
            scratch = plan->passes[i].cpu_scratch;
    }

    /*
     * Any one pass may take most of the time, so each must have a task in flight for every thread.
     */
    depth = cpu->nb_threads / vx_min(fewest_strips, count_strips(queue, MAX_THREADS));

    queue->base.backend = "cpu";
    queue->base.depth = cpu->nb_threads == 1 ? 1 : vx_min(depth + SPARE_FRAMES, plan->max_depth);
    queue->threads = cpu->threads;
    queue->scratch_size = vx_align(scratch, VX_ALIGNMENT);
    queue->scratch = aligned_alloc(VX_ALIGNMENT, cpu->nb_threads * queue->scratch_size);
    return queue->scratch ? 0 : vx_fail_memory(error);
}

static int set_views(CpuQueue *queue, VxJob *job, int input, VxError *error)
{
    const VxLayout *layout = &queue->base.plan->layouts[input];
    uint8_t **buffer = &queue->downloads[input][vx_job_slot(job, &queue->base)];
    VmafxPicture picture = job->pictures[input];
    int ret;

    if (picture.cuda_context) {
        if (!queue->driver && (ret = vx_cuda_driver_load(&queue->driver, error)) < 0)
            return ret;
        if (!*buffer && !(*buffer = aligned_alloc(VX_ALIGNMENT, layout->size)))
            return vx_fail_memory(error);
        if ((ret = vx_cuda_download(queue->driver, *buffer, &picture, layout, error)) < 0)
            return ret;
    }
    vx_picture_views(job->views[input], &picture, layout);
    return 0;
}

static void submit_stage(Slot *slot, Stage *stage, VxRange steps, VxWork *awaited)
{
    *stage = (Stage){ { .run = run_step_task, .awaited = { awaited } }, slot, steps.begin };
    for (int step = steps.begin; step < steps.end; step++)
        stage->work.nb_tasks += count_step_tasks(step, slot);
    vx_threads_submit(slot->queue->threads, &stage->work);
}

/* Starts the job's steps, and makes its passes wait for them. */
static int prepare(CpuQueue *queue, Slot *slot, VxJob *job, VxError *error)
{
    const VxPlan *plan = queue->base.plan;
    uint8_t **memory = &queue->prepared[vx_job_slot(job, &queue->base)];

    if (!*memory && !(*memory = aligned_alloc(VX_ALIGNMENT, plan->prepared_size)))
        return vx_fail_memory(error);
    vx_job_prepare(job, plan, *memory, false);
    if (plan->nb_conversions)
        submit_stage(slot, &slot->conversion, vx_range(0, plan->nb_conversions), NULL);
    submit_stage(slot, &slot->scaling, vx_range(plan->nb_conversions, plan->nb_steps),
                 &slot->conversion.work);

    slot->work.awaited[0] = &slot->scaling.work;
    for (int i = 1; plan->prepares_earlier && i <= plan->lag && i <= job->frame; i++)
        slot->work.awaited[i] = &queue->slots[(job->frame - i) % VX_MAX_SLOTS].scaling.work;
    return 0;
}

static int submit(VxQueue *base, VxJob *job, VxError *error)
{
    CpuQueue *queue = (CpuQueue *)base;
    Slot *slot = &queue->slots[job->frame % VX_MAX_SLOTS];
    int ret;

    for (int i = 0; i < VX_NB_INPUTS; i++)
        if (vx_job_needs(job, base->plan, i) && (ret = set_views(queue, job, i, error)) < 0)
            return ret;

    slot->queue = queue;
    slot->job = job;
    slot->nb_strips = count_strips(queue, job->frame);
    slot->work = (VxWork){ .run = run_task };
    for (int i = 0; i < base->plan->nb_passes; i++)
        slot->work.nb_tasks += count_tasks(&base->plan->passes[i], slot);
    if (base->plan->nb_steps && (ret = prepare(queue, slot, job, error)) < 0)
        return ret;
    vx_threads_submit(queue->threads, &slot->work);
    return 0;
}

static int collect(VxQueue *base, VxJob *job, bool wait, VxError *error)
{
    const CpuQueue *queue = (const CpuQueue *)base;
    const Slot *slot = &queue->slots[job->frame % VX_MAX_SLOTS];

    (void)error;
    return vx_threads_finished(queue->threads, &slot->work, wait) ? 0 : -EAGAIN;
}

static void close_queue(VxQueue *base)
{
    CpuQueue *queue = (CpuQueue *)base;

    /* Jobs read each other's downloads, so all finish before any is freed. */
    for (int i = 0; i < VX_MAX_SLOTS; i++)
        vx_threads_finished(queue->threads, &queue->slots[i].work, true);
    for (int i = 0; i < VX_MAX_SLOTS; i++) {
        for (int input = 0; input < VX_NB_INPUTS; input++)
            free(queue->downloads[input][i]);
        free(queue->prepared[i]);
    }
    vx_cuda_driver_unload(queue->driver);
    free(queue->scratch);
    free(queue);
}

static void close_backend(VmafxBackend *backend)
{
    vx_threads_stop(((CpuBackend *)backend)->threads);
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

int vmafx_backend_open_cpu(VmafxBackend **backend, const VmafxCpuOptions *options,
                           const VmafxLogger *logger)
{
    static const VmafxCpuOptions defaults = { 0 };
    CpuBackend *cpu;
    VxError error;
    int ret;

    VX_REQUIRE(logger, backend != NULL);
    *backend = NULL;
    if (!options)
        options = &defaults;
    if (!(cpu = calloc(1, sizeof(*cpu))))
        return vx_log_error(logger, vx_fail_memory(&error), &error);

    cpu->nb_threads =
        vx_min(options->nb_threads > 0 ? options->nb_threads : vx_count_cores(), MAX_THREADS);
    if ((ret = vx_threads_start(&cpu->threads, cpu->nb_threads, &error)) < 0) {
        free(cpu);
        return vx_log_error(logger, ret, &error);
    }
    cpu->base.ops = &cpu_ops;
    cpu->base.cpu_flags = usable_flags(options->disabled);
    snprintf(cpu->base.description, sizeof(cpu->base.description), "CPU (%s, %d thread%s)",
             vx_cpu_name(cpu->base.cpu_flags), cpu->nb_threads, cpu->nb_threads > 1 ? "s" : "");
    *backend = &cpu->base;
    return 0;
}
