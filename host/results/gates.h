/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Limits on pooled scores, such as 360p/p1(vmaf)<50, and how a scorer has fared against them. */

#ifndef VMAFX_HOST_RESULTS_GATES_H
#define VMAFX_HOST_RESULTS_GATES_H

#include "host/results/strict.h"
#include "host/results/window.h"

typedef struct VxGate {
    const char *text;  /* as it was written, without the label */
    const char *label; /* or NULL for every rendition */
    char *metric;
    VmafxPool pool;
    bool is_of_windows;   /* worst_window, which takes the place of the pool */
    bool is_of_aggregate; /* aggregate, which does so too */
    bool below, or_equal; /* it fails below the limit, or else above; and at the limit too */
    double limit;
} VxGate;

struct VmafxGates {
    char *text; /* a copy of the option, split in place; the gates point into it */
    int count;
    VxGate gates[];
};

/* Whether any gate judges the worst window. The gates may be NULL. */
bool vx_gates_need_windows(const VmafxGates *gates);

/* Fails if a gate needs windows and `window`, their duration, is 0. The gates may be NULL. */
int vx_gates_check_window(const VmafxGates *gates, double window, VxError *error);

struct VxResults;

/* The gates that apply to one scorer. */
typedef struct VxGateState {
    int count;
    struct VxGateSeries {
        const VxGate *gate;
        int metric; /* or the index of an aggregate */
    } * gates;
    VxSeries *series;      /* by metric */
    const VxTotal *totals; /* by aggregate */
    const VxWindows *windows;
    VxStrictness strictness; /* the owner may set it after vx_gate_state_init() */
    VmafxVerdict *verdicts;  /* with room for the strict gate */
} VxGateState;

/*
 * Call this before the first frame. `gates` may be NULL. The caller frees the state, also after a
 * failure.
 */
int vx_gate_state_init(VxGateState *state, const VmafxGates *gates, struct VxResults *results,
                       VxError *error);

/* Checks the gates against the scores so far. The list is valid until the next call. */
const VmafxVerdict *vx_gate_state_verdicts(VxGateState *state, int *count);

/* The same once the warnings are complete. In a strict run, their gate ends the list. */
const VmafxVerdict *vx_gate_state_conclude(VxGateState *state, const VxWarnings *warnings,
                                           int *count);

/* Returns when the window begins that has decided this verdict, or NaN if none has. */
double vx_gate_state_window_start(const VxGateState *state, int index);

void vx_gate_state_free(VxGateState *state);

#endif /* VMAFX_HOST_RESULTS_GATES_H */
