/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Turns jobs into tasks for the threads: every strip of every pass of every frame is one.
 *
 * The jobs of a ladder's renditions for one reference frame form a group, and a pass that takes
 * rungs has its tasks once for the whole group. The first job leads the group, and gathers the
 * others as they come. It stops waiting as soon as that would hold up any of their scorers.
 */

#ifndef VMAFX_HOST_BACKEND_CPU_TASKS_H
#define VMAFX_HOST_BACKEND_CPU_TASKS_H

#include "host/backend/backend.h"
#include "host/backend/threads.h"

/* What the queues of one backend share. */
typedef struct VxCpuWorkers {
    VxThreads *threads;
    int nb_threads;
    struct VxCpuSlot *gathering; /* the list of leaders whose groups have not started */
} VxCpuWorkers;

/* Tasks of a slot that may all run at once. */
typedef struct VxCpuStage {
    VxWork work;
    const struct VxCpuSlot *slot;
} VxCpuStage;

/* A job in flight. */
typedef struct VxCpuSlot {
    /* Set by the caller, which zeroes the rest. */
    VxCpuWorkers *workers;
    const VxPlan *plan;
    const VxJob *job;
    int nb_strips;

    VxCpuStage conversion, scaling, own_passes;
    VxWork done;
    struct VxCpuSlot *leader; /* while its group is gathering */

    /* Only a leader uses these. It is its group's first member. */
    VxCpuStage joint_passes;
    struct VxCpuSlot *members[VX_MAX_RUNGS], *next_gathering;
    int nb_members;
    double arrival;
} VxCpuSlot;

/* The bytes that a thread needs for a task of this pass: its scratch, and then its sums. */
size_t vx_cpu_task_scratch(const VxPass *pass);

/* `earlier` has the slots of the plan->lag frames before, the latest first, or NULL for none. */
void vx_cpu_slot_submit(VxCpuSlot *slot, VxCpuSlot *const earlier[VX_MAX_LAG]);

/* Starts the slot's group with the members that it has, unless it has started already. */
void vx_cpu_slot_flush(VxCpuSlot *slot);

/* A slot that is all zeros has finished. */
bool vx_cpu_slot_finished(VxCpuSlot *slot, bool wait);

#endif /* VMAFX_HOST_BACKEND_CPU_TASKS_H */
