/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Runs other programs, never through a shell. What they print goes into nameless files, so none of
 * them ever waits for us, and one loop can watch them all.
 */

#ifndef VMAFX_HOST_COMMAND_SCORE_PROCESS_H
#define VMAFX_HOST_COMMAND_SCORE_PROCESS_H

#include <stdio.h>
#include <sys/types.h>

#include "host/command/text.h"

typedef struct VxProcess {
    pid_t pid; /* 0 unless it runs */
    FILE *output, *errors;
    int exit_status, signal; /* once it has ended */
} VxProcess;

/* From now on SIGINT, SIGTERM and SIGHUP only make vx_pause() fail. */
void vx_catch_signals(void);

/* Sleeps. Returns VX_INTERRUPTED if one of those signals has come, now or before. */
int vx_pause(double seconds, VxError *error);

/* For a loop that polls. */
#define VX_POLL_SECONDS 0.004

/* `input` may be NULL. The caller closes the process in any case. */
int vx_process_start(VxProcess *process, const VxStrings *arguments, const char *input,
                     VxError *error);

bool vx_process_has_ended(VxProcess *process);

/* The filter's first error, or else the very first, without FFmpeg's "[name @ address] "; or "". */
void vx_process_complaint(const VxProcess *process, VxError *reason);

/* Returns 0 if it has succeeded, or else its own reason, if it gave one. It rewinds its output. */
int vx_process_result(const VxProcess *process, const char *name, VxError *error);

/* Waits, and gives that result. */
int vx_process_wait(VxProcess *process, const char *name, VxError *error);

/* Kills it if it still runs. */
void vx_process_close(VxProcess *process);

#endif /* VMAFX_HOST_COMMAND_SCORE_PROCESS_H */
