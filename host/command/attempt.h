/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A task at work, and the drafts that it leaves in a temporary folder. */

#ifndef VMAFX_HOST_COMMAND_ATTEMPT_H
#define VMAFX_HOST_COMMAND_ATTEMPT_H

#include "host/command/process.h"
#include "host/command/task.h"

typedef struct VxAttempt {
    VxPartTask task;
    VxProcess process;
    const char *folder; /* NULL unless it has started */
    VxStrings strings;
} VxAttempt;

/* The caller closes the attempt in any case. */
int vx_attempt_start(VxAttempt *attempt, const VxPartTask *task, VxError *error);

/* Of the first rendition, so far. */
int64_t vx_attempt_count_frames(const VxAttempt *attempt);

/* Once it has ended. Returns VX_CANNOT_CUT if the frames did not come as listed. */
int vx_attempt_result(const VxAttempt *attempt, VxError *error);

/* Whether it has failed only because it was told to stop. */
bool vx_attempt_was_stopped(const VxAttempt *attempt);

const char *vx_attempt_draft_path(VxAttempt *attempt, int rendition);

/* Kills it if it still runs. */
void vx_attempt_close(VxAttempt *attempt);

#endif /* VMAFX_HOST_COMMAND_ATTEMPT_H */
