/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds the metric that a user means: by its name in the log or a short one, in any letter case. */

#ifndef VMAFX_HOST_RESULTS_METRIC_NAME_H
#define VMAFX_HOST_RESULTS_METRIC_NAME_H

#include "host/vmafx_engine.h"

/* Gates and limits name a value of the whole clip with this word, as in aggregate(xpsnr_y). */
#define VX_AGGREGATE "aggregate"

/* Of several metrics that answer to a name, the one with the highest of these is meant. */
typedef enum VxNameMatch {
    VX_NAME_DIFFERS,
    VX_NAME_SHORT, /* ssim for float_ssim, or psnr for psnr_y */
    VX_NAME_OTHER_CASE,
    VX_NAME_EXACT,
} VxNameMatch;

VxNameMatch vx_match_metric_name(const char *logged, const char *asked);

/* Returns the index of the best match, or -1. */
int vx_find_metric(const VmafxMetric *metrics, int nb_metrics, const char *asked);

#endif /* VMAFX_HOST_RESULTS_METRIC_NAME_H */
