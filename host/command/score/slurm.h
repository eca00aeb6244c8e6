/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Hands parts to Slurm. Its jobs run this same command, with --stage. */

#ifndef VMAFX_HOST_COMMAND_SCORE_SLURM_H
#define VMAFX_HOST_COMMAND_SCORE_SLURM_H

#include "host/command/score/title.h"

/*
 * Submits a job array for the unfinished parts, and a merge job that waits for it, whose ID goes to
 * `merge_job`. The title must have a saved plan. Its lock is released for the jobs.
 */
int vx_slurm_submit(VxTitle *title, long *merge_job, VxError *error);

/* Waits until none of these jobs is queued or running. */
int vx_slurm_wait(const long *jobs, int count, VxError *error);

/* Finds which part, counted from 0, this task of a job array is to score. */
int vx_slurm_find_part(const VxTitle *title, int *part, VxError *error);

#endif /* VMAFX_HOST_COMMAND_SCORE_SLURM_H */
