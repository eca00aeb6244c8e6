/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A metric's course in both runs, in as many steps as a chart can show, however long they are. */

#ifndef VMAFX_HOST_COMMAND_COMPARE_TRACE_H
#define VMAFX_HOST_COMMAND_COMPARE_TRACE_H

#include "host/command/compare/moves.h"

#define VX_MOST_STEPS 1024

enum { VX_BASELINE, VX_NEW, VX_NB_RUNS };

typedef struct VxTraceStep {
    VxPlace first;
    double count, sums[VX_NB_RUNS];
    double least_change, most_change;
} VxTraceStep;

/* It starts out zeroed. */
typedef struct VxTrace {
    VxTraceStep steps[VX_MOST_STEPS];
    int nb_steps, nb_halvings; /* a full step has 2 to the power of nb_halvings frames */
} VxTrace;

void vx_trace_add(VxTrace *trace, VxPlace place, double baseline, double value);

#endif /* VMAFX_HOST_COMMAND_COMPARE_TRACE_H */
