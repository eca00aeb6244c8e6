/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * A raw part, as the filter writes it for the vmafx command: a JSON object that describes the part,
 * followed by a JSON array of rows. The command turns it into a part file; see doc/command.md.
 */

#ifndef VMAFX_HOST_LOG_PART_H
#define VMAFX_HOST_LOG_PART_H

#include "host/log/format.h"

/* A row's columns. The values follow, one for each metric. */
enum { VX_ROW_FRAME, VX_ROW_REFERENCE_FRAME, VX_ROW_TIME, VX_ROW_USE, VX_ROW_VALUES };

/*
 * The bits of the column VX_ROW_USE: the row goes into the log, or serves the seam check, or both.
 */
enum { VX_ROW_IS_LOGGED = 1, VX_ROW_IS_SEAM = 2 };

#define VX_NB_METRIC_KINDS (VMAFX_METRIC_STATISTIC + 1)
extern const char *const vx_metric_kinds[VX_NB_METRIC_KINDS];

/* The key of a total's sum, by its kind. */
extern const char *const vx_total_keys[VX_NB_TOTAL_KINDS];

extern const VxLogFormat vx_log_part;

#endif /* VMAFX_HOST_LOG_PART_H */
