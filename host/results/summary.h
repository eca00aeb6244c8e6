/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The lines that end a run on the console, the same for the filter and for the command. */

#ifndef VMAFX_HOST_RESULTS_SUMMARY_H
#define VMAFX_HOST_RESULTS_SUMMARY_H

#include "host/results/results.h"
#include "host/results/stats.h"

/* Logs each model's score under the given pool, the features that were asked for, and aggregates.
 */
void vx_summary_log_scores(const VmafxLogger *logger, VxResults *results, VmafxPool pool,
                           VmafxDialect dialect);

/* Logs the values that describe the whole clip on one line, if there are any. */
void vx_summary_log_aggregates(const VmafxLogger *logger, const VxResults *results);

/* Logs a table of the leading metric, with a row for each of at least one rendition. */
void vx_summary_log_table(const VmafxLogger *logger, VxResults *const *renditions, int count);

/* Says that the rendition's row is of a sample, if it is. */
void vx_summary_log_sample(const VmafxLogger *logger, const VxResults *results, VxSample sample);

/*
 * Logs a failed gate as an error and a passed one as verbose, and then the verdict with its
 * coverage. Returns whether all gates have passed.
 */
bool vx_summary_log_verdicts(const VmafxLogger *logger, VxResults *results, const VxStats *stats);

#endif /* VMAFX_HOST_RESULTS_SUMMARY_H */
