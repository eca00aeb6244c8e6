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
    double tail; /* the percentile that leaves the worst hundredth */
    double worst, median;
    size_t nb_unscored;
    json_t *means; /* of every metric, as pairs of a name and a number */

    /* A rung that costs no more and is about as good, or NULL. */
    const struct VxRendition *alternative;
    bool is_dominated; /* that rung is at least as good */
} VxRendition;

/*
 * Reads rendition->source. Unless the options name a metric, it takes the one of the `first`
 * rendition, if there is one. The caller frees the rendition in any case.
 */
int vx_rendition_read(VxRendition *rendition, const VxRendition *first,
                      const VxReportOptions *options, VxError *error);

/* The mean, with a sign that makes more better. */
static inline double vx_rendition_quality(const VxRendition *rendition)
{
    return rendition->metric.lower_is_better ? -rendition->mean : rendition->mean;
}

void vx_rendition_free(VxRendition *rendition);

#endif /* VMAFX_HOST_COMMAND_REPORT_RENDITION_H */
