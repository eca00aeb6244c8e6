/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One run of ffmpeg: its command line, and the file that tells the filter what to score. */

#ifndef VMAFX_HOST_COMMAND_SCORE_TASK_H
#define VMAFX_HOST_COMMAND_SCORE_TASK_H

#include "host/command/score/title.h"

/* What one ffmpeg may use of the machine. */
typedef struct VxResources {
    int gpu;               /* or -1 */
    unsigned nvdec_inputs; /* bit i is set if NVDEC decodes input i */
    int nb_threads;
} VxResources;

typedef struct VxPartTask {
    const VxTitle *title;
    const VxSpan *spans;
    bool is_first, is_last;
    bool
        is_listed; /* the filter gets each input's timestamps, and checks the frames against them */
    VxResources resources;
} VxPartTask;

/* Writes the task file, as host/pipeline/task_file.h describes it. */
int vx_task_write(const VxPartTask *task, const char *path, VxError *error);

/* Builds ffmpeg's command line. `path` is the task file, and `raw_parts` the filter's log_path. */
void vx_task_arguments(const VxPartTask *task, const char *path, const char *raw_parts,
                       VxStrings *arguments);

#endif /* VMAFX_HOST_COMMAND_SCORE_TASK_H */
