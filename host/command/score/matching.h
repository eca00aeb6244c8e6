/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds how each rendition meets the reference, and with --align auto, what must be corrected. */

#ifndef VMAFX_HOST_COMMAND_SCORE_MATCHING_H
#define VMAFX_HOST_COMMAND_SCORE_MATCHING_H

#include "host/command/score/title.h"

/*
 * Sets title->matches, with trials if the content has a say. A single pass needs those only to find
 * corrections, since the filter does the rest by itself. The title must have been probed.
 */
int vx_match_renditions(VxTitle *title, bool is_for_parts, VxError *error);

#endif /* VMAFX_HOST_COMMAND_SCORE_MATCHING_H */
