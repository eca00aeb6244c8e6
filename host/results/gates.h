/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Limits on pooled scores, such as 360p/p1(vmaf)<50, and how a scorer has fared against them. */

#ifndef VMAFX_HOST_RESULTS_GATES_H
#define VMAFX_HOST_RESULTS_GATES_H

#include "host/results/pool.h"

typedef struct VxGate {
    const char *text;  /* as it was written, without the label */
    const char *label; /* or NULL for every rendition */
    char *metric;
    VmafxPool pool;
    bool below, or_equal; /* it fails below the limit, or else above; and at the limit too */
    double limit;
} VxGate;

struct VmafxGates {
    char *text; /* a copy of the option, split in place; the gates point into it */
    int count;
    VxGate gates[];
};

/* The gates that apply to one scorer. */
typedef struct VxGateState {
    int count;
    struct VxGateSeries {
        const VxGate *gate;
        VxSeries *series;
    } * gates;
    VmafxVerdict *verdicts;
} VxGateState;

/*
 * Call this before the first frame. `gates` may be NULL. The caller frees the state, also after a
 * failure.
 */
int vx_gate_state_init(VxGateState *state, const VmafxGates *gates, const char *label,
                       const VmafxMetric *metrics, VxSeries *series, int nb_metrics,
                       VxError *error);

/* Checks the gates against the scores so far. The list is valid until the next call. */
const VmafxVerdict *vx_gate_state_verdicts(VxGateState *state, int *count);

void vx_gate_state_free(VxGateState *state);

#endif /* VMAFX_HOST_RESULTS_GATES_H */
