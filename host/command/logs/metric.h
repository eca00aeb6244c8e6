/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which metric of a log is meant, and how to read it. libvmaf's logs give only names to go by. */

#ifndef VMAFX_HOST_COMMAND_LOGS_METRIC_H
#define VMAFX_HOST_COMMAND_LOGS_METRIC_H

#include "host/command/logs/stream.h"

typedef struct VxShownMetric {
    const char *name;
    bool is_model, lower_is_better;
    bool is_unbounded; /* a value of null means identical pictures */
    bool is_signed;    /* it has no harmonic mean once it falls to -1 */
} VxShownMetric;

/* Returns the index of the first model, or else of the feature that says most about quality. */
int vx_leading_metric(const VxLogInfo *log);

/* Returns the index of the name that a user means, or -1. */
int vx_asked_metric(const VxStrings *names, const char *asked);

/* Fails because no metric has this name, and lists those that there are. */
int vx_fail_metric(const VxStrings *names, const char *asked, const char *flag, VxError *error);

VxShownMetric vx_describe_metric(const VxLogInfo *log, const char *name);

/* The feature that gives this metric, or NULL. */
const VxFeature *vx_feature_of_metric(const char *name);

/* Such a metric reads only the reference. */
bool vx_is_motion(const char *name);

/* Whether the feature's metric depends on other frames than its own. */
bool vx_is_temporal(const char *name);

/* The entry of vmafx.models with this name, or NULL. */
json_t *vx_logged_model(const VxLogInfo *log, const char *name);

/*
 * Returns the metric's own value for the whole clip if the log has one, as it does for XPSNR, and
 * else `mean`. A mean leaves out infinite frames, which differ among renditions.
 */
double vx_overall_score(const VxLogInfo *log, const char *name, double mean);

/* Scores get three decimals. Metrics that stay small, such as SSIM, get six. */
int vx_metric_decimals(VxShownMetric metric, double largest);

#endif /* VMAFX_HOST_COMMAND_LOGS_METRIC_H */
