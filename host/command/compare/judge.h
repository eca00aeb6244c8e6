/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Holds one rendition's difference against the limits. */

#ifndef VMAFX_HOST_COMMAND_COMPARE_JUDGE_H
#define VMAFX_HOST_COMMAND_COMPARE_JUDGE_H

#include "host/command/compare/outcome.h"

/*
 * Sets the outcome's kind and gates. Fails if the logs cannot be compared, or if a limit cannot be
 * checked. A limit on the BD-rate is left to the ladder.
 */
int vx_judge_rendition(VxOutcome *outcome, const VxLimits *limits, VxError *error);

/* How a metric has changed in its mean, and in the frame that fared worst. */
typedef struct VxLoss {
    VxShownMetric metric;
    double means[VX_NB_RUNS];
    double sign; /* a change times this is positive if it is for the worse */
    double mean_change, worst_change;
    VxPlace worst_place;
} VxLoss;

/* Takes the index of the baseline's metric. The figures are NaN if no frame has both values. */
VxLoss vx_find_loss(const VxDifference *difference, int metric);

/* Returns the growth of the bitrate in percent, or NaN if a log has none. */
double vx_bitrate_growth(const VxDifference *difference);

typedef struct VxPlaceText {
    char text[400];
} VxPlaceText;

/* Writes "frames 60-69, 00:00:02.400", or "frame 60" if that is the last and has no time. */
const char *vx_place_text(VxPlaceText *buffer, VxPlace first, double last);

#endif /* VMAFX_HOST_COMMAND_COMPARE_JUDGE_H */
