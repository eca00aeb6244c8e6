/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes the new run the baseline. */

#ifndef VMAFX_HOST_COMMAND_COMPARE_UPDATE_H
#define VMAFX_HOST_COMMAND_COMPARE_UPDATE_H

#include "host/command/compare/matches.h"

/* Fails, and changes nothing, if a new log is damaged or a file of another kind would be lost. */
int vx_update_check(const VxMatches *matches, VxError *error);

/* Copies the new logs, and removes those of the baseline that the new run lacks. */
int vx_update_baseline(const VxMatches *matches, VxError *error);

#endif /* VMAFX_HOST_COMMAND_COMPARE_UPDATE_H */
