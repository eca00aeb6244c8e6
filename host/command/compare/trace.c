/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/compare/trace.h"

#include <math.h>

static void join(VxTraceStep *step, const VxTraceStep *later)
{
    step->count += later->count;
    for (int i = 0; i < VX_NB_RUNS; i++)
        step->sums[i] += later->sums[i];
    step->least_change = fmin(step->least_change, later->least_change);
    step->most_change = fmax(step->most_change, later->most_change);
}

static void halve(VxTrace *trace)
{
    for (int i = 0; i < VX_MOST_STEPS / 2; i++) {
        trace->steps[i] = trace->steps[2 * i];
        join(&trace->steps[i], &trace->steps[2 * i + 1]);
    }
    trace->nb_steps = VX_MOST_STEPS / 2;
    trace->nb_halvings++;
}

void vx_trace_add(VxTrace *trace, VxPlace place, double baseline, double value)
{
    const VxTraceStep frame = { place, 1, { baseline, value }, value - baseline, value - baseline };

    if (trace->nb_steps && trace->steps[trace->nb_steps - 1].count < ldexp(1, trace->nb_halvings)) {
        join(&trace->steps[trace->nb_steps - 1], &frame);
        return;
    }
    if (trace->nb_steps == VX_MOST_STEPS)
        halve(trace);
    trace->steps[trace->nb_steps++] = frame;
}
