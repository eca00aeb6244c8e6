/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Bjøntegaard's delta rate: how many more bits one ladder needs than another, at equal quality. */

#ifndef VMAFX_HOST_COMMAND_LOGS_BD_RATE_H
#define VMAFX_HOST_COMMAND_LOGS_BD_RATE_H

#include "kernels/feature.h"

typedef struct VxCurvePoint {
    double quality, log_rate;
} VxCurvePoint;

typedef struct VxCurve {
    VxCurvePoint *points;
    int nb_points;
} VxCurve;

typedef struct VxBdRate {
    double percent;   /* negative if the tested ladder needs fewer bits */
    double low, high; /* the qualities that both reach */
} VxBdRate;

/* Sorts the points, and drops those that are no better than a cheaper one. */
void vx_curve_prune(VxCurve *curve);

/* Takes pruned curves. Fails, with the reason, if they have no BD-rate. */
int vx_bd_rate(VxBdRate *result, const VxCurve *anchor, const VxCurve *tested, VxError *error);

typedef struct VxPercentText {
    char text[32];
} VxPercentText;

/* Writes a change such as "+1.25%", or "0.00%" without a sign. */
const char *vx_percent_text(VxPercentText *buffer, double percent);

#endif /* VMAFX_HOST_COMMAND_LOGS_BD_RATE_H */
