/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Bjøntegaard's delta rate: how many more bits one ladder needs than another, at equal quality. */

#ifndef VMAFX_HOST_COMMAND_REPORT_BD_RATE_H
#define VMAFX_HOST_COMMAND_REPORT_BD_RATE_H

#include <stdbool.h>

typedef struct VxCurvePoint {
    double quality, log_rate;
} VxCurvePoint;

/* At least two points, in which both quality and rate rise strictly. */
typedef struct VxCurve {
    VxCurvePoint *points;
    int nb_points;
} VxCurve;

typedef struct VxBdRate {
    double percent;   /* negative if the tested ladder needs fewer bits */
    double low, high; /* the qualities that both reach */
} VxBdRate;

/* Returns false if the curves have no range of quality in common. */
bool vx_bd_rate(VxBdRate *result, const VxCurve *anchor, const VxCurve *tested);

#endif /* VMAFX_HOST_COMMAND_REPORT_BD_RATE_H */
