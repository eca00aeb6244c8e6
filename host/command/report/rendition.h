/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a report keeps of one log. */

#ifndef VMAFX_HOST_COMMAND_REPORT_RENDITION_H
#define VMAFX_HOST_COMMAND_REPORT_RENDITION_H

#include "host/command/report/metric.h"
#include "host/command/report/report.h"

typedef struct VxRendition {
    const VxReportLog *source;
    char *name;
    int ladder;
    double bitrate; /* or 0 */

    VxReadLog log; /* of its metrics, only the one that is shown keeps its values */
    VxShownMetric metric;
    const double *scores;

    /* Over the frames that have a score; NaN if none has. */
    double mean, harmonic_mean;
    double tail; /* the 1st percentile, or the 99th if lower is better */
    double worst, median;
    size_t nb_unscored;
    json_t *means; /* of every metric, as pairs of a name and a number */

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

/* Returns the mean, negated if lower is better. */
static inline double vx_rendition_quality(const VxRendition *rendition)
{
    return rendition->metric.lower_is_better ? -rendition->mean : rendition->mean;
}

void vx_rendition_free(VxRendition *rendition);

#endif /* VMAFX_HOST_COMMAND_REPORT_RENDITION_H */
