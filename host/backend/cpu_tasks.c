/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/backend/cpu_tasks.h"

#include <string.h>

#include "host/util/clock.h"

/* A group starts after so many seconds, so that a caller who only polls gets its scores too. */
#define LONGEST_GATHERING 0.25

_Static_assert(VX_MAX_AWAITED >= 2 + VX_MAX_LAG,
               "passes of two kinds, and later frames, await steps");

static int count_step_tasks(const VxCpuStage *stage, int step)
{
    const VxCpuSlot *slot = stage->slot;
    const bool is_conversion = step < slot->plan->nb_conversions;

    if (!vx_job_has_step(slot->job, step) || is_conversion != (stage == &slot->conversion))
        return 0;
    return vx_min(slot->nb_strips, slot->plan->steps[step].pass->max_strips);
}

static int count_pass_tasks(const VxCpuStage *stage, const VxPass *pass)
{
    const VxCpuSlot *slot = stage->slot;

    if (!vx_pass_runs(pass, slot->job) || pass->takes_rungs != (stage == &slot->joint_passes))
        return 0;
    return vx_min(slot->nb_strips, pass->max_strips);
}

static void run_step_task(VxWork *work, int index, uint8_t *scratch)
{
    const VxCpuStage *stage = (const VxCpuStage *)work;
    const VxCpuSlot *slot = stage->slot;
    const VxPass *pass;
    int step = 0;

    while (index >= count_step_tasks(stage, step))
        index -= count_step_tasks(stage, step++);

    pass = slot->plan->steps[step].pass;
    pass->feature->run_cpu(pass, &(VxTask){
                                     .ref = slot->job->unconverted,
                                     .unscaled = &slot->job->unscaled[step],
                                     .scaled = &slot->job->prepared[step],
                                     .strip = index,
                                     .nb_strips = count_step_tasks(stage, step),
                                     .scratch = scratch,
                                 });
}

size_t vx_cpu_task_scratch(const VxPass *pass)
{
    return vx_align(pass->cpu_scratch, VX_ALIGNMENT) +
           sizeof(uint64_t) * pass->nb_sums * (pass->takes_rungs ? VX_MAX_RUNGS : 1);
}

/* Integer sums come out the same in any order. A strip may leave most of them 0. */
static void add_sums(uint64_t *totals, const uint64_t *sums, int count)
{
    for (int i = 0; i < count; i++)
        if (sums[i])
            __atomic_fetch_add(&totals[i], sums[i], __ATOMIC_RELAXED);
}

static void run_pass_task(VxWork *work, int index, uint8_t *scratch)
{
    const VxCpuStage *stage = (const VxCpuStage *)work;
    const VxCpuSlot *slot = stage->slot;
    const int nb_rungs = stage == &slot->joint_passes ? slot->nb_members : 1;
    const VxPass *pass = slot->plan->passes;
    const VxJob *jobs[VX_MAX_RUNGS];
    VxRung rungs[VX_MAX_RUNGS];
    VxTask task;

    while (index >= count_pass_tasks(stage, pass))
        index -= count_pass_tasks(stage, pass++);
    task = (VxTask){
        .ref = vx_job_views(slot->job, slot->plan, pass, VX_REFERENCE),
        .dis = vx_job_views(slot->job, slot->plan, pass, VX_DISTORTED),
        .strip = index,
        .nb_strips = count_pass_tasks(stage, pass),
        .scratch = scratch,
        .sums = (uint64_t *)(scratch + vx_align(pass->cpu_scratch, VX_ALIGNMENT)),
        .rungs = rungs,
        .nb_rungs = nb_rungs,
    };
    for (int i = 0; i < VX_MAX_LAG; i++)
        task.earlier[i] = vx_job_earlier(slot->job, pass, i);
    memset(task.sums, 0, sizeof(*task.sums) * pass->nb_sums * nb_rungs);
    for (int i = 0; i < nb_rungs; i++) {
        jobs[i] = i ? slot->members[i]->job : slot->job;
        rungs[i] = (VxRung){ jobs[i]->views[VX_DISTORTED], task.sums + (size_t)i * pass->nb_sums };
    }

    pass->feature->run_cpu(pass, &task);
    for (int i = 0; i < nb_rungs; i++)
        add_sums(jobs[i]->sums + pass->first_sum, rungs[i].sums, pass->nb_sums);
}

