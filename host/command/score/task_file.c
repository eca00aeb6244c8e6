/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes the file that tells the filter which frames of each input a part scores. */

#include "host/command/score/cut.h"
#include "host/command/score/task.h"

static VxTaskInput describe_input(const VxPartTask *task, int input)
{
    const VxTitle *title = task->title;
    const VxStream *stream = &title->inputs[input].stream;
    const VxSpan *span = &task->spans[input];

    return (VxTaskInput){
        .span = {
            .first = span->first,
            .stop = span->stop,
            .begin = span->begin,
            .end = span->end,
            .offset = input < title->nb_renditions ? title->offsets[input] : 0,
            .time_base_num = stream->time_base_num,
            .time_base_den = stream->time_base_den,
            .nb_timestamps = task->is_listed ? stream->nb_frames : 0,
        },
        .timestamps = stream->timestamps,
    };
}

int vx_task_write(const VxPartTask *task, const char *path, VxError *error)
{
    VxTaskFile file = {
        .head = { .is_first = task->is_first,
                  .is_last = task->is_last,
                  .nb_seam_frames = task->is_listed ? VX_SEAM_CHECK_FRAMES : 0 },
        .nb_inputs = task->title->nb_renditions + 1,
    };

    for (int i = 0; i < file.nb_inputs; i++)
        file.inputs[i] = describe_input(task, i);
    return vx_task_file_write(&file, path, error);
}
