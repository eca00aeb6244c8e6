/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Hands parts to Slurm. Its jobs run this same command, with --stage. */

#ifndef VMAFX_HOST_COMMAND_SCORE_SLURM_H
#define VMAFX_HOST_COMMAND_SCORE_SLURM_H

#include "host/command/score/title.h"

/*
 * Submits a job array for the parts that are not finished, and a merge that follows it, whose
 * number it gives. The title must have a saved plan, and is released.
 */
int vx_slurm_submit(VxTitle *title, long *merge_job, VxError *error);

/* Until Slurm has done with all of these jobs. */
int vx_slurm_wait(const long *jobs, int count, VxError *error);

/* Which part this job of an array is to score. */
int vx_slurm_find_part(const VxTitle *title, int *part, VxError *error);

#endif /* VMAFX_HOST_COMMAND_SCORE_SLURM_H */
