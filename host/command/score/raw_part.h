/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * A raw part is what the filter writes for one rendition: a JSON head, and then the rows. The
 * command checks its length and completes its head, which makes it a part.
 */

#ifndef VMAFX_HOST_COMMAND_SCORE_RAW_PART_H
#define VMAFX_HOST_COMMAND_SCORE_RAW_PART_H

#include "host/command/score/child.h"

/* Saves the raw parts of a child that has succeeded, and the title's plan if that is new. */
int vx_keep_raw_parts(VxTitle *title, int part, VxChild *child, VxError *error);

/* Sets the title's offsets to those that the filter has used. */
int vx_read_offsets(VxTitle *title, VxChild *child, VxError *error);

#endif /* VMAFX_HOST_COMMAND_SCORE_RAW_PART_H */
