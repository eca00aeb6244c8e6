/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests a new run against its baseline. See doc/compare.md. */

#ifndef VMAFX_HOST_COMMAND_COMPARE_COMPARE_H
#define VMAFX_HOST_COMMAND_COMPARE_COMPARE_H

#include "host/command/compare/limits.h"
#include "host/command/compare/trace.h"
#include "host/command/summary/summary.h"

typedef struct VxCompareOptions {
    const char *runs[VX_NB_RUNS];
    VxLimits limits;
    double frame_rate; /* for logs without times, or 0 */
    const char *out;   /* the page, or NULL */
    bool updates;
} VxCompareOptions;

/* Returns the exit status, or a negative error. The summary gets a title for each folder. */
int vx_compare(const VxCompareOptions *options, VxSummary *summary, VxError *error);

#endif /* VMAFX_HOST_COMMAND_COMPARE_COMPARE_H */
