/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The ways to work on a title, on this machine or under Slurm. Those that write the logs also set
 * title->has_failed_gate.
 */

#ifndef VMAFX_HOST_COMMAND_SCORE_STAGES_H
#define VMAFX_HOST_COMMAND_SCORE_STAGES_H

#include "host/command/score/slurm_queue.h"
#include "host/command/score/title.h"

/* Plans, scores and merges the title on this machine. */
int vx_score_here(VxTitle *title, VxError *error);

/* Plans the title, and submits its jobs, unless those of an earlier run are still with Slurm. */
int vx_score_on_cluster(VxTitle *title, VxSlurmJob *merge_job, VxError *error);

/* These are what the submitted jobs run: one scores a part, and the other merges the parts. */
int vx_stage_part(VxTitle *title, VxError *error);
int vx_stage_merge(VxTitle *title, VxError *error);

/* For --wait: merges again once the jobs have ended, to print the summary. It scores nothing. */
int vx_stage_outcome(VxTitle *title, const VxSlurmJob *merge_job, VxError *error);

/* After an error, tells the user if the folder still holds the results of an earlier run. */
void vx_warn_of_old_results(const VxTitle *title);

#endif /* VMAFX_HOST_COMMAND_SCORE_STAGES_H */
