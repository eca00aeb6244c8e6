/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* These work as the vmafx_log_*() functions do, but take results in place of a scorer. */

#ifndef VMAFX_HOST_LOG_LOG_H
#define VMAFX_HOST_LOG_LOG_H

#include "host/results/results.h"
#include "host/results/stats.h"

int vx_log_add(VmafxLog *log, const VxResults *results, const VmafxScores *scores);
int vx_log_warn(VmafxLog *log, const VxResults *results, const char *code, const char *text);
int vx_log_finish(VmafxLog *log, VxResults *results, const VxStats *stats, double fps);

#endif /* VMAFX_HOST_LOG_LOG_H */
