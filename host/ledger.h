/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * What has been scored of one rendition, and all that a log tells of it. A scorer keeps one as it
 * goes, and `vmafx merge` fills one from parts, so both pool and log with the same code.
 */

#ifndef VMAFX_HOST_LEDGER_H
#define VMAFX_HOST_LEDGER_H

#include "host/gates.h"
#include "host/window.h"

typedef struct VxModelCard {
    const char *name, *source, *sha256;
    bool transform, clip; /* whether they are applied */
} VxModelCard;

typedef struct VxInputCard {
    VmafxFormat format;
    const char *file; /* or NULL */
    int64_t bitrate;  /* in bits a second, or 0 */
} VxInputCard;

typedef struct VxLedger {
    /* The owner sets these first, and keeps what they point to. */
    const char *label; /* or NULL */
    const char *backend, *scaler;
    VxInputCard distorted, reference;
    const VxModelCard *models;
    int nb_models;
    const VmafxMetric *metrics; /* in log order, and then the aggregates */
    int nb_metrics, nb_aggregates;

    int leading;      /* the first model, or else the first metric */
    VxSeries *series; /* by metric */
    VxTotal *totals;  /* by aggregate */
    int64_t nb_pairs, nb_scored;
    VxWindows windows;
    VxJudge judge;
} VxLedger;

/*
 * The window is in seconds, or 0. The gates may be NULL. The caller frees the ledger in any case.
 */
int vx_ledger_init(VxLedger *ledger, double window, const VmafxGates *gates, VxError *error);

/* Counts pairs, whether they are scored or not, and adds their shares to the aggregates. */
void vx_ledger_count(VxLedger *ledger, int64_t nb_pairs, const VxTotal *shares);

/* Pools the next pair's scores, if it has any. */
int vx_ledger_add(VxLedger *ledger, const VmafxScores *scores, VxError *error);

double vx_ledger_aggregate(const VxLedger *ledger, int index);

/* The time of the pair with the worst score. NaN if there is none. */
double vx_ledger_worst_time(const VxLedger *ledger, int metric);

void vx_ledger_free(VxLedger *ledger);

#endif /* VMAFX_HOST_LEDGER_H */