static void submit_steps(const VxCpuSlot *slot, VxCpuStage *stage, VxWork *awaited)
{
    *stage = (VxCpuStage){ { .run = run_step_task, .awaited = { awaited } }, slot };
    for (int step = 0; step < slot->plan->nb_steps; step++)
        stage->work.nb_tasks += count_step_tasks(stage, step);
    if (slot->plan->nb_steps)
        vx_threads_submit(slot->workers->threads, &stage->work);
}

static void list_passes(const VxCpuSlot *slot, VxCpuStage *stage)
{
    *stage = (VxCpuStage){ { .run = run_pass_task }, slot };
    for (int i = 0; i < slot->plan->nb_passes; i++)
        stage->work.nb_tasks += count_pass_tasks(stage, &slot->plan->passes[i]);
}

void vx_cpu_slot_flush(VxCpuSlot *slot)
{
    VxCpuSlot *leader = slot->leader, **link;

    if (!leader)
        return;
    for (link = &slot->workers->gathering; *link != leader;)
        link = &(*link)->next_gathering;
    *link = leader->next_gathering;

    for (int i = 0; i < leader->nb_members; i++)
        leader->joint_passes.work.awaited[i] = &leader->members[i]->scaling.work;
    vx_threads_submit(slot->workers->threads, &leader->joint_passes.work);
    for (int i = 0; i < leader->nb_members; i++) {
        VxCpuSlot *member = leader->members[i];

        member->leader = NULL;
        member->done.awaited[0] = &member->own_passes.work;
        member->done.awaited[1] = &leader->joint_passes.work;
        vx_threads_submit(slot->workers->threads, &member->done);
    }
}

static bool have_one_reference(const VxJob *a, const VxJob *b)
{
    return a->eldest == b->eldest && a->origin.reference_frame == b->origin.reference_frame;
}

/* Siblings have the same metrics, so the same setup gives them the same passes. */
static VxCpuSlot *find_leader(const VxCpuSlot *slot)
{
    VxCpuSlot *leader = slot->workers->gathering;

    while (leader && !(have_one_reference(leader->job, slot->job) &&
                       leader->job->scored == slot->job->scored &&
                       !memcmp(&leader->plan->setup, &slot->plan->setup, sizeof(VxSetup))))
        leader = leader->next_gathering;
    return leader;
}

static void join_group(VxCpuSlot *slot)
{
    if (!(slot->leader = find_leader(slot))) {
        list_passes(slot, &slot->joint_passes);
        slot->leader = slot;
        slot->arrival = vx_clock();
        slot->next_gathering = slot->workers->gathering;
        slot->workers->gathering = slot;
    }
    slot->leader->members[slot->leader->nb_members++] = slot;
}

static void start_complete_groups(const VxCpuSlot *latest)
{
    for (VxCpuSlot *leader = latest->workers->gathering; leader; leader = leader->next_gathering)
        if (leader->nb_members == VX_MAX_RUNGS || !leader->joint_passes.work.nb_tasks ||
            (!latest->job->nb_to_come && have_one_reference(leader->job, latest->job)))
            vx_cpu_slot_flush(leader);
}

void vx_cpu_slot_submit(VxCpuSlot *slot, VxCpuSlot *const earlier[VX_MAX_LAG])
{
    VxWork *own = &slot->own_passes.work;

    submit_steps(slot, &slot->conversion, NULL);
    submit_steps(slot, &slot->scaling, &slot->conversion.work);

    list_passes(slot, &slot->own_passes);
    own->awaited[0] = &slot->scaling.work;
    for (int i = 0; slot->plan->prepares_earlier && i < slot->plan->lag && earlier[i]; i++)
        own->awaited[1 + i] = &earlier[i]->scaling.work;
    vx_threads_submit(slot->workers->threads, own);

    join_group(slot);
    start_complete_groups(slot);
}

bool vx_cpu_slot_finished(VxCpuSlot *slot, bool wait)
{
    if (slot->leader && (wait || vx_clock() - slot->leader->arrival > LONGEST_GATHERING))
        vx_cpu_slot_flush(slot);
    if (slot->leader || !slot->workers)
        return !slot->workers;
    return vx_threads_finished(slot->workers->threads, &slot->done, wait);
}
