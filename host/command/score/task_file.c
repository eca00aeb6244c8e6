/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes the file that tells the filter which frames of each input a part scores. */

#include <stdio.h>

#include "host/command/score/cut.h"
#include "host/command/score/task.h"

#define TASK_VERSION 1

static void write_span(FILE *file, const VxPartTask *task, int input)
{
    const VxTitle *title = task->title;
    const VxStream *stream = &title->inputs[input].stream;
    const VxSpan *span = &task->spans[input];
    const int64_t nb_timestamps = task->is_listed ? stream->nb_frames : 0;
    const int64_t offset = input < title->nb_renditions ? title->offsets[input] : 0;
    const int64_t words[] = {
        span->first,           span->stop,   span->begin, span->end, offset, stream->time_base_num,
        stream->time_base_den, nb_timestamps
    };

    fwrite(words, sizeof(words), 1, file);
    if (nb_timestamps)
        fwrite(stream->timestamps, sizeof(int64_t), nb_timestamps, file);
}

int vx_task_write(const VxPartTask *task, const char *path, VxError *error)
{
    const int64_t head[] = { TASK_VERSION, task->is_first, task->is_last,
                             task->is_listed ? VX_SEAM_CHECK_FRAMES : 0 };
    FILE *file = fopen(path, "wbe");

    if (file) {
        fwrite(head, sizeof(head), 1, file);
        for (int i = 0; i <= task->title->nb_renditions; i++)
            write_span(file, task, i);
    }
    return !file || ferror(file) | fclose(file) ? vx_fail_errno(error, "cannot write %s", path) : 0;
}
