/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What can be done to a title, here or as a Slurm job. Each may return VX_GATE_FAILED. */

#ifndef VMAFX_HOST_COMMAND_SCORE_STAGES_H
#define VMAFX_HOST_COMMAND_SCORE_STAGES_H

#include "host/command/score/title.h"

/* All of it, on this machine. */
int vx_score_here(VxTitle *title, VxError *error);

int vx_score_on_cluster(VxTitle *title, long *merge_job, VxError *error);

/* The jobs of that. */
int vx_stage_part(VxTitle *title, VxError *error);
int vx_stage_merge(VxTitle *title, VxError *error);

/* Once they have ended: as the merge, but it scores nothing. */
int vx_stage_outcome(VxTitle *title, VxError *error);

/* After an error. */
void vx_warn_of_old_results(const VxTitle *title);

#endif /* VMAFX_HOST_COMMAND_SCORE_STAGES_H */
