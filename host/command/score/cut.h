/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Decides where a title is cut. */

#ifndef VMAFX_HOST_COMMAND_SCORE_CUT_H
#define VMAFX_HOST_COMMAND_SCORE_CUT_H

#include "host/command/score/machine.h"

/* Frames after a cut that both parts score. They show whether the decoder has started cleanly. */
#define VX_SEAM_CHECK_FRAMES 8

typedef struct VxSplit {
    int nb_parts;
    double head_start; /* frames by which each part is longer than the next */
} VxSplit;

/* Without workers it is for a cluster. */
VxSplit vx_choose_split(const VxTitle *title, const VxWorkers *workers);

/* Returns VX_CANNOT_CUT, with the reason, if an input allows only one pass. */
int vx_check_cuttable(const VxTitle *title, VxError *error);

/* Sets the plan of such a title, which must have its offsets. It may come to fewer parts. */
int vx_cut(VxTitle *title, VxSplit split, VxError *error);

/* Sets a plan of one plain pass. */
int vx_leave_uncut(VxTitle *title, VxError *error);

#endif /* VMAFX_HOST_COMMAND_SCORE_CUT_H */
