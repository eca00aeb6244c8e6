/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a report keeps of one log. */

#ifndef VMAFX_HOST_COMMAND_REPORT_RENDITION_H
#define VMAFX_HOST_COMMAND_REPORT_RENDITION_H

#include "host/command/logs/basis.h"
#include "host/command/logs/metric.h"
#include "host/command/report/log_reader.h"
#include "host/command/report/moments.h"
#include "host/command/report/options.h"

/* Over the frames that have a value; NaN if none has. */
typedef struct VxSpread {
    double mean, deviation;
} VxSpread;

typedef struct VxRendition {
    const VxReportLog *source;
    char *name;
    int ladder;
    int place;      /* in its ladder, from the top rung down */
    int group;      /* it can be compared with the rungs that have the same, unless that is -1 */
    double bitrate; /* or 0 */
    VxCost cost;

    VxReadLog log; /* of its metrics, only the one that is shown keeps its values */
    VxShownMetric metric;
    const double *scores;
    int decimals;

    /* Over the frames that have a score; NaN if none has. */
    double overall;     /* the mean, or the metric's own value for the whole clip */
    bool has_aggregate; /* it is that value, as for XPSNR */
    double harmonic_mean;
    double tail; /* the 1st percentile, or the 99th if lower is better */
    double worst, median;
    size_t nb_unscored;
    VxSpread *spreads; /* by metric */

    VxMoment moments[VX_MAX_MOMENTS];
    int nb_moments;

    /* These are for the timeline. Only `vmafx score` knows the coding. */
    json_t *other_metrics, *marks, *coding;

    /* A rung that costs no more and is about as good, or NULL. */
    const struct VxRendition *alternative;
    bool is_dominated; /* that rung is at least as good */
} VxRendition;

/*
 * Reads the log at rendition->source. Unless the options name a metric, it shows the same one as
 * `first`, which is NULL for the first rendition. The caller frees the rendition, also after an
 * error.
 */
int vx_rendition_read(VxRendition *rendition, const VxRendition *first,
                      const VxReportOptions *options, VxError *error);

/* Returns the score, negated if lower is better. */
static inline double vx_rendition_quality(const VxRendition *rendition, double score)
{
    return rendition->metric.lower_is_better ? -score : score;
}

static inline const char *vx_pooling_name(const VxRendition *rendition)
{
    return rendition->has_aggregate ? "clip value" : "mean";
}

/* Returns the member of the log's object "vmafx", or NULL. */
static inline json_t *vx_rendition_logged(const VxRendition *rendition, const char *key)
{
    return json_object_get(rendition->log.info.run, key);
}

void vx_rendition_free(VxRendition *rendition);

#endif /* VMAFX_HOST_COMMAND_REPORT_RENDITION_H */
