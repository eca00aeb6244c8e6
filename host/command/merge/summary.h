/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The table, warnings and verdicts that end a command. */

#ifndef VMAFX_HOST_COMMAND_MERGE_SUMMARY_H
#define VMAFX_HOST_COMMAND_MERGE_SUMMARY_H

#include <stdio.h>

#include "host/command/text.h"
#include "host/results/results.h"

typedef struct VxResult {
    VxResults results;
    VxStrings warnings;
} VxResult;

/* The table goes to the file, and the rest to standard error. Returns 0 or VX_GATE_FAILED. */
int vx_print_summary(FILE *file, VxResult *renditions, int count);

#endif /* VMAFX_HOST_COMMAND_MERGE_SUMMARY_H */
