/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The renditions of one folder, and the BD-rates of the new ones against those of the baseline. */

#ifndef VMAFX_HOST_COMMAND_COMPARE_LADDER_H
#define VMAFX_HOST_COMMAND_COMPARE_LADDER_H

#include "host/command/compare/outcome.h"
#include "host/command/logs/bd_rate.h"

typedef struct VxComparedLadder {
    const char *name; /* its folder within the runs, or "" */
    VxOutcome *outcomes;
    int count;

    json_t *bd_rates;   /* in percent, by metric */
    VxStrings findings; /* sentences on those */
    char *chart;        /* for the page, or NULL */
} VxComparedLadder;

/*
 * Finds the BD-rates, and gives each rendition that both runs have a gate for each limit on them.
 * Fails if such a limit cannot be checked.
 */
int vx_judge_ladder(VxComparedLadder *ladder, const VxLimits *limits, VxError *error);

/* Lists one run's rungs in a curve that has room for all. Where lower is better, they are negated.
 */
void vx_ladder_curve(VxCurve *curve, const VxComparedLadder *ladder, int run, VxShownMetric metric);

/* Returns the first log of the baseline that was read, or NULL. */
const VxLogInfo *vx_ladder_first_log(const VxComparedLadder *ladder);

void vx_compared_ladder_free(VxComparedLadder *ladder);

#endif /* VMAFX_HOST_COMMAND_COMPARE_LADDER_H */
