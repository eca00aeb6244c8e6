/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The end of a run: scores and verdicts on the console, and the logs. */

#ifndef AVFILTER_VMAFX_REPORT_H
#define AVFILTER_VMAFX_REPORT_H

#include "vmafx_ladder.h"

#define VMAFX_GATE_FAILED AVERROR(ERANGE)

/* Covers the runs that have scored anything. Returns 0, VMAFX_GATE_FAILED or another error. */
int ff_vmafx_report(VmafxLadder *ladder);

/* For a run that has scored nothing. That is an error, unless an earlier segment has. */
int ff_vmafx_report_nothing(VmafxRun *run, const char *reason);

#endif /* AVFILTER_VMAFX_REPORT_H */
