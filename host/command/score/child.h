/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An ffmpeg process that runs one task, and the temporary folder in which it writes raw parts. */

#ifndef VMAFX_HOST_COMMAND_SCORE_CHILD_H
#define VMAFX_HOST_COMMAND_SCORE_CHILD_H

#include "host/command/score/process.h"
#include "host/command/score/task.h"
#include "host/util/files.h"

typedef struct VxChild {
    VxPartTask task;
    VxProcess process;
    char folder[VX_PATH_SIZE]; /* empty until the child is started */
    int folder_lock;
    VxStrings strings;
} VxChild;

/* What the child's filters have told of the GPU so far. */
typedef struct VxChildReply {
    bool has_started;         /* every input has had its first frame */
    VxInputSet without_nvdec; /* inputs that were meant for NVDEC, but come in software frames */
    VxError gpu_fault;        /* why the GPU does not score, or "" */
} VxChildReply;

/* The caller closes the child, also after an error. */
int vx_child_start(VxChild *child, const VxPartTask *task, VxError *error);

/* Returns how many frames of the first rendition it has scored so far. */
int64_t vx_child_count_frames(const VxChild *child);

int vx_child_read_reply(const VxChild *child, VxChildReply *reply, VxError *error);

/* The child must have ended. Returns VX_CANNOT_CUT if the frames did not come as listed. */
int vx_child_result(const VxChild *child, VxError *error);

/* Waits for the child to end, and returns vx_child_result(). */
int vx_child_wait(VxChild *child, VxError *error);

/* Returns whether a signal has ended the child, rather than an error of its own. */
bool vx_child_was_stopped(const VxChild *child);

const char *vx_child_raw_part_path(VxChild *child, int rendition);

/* Kills the child if it still runs, and removes its folder. */
void vx_child_close(VxChild *child);

#endif /* VMAFX_HOST_COMMAND_SCORE_CHILD_H */
