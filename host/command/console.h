/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Messages and the progress bar, which share standard error. */

#ifndef VMAFX_HOST_COMMAND_CONSOLE_H
#define VMAFX_HOST_COMMAND_CONSOLE_H

#include "host/command/command.h"

/* One line. */
void vx_say(const char *format, ...) VX_PRINTF(1);

/* It shows only on a terminal. */
typedef struct VxProgress {
    int64_t total;        /* in frames, or 0 if unknown */
    int64_t done_before;  /* by an earlier run, and so no measure of speed */
    double start, latest; /* when it began, and when it was last drawn */
} VxProgress;

VxProgress vx_progress_start(int64_t total, int64_t done_before);

/* Whether it is time to draw it again. */
bool vx_progress_is_due(const VxProgress *progress);

void vx_progress_draw(VxProgress *progress, int64_t count);
void vx_progress_erase(void);

#endif /* VMAFX_HOST_COMMAND_CONSOLE_H */
