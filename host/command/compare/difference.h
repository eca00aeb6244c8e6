/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads two logs side by side, once and in constant memory, and sums up how they differ. */

#ifndef VMAFX_HOST_COMMAND_COMPARE_DIFFERENCE_H
#define VMAFX_HOST_COMMAND_COMPARE_DIFFERENCE_H

#include "host/command/compare/limits.h"
#include "host/command/compare/trace.h"
#include "host/command/logs/metric.h"

typedef struct VxComparedLog {
    const char *path; /* NULL if this run lacks the rendition */
    /* Its aggregates count among the metrics, such as apsnr_y and aggregate(xpsnr_y). */
    VxLogInfo info;
    double *means; /* by metric, over all its frames; NaN if none has a value */
} VxComparedLog;

/* One metric of the baseline, over the frames that both logs have. A change is new less old. */
typedef struct VxMetricChange {
    int partner;             /* its index in the new log, or -1 */
    bool is_aggregate;       /* its one value counts as a frame's, but has no place */
    double count;            /* of the frames that have a value in both */
    double sums[VX_NB_RUNS]; /* of those */
    size_t nb_differing;
    size_t nb_lost;     /* frames that have a value only in the baseline */
    size_t nb_gained;   /* and only in the new run */
    double extremes[2]; /* the lowest and the highest change */
    VxPlace places[2];  /* of those */
    VxMoves moves;
    VxTrace *trace; /* or NULL */
} VxMetricChange;

/* Some frames, of which the first is named. */
typedef struct VxFrames {
    size_t count;
    VxPlace first;
} VxFrames;

typedef struct VxDifference {
    VxComparedLog logs[VX_NB_RUNS];
    VxMetricChange *changes; /* by the baseline's metric */
    int nb_changes;
    VxFrames unmatched[VX_NB_RUNS]; /* those that only this run has */
    VxFrames differing;             /* in any metric that both have */
} VxDifference;

typedef struct VxDifferenceOptions {
    const VxLimits *limits;
    double frame_rate; /* for logs without times, or 0 */
    bool keeps_traces;
} VxDifferenceOptions;

/* The paths must be set, and the rest be zero. The caller frees it, also after an error. */
int vx_difference_read(VxDifference *difference, const VxDifferenceOptions *options,
                       VxError *error);

/* Returns the index of the log's metric that a limit is about, or -1. */
int vx_limit_metric(const VxLimit *limit, const VxLogInfo *log);

/* Frees the changes, and keeps the logs. */
void vx_difference_forget_changes(VxDifference *difference);

/* It may be called again. */
void vx_difference_free(VxDifference *difference);

#endif /* VMAFX_HOST_COMMAND_COMPARE_DIFFERENCE_H */
