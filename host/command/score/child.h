/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A task at work, and the raw parts that it leaves in a temporary folder. */

#ifndef VMAFX_HOST_COMMAND_SCORE_CHILD_H
#define VMAFX_HOST_COMMAND_SCORE_CHILD_H

#include "host/command/score/process.h"
#include "host/command/score/task.h"

typedef struct VxChild {
    VxPartTask task;
    VxProcess process;
    const char *folder; /* NULL unless it has started */
    VxStrings strings;
} VxChild;

/* The caller closes the child in any case. */
int vx_child_start(VxChild *child, const VxPartTask *task, VxError *error);

/* Of the first rendition, so far. */
int64_t vx_child_count_frames(const VxChild *child);

/* Once it has ended. Returns VX_CANNOT_CUT if the frames did not come as listed. */
int vx_child_result(const VxChild *child, VxError *error);

/* Whether it has failed only because it was told to stop. */
bool vx_child_was_stopped(const VxChild *child);

const char *vx_child_raw_part_path(VxChild *child, int rendition);

/* Kills it if it still runs. */
void vx_child_close(VxChild *child);

#endif /* VMAFX_HOST_COMMAND_SCORE_CHILD_H */
