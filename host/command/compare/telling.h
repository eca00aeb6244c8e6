/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tells of a compared ladder on the console, and in the summaries. */

#ifndef VMAFX_HOST_COMMAND_COMPARE_TELLING_H
#define VMAFX_HOST_COMMAND_COMPARE_TELLING_H

#include "host/command/compare/ladder.h"

/* Prints its table, and then what has moved and failed. */
int vx_print_compared_ladder(const VxComparedLadder *ladder, VxError *error);

/* Adds each rendition that was compared to the summary's title. Its gates are the comparison's. */
int vx_summarise_compared_ladder(json_t *title, const VxComparedLadder *ladder, VxError *error);

#endif /* VMAFX_HOST_COMMAND_COMPARE_TELLING_H */
