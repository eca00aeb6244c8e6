/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One run of ffmpeg: its command line, and the file that tells the filter what to score. */

#ifndef VMAFX_HOST_COMMAND_SCORE_TASK_H
#define VMAFX_HOST_COMMAND_SCORE_TASK_H

#include "host/command/score/title.h"

/* Where it runs. */
typedef struct VxResources {
    int gpu;               /* or -1 */
    unsigned nvdec_inputs; /* a bit for each */
    int nb_threads;
} VxResources;

typedef struct VxPartTask {
    const VxTitle *title;
    const VxSpan *spans;
    bool is_first, is_last;
    bool is_listed; /* frames must come as the timestamps say */
    VxResources resources;
} VxPartTask;

/* In the layout of libavfilter/vmafx_part.h. */
int vx_task_write(const VxPartTask *task, const char *path, VxError *error);

/* `raw_parts` is the filter's log_path. */
void vx_task_arguments(const VxPartTask *task, const char *path, const char *raw_parts,
                       VxStrings *arguments);

#endif /* VMAFX_HOST_COMMAND_SCORE_TASK_H */
