/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks what the filter has written, and makes parts of it. */

#ifndef VMAFX_HOST_COMMAND_SCORE_RAW_PART_H
#define VMAFX_HOST_COMMAND_SCORE_RAW_PART_H

#include "host/command/score/child.h"

/* After ffmpeg has succeeded. The first part to be kept saves the title's plan. */
int vx_keep_raw_parts(VxTitle *title, int part, VxChild *child, VxError *error);

/* Sets the title's offsets to those that the filter has used. */
int vx_read_offsets(VxTitle *title, VxChild *child, VxError *error);

#endif /* VMAFX_HOST_COMMAND_SCORE_RAW_PART_H */
