/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Hands parts to Slurm. Its jobs run this same command, with --stage. */

#ifndef VMAFX_HOST_COMMAND_SCORE_SLURM_H
#define VMAFX_HOST_COMMAND_SCORE_SLURM_H

#include "host/command/score/slurm_queue.h"
#include "host/command/score/title.h"

/*
 * Looks for jobs that an earlier run has left with Slurm for the same folder. If they will give
 * this title's results, it sets `merge_job`. If they are for something else, it fails.
 */
int vx_slurm_find_earlier(VxTitle *title, VxSlurmJob *merge_job, VxError *error);

/*
 * Submits a job array for the unfinished parts, and a merge job that waits for it: both or neither.
 * The title must have a saved plan. Its lock is released for the jobs.
 */
int vx_slurm_submit(VxTitle *title, VxSlurmJob *merge_job, VxError *error);

/* Whether the file has been written since the title's jobs were submitted. */
bool vx_slurm_has_written(const VxTitle *title, const char *path);

/* Finds which part, counted from 0, this task of a job array is to score. */
int vx_slurm_find_part(const VxTitle *title, int *part, VxError *error);

#endif /* VMAFX_HOST_COMMAND_SCORE_SLURM_H */
