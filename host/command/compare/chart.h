/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The charts of a comparison, as SVG that needs no script. They stretch to the page's width, and
 * their text keeps its size.
 */

#ifndef VMAFX_HOST_COMMAND_COMPARE_CHART_H
#define VMAFX_HOST_COMMAND_COMPARE_CHART_H

#include <stdio.h>

#include "host/command/compare/trace.h"
#include "host/command/logs/bd_rate.h"

/* Draws a metric's course in both runs, and below that its change. */
void vx_put_trace_charts(FILE *file, const VxTrace *trace, const char *metric);

/* Draws quality against bitrate. Each curve has a point. `sign` turns a quality into a score. */
void vx_put_ladder_chart(FILE *file, const VxCurve curves[VX_NB_RUNS], const char *metric,
                         double sign, bool are_stills);

#endif /* VMAFX_HOST_COMMAND_COMPARE_CHART_H */
