/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Logs of a ledger that no scorer keeps. They work as their vmafx_ namesakes do. */

#ifndef VMAFX_HOST_LOG_LOG_H
#define VMAFX_HOST_LOG_LOG_H

#include "host/ledger.h"

int vx_log_add(VmafxLog *log, const VxLedger *ledger, const VmafxScores *scores);
int vx_log_finish(VmafxLog *log, VxLedger *ledger, const VmafxRunReport *report, double fps);

#endif /* VMAFX_HOST_LOG_LOG_H */
