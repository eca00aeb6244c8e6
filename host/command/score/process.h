/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Runs other programs, never through a shell. Their stdout and stderr go to anonymous temporary
 * files, so one loop can poll them all. Only the thread that starts a process may use it.
 */

#ifndef VMAFX_HOST_COMMAND_SCORE_PROCESS_H
#define VMAFX_HOST_COMMAND_SCORE_PROCESS_H

#include <stdio.h>

#include "host/command/score/spawn.h"
#include "host/command/text.h"

typedef struct VxProcess {
    FILE *output, *errors;
    VxSpawn *spawn;  /* NULL unless it runs */
    VxEnding ending; /* once it has ended */
} VxProcess;

/*
 * Waits, and meanwhile takes what this thread's processes print. Returns VX_INTERRUPTED if a signal
 * has asked us to stop, now or before.
 */
int vx_pause(double seconds, VxError *error);

#define VX_POLL_SECONDS 0.004

/* `input` is the text for stdin, or NULL. The caller closes the process, also after an error. */
int vx_process_start(VxProcess *process, const VxStrings *arguments, const char *input,
                     VxError *error);

bool vx_process_has_ended(VxProcess *process);

/* Reads from what it has written to stdout so far, and returns the count of bytes. */
size_t vx_process_peek(const VxProcess *process, int64_t offset, void *bytes, size_t size);

/*
 * Sets the reason to the filter's first error on stderr, or else to the first line there, without
 * FFmpeg's "[name @ address] ". It is "" if there is none.
 */
void vx_process_complaint(const VxProcess *process, VxError *reason);

/* Likewise, but the filter's errors do not come before others. */
void vx_process_first_complaint(const VxProcess *process, VxError *reason);

/* Returns 0 if the process has succeeded, or else an error in its own words. Rewinds `output`. */
int vx_process_result(const VxProcess *process, const char *name, VxError *error);

/* Waits for the process to end, and returns vx_process_result(). */
int vx_process_wait(VxProcess *process, const char *name, VxError *error);

/* Likewise, but no interruption ends the waiting. */
int vx_process_finish(VxProcess *process, const char *name, VxError *error);

/* Kills the process if it still runs. What it has printed can still be read. */
void vx_process_kill(VxProcess *process);

/* Kills the process, and closes its files. */
void vx_process_close(VxProcess *process);

#endif /* VMAFX_HOST_COMMAND_SCORE_PROCESS_H */
