/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Everything that a log says about one rendition's scores. A scorer fills this as it goes, and
 * `vmafx merge` fills it from parts, so both pool and log with the same code.
 */

#ifndef VMAFX_HOST_RESULTS_RESULTS_H
#define VMAFX_HOST_RESULTS_RESULTS_H

#include "host/results/gates.h"
#include "host/results/tags.h"
#include "host/results/window.h"

typedef struct VxModelInfo {
    const char *name, *source, *sha256;
    bool transform, clip; /* whether the score is transformed, and clipped */
} VxModelInfo;

typedef struct VxInputInfo {
    VmafxFormat format;
    /* A pipeline gives its description, which a first frame may complete. A part gives tags. */
    const VmafxInput *description;
    VxTags tags;
    const char *file;                /* or NULL */
    int64_t bitrate;                 /* in bits a second, or 0 */
    const char *filter, *film_grain; /* the command's flags for this input, or NULL */
} VxInputInfo;

typedef struct VxResults {
    /* The owner sets these before vx_results_init(), and keeps alive what they point to. */
    const char *label; /* or NULL */
    const char *backend, *scaler;
    VxInputInfo distorted, reference;
    int width, height, subsample;   /* what was scored, or 0 if stored parts do not say */
    const char *score_rate, *align; /* a pipeline's options, or NULL */
    const VxModelInfo *models;
    int nb_models;
    const VxNote *notes; /* those of one metric stand together */
    int nb_notes;
    const VmafxMetric *metrics; /* in log order, and then the aggregates */
    int nb_metrics, nb_aggregates;

    double start_time; /* the vx_clock() of vx_results_init() */
    int leading;       /* the index of the first model, or else of the first metric */
    VxSeries *series;  /* by metric */
    VxTotal *totals;   /* by aggregate */
    int64_t nb_pairs, nb_scored;
    int64_t nb_with_nan; /* scored pairs with a value that is not a number */
    VxWindows windows;
    VxGateState gate_state;
} VxResults;

/*
 * `window` is in seconds, or 0. `gates` may be NULL. The caller frees the results, also after a
 * failure.
 */
int vx_results_init(VxResults *results, double window, const VmafxGates *gates, VxError *error);

/* Counts pairs, whether they are scored or not, and adds their shares to the aggregates. */
void vx_results_count(VxResults *results, int64_t nb_pairs, const VxTotal *shares);

/* Pools the next pair's scores, if it has any. */
int vx_results_add(VxResults *results, const VmafxScores *scores, VxError *error);

/* Returns the time of the pair with the worst score, or NaN if there is none. */
double vx_results_worst_time(const VxResults *results, int metric);

void vx_results_free(VxResults *results);

#endif /* VMAFX_HOST_RESULTS_RESULTS_H */
