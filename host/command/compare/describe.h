/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Puts a judged rendition into figures and words. */

#ifndef VMAFX_HOST_COMMAND_COMPARE_DESCRIBE_H
#define VMAFX_HOST_COMMAND_COMPARE_DESCRIBE_H

#include "host/command/compare/outcome.h"

#define VX_MOST_FEATURED 8

/*
 * Lists the baseline's metrics that are worth telling of: the leading one, and those with a limit,
 * or else the first that has changed. Returns their count.
 */
int vx_list_featured(int metrics[VX_MOST_FEATURED], const VxDifference *difference,
                     const VxLimits *limits);

/* Fills in the cells, the moves and the figures. */
void vx_describe_outcome(VxOutcome *outcome, const VxLimits *limits);

#endif /* VMAFX_HOST_COMMAND_COMPARE_DESCRIBE_H */
