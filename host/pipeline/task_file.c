/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/task_file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "host/pipeline/pairing.h"
#include "host/system/file.h"
#include "host/util/message.h"

#define TASK_VERSION 5

int vx_task_file_write(const VxTaskFile *task, const char *path, VxError *error)
{
    VxTaskHead head = task->head;
    FILE *file = vx_fopen(path, "w");
    bool has_failed;

    if (!file)
        return vx_fail_errno(error, "cannot write %s", path);
    head.version = TASK_VERSION;
    fwrite(&head, sizeof(head), 1, file);
    for (const VxTaskInput *input = task->inputs; input < task->inputs + task->nb_inputs; input++) {
        fwrite(&input->span, sizeof(input->span), 1, file);
        fwrite(&input->alignment, sizeof(input->alignment), 1, file);
        if (input->span.nb_timestamps)
            fwrite(input->timestamps, sizeof(int64_t), input->span.nb_timestamps, file);
        if (input->span.nb_stretches)
            fwrite(input->stretches, sizeof(VxTaskStretch), input->span.nb_stretches, file);
    }
    has_failed = ferror(file);
    if (fclose(file) || has_failed)
        return vx_fail_errno(error, "cannot write %s", path);
    return 0;
}

static int refuse(const char *path, VxError *error)
{
    return vx_fail(
        error,
        "'%s' is not a task file for these inputs; the option part is only for the vmafx "
        "command of the same release",
        path);
}

static bool is_sound(const VxTaskSpan *span, int64_t file_size)
{
    if (!span->nb_timestamps)
        return !span->first && !span->nb_stretches;
    return span->nb_stretches >= 0 && span->nb_stretches <= span->nb_timestamps &&
           span->first >= 0 && span->first < span->nb_timestamps &&
           span->nb_timestamps <= file_size / (int64_t)sizeof(int64_t) && span->time_base_num > 0 &&
           span->time_base_num <= INT_MAX && span->time_base_den > 0 &&
           span->time_base_den <= INT_MAX;
}

/* Stretches may overlap, and each picture then counts for the earlier one. */
static bool read_stretches(VxTaskInput *input, FILE *file)
{
    int64_t stop = 0, nb_pictures = 0;

    for (int64_t i = 0; i < input->span.nb_stretches; i++) {
        VxTaskStretch *stretch = &input->stretches[i];

        if (!fread(stretch, sizeof(*stretch), 1, file))
            return false;
        stretch->first = vx_max64(stretch->first, stop);
        stop = stretch->stop;
        if (stop < stretch->first || stop > input->span.nb_timestamps)
            return false;
        stretch->nb_earlier = nb_pictures;
        nb_pictures += stop - stretch->first;
    }
    /* A last, empty stretch spares every search a case of its own. */
    stop = input->span.nb_timestamps;
    input->stretches[input->span.nb_stretches] =
        (VxTaskStretch){ stop, INT64_MAX, stop, INT64_MAX, nb_pictures };
    return true;
}

static int read_task(VxTaskFile *task, FILE *file, const char *path, VxError *error)
{
    VxFileStatus status;

    if (vx_fstat(file, &status) || !fread(&task->head, sizeof(task->head), 1, file) ||
        task->head.version != TASK_VERSION)
        return refuse(path, error);
    for (VxTaskInput *input = task->inputs; input < task->inputs + task->nb_inputs; input++) {
        size_t count;

        if (!fread(&input->span, sizeof(input->span), 1, file) ||
            !fread(&input->alignment, sizeof(input->alignment), 1, file) ||
            (unsigned)input->alignment.nb_courses > VX_MAX_COURSES ||
            !is_sound(&input->span, status.size))
            return refuse(path, error);
        count = input->span.nb_timestamps;
        input->timestamps = calloc(count + 1, sizeof(int64_t));
        input->stretches = calloc(input->span.nb_stretches + 1, sizeof(VxTaskStretch));
        if (!input->timestamps || !input->stretches)
            return vx_fail_memory(error);
        if (fread(input->timestamps, sizeof(int64_t), count, file) < count ||
            !read_stretches(input, file))
            return refuse(path, error);
    }
    return fgetc(file) == EOF ? 0 : refuse(path, error);
}

int vx_task_file_read(VxTaskFile *task, const char *path, int nb_inputs, VxError *error)
{
    FILE *file = vx_fopen(path, "r");
    int ret;

    if (!file)
        return vx_fail_errno(error, "cannot read the task file '%s'", path);
    task->nb_inputs = nb_inputs;
    ret = read_task(task, file, path, error);
    fclose(file);
    return ret;
}

void vx_task_file_free(VxTaskFile *task)
{
    for (int i = 0; i < task->nb_inputs; i++) {
        free(task->inputs[i].timestamps);
        free(task->inputs[i].stretches);
    }
}

/* Returns the first stretch whose pictures, or whose logged frames, go on past this frame. */
static const VxTaskStretch *find_stretch(const VxTaskInput *input, int64_t frame, bool is_logged)
{
    int64_t low = 0, high = input->span.nb_stretches;

    while (low < high) {
        const VxTaskStretch *middle = &input->stretches[low + (high - low) / 2];

        if ((is_logged ? middle->end : middle->stop) <= frame)
            low = middle - input->stretches + 1;
        else
            high = middle - input->stretches;
    }
    return &input->stretches[low];
}

int64_t vx_task_next_picture(const VxTaskInput *input, int64_t frame)
{
    const bool is_sample = input->span.nb_stretches;

    return vx_max64(frame,
                    is_sample ? find_stretch(input, frame, false)->first : input->span.first);
}

int64_t vx_task_count_pictures(const VxTaskInput *input, int64_t frame)
{
    const VxTaskStretch *stretch;

    if (!input->span.nb_stretches)
        return vx_max64(frame - input->span.first, 0);
    stretch = find_stretch(input, frame, false);
    return stretch->nb_earlier + vx_max64(frame - stretch->first, 0);
}

bool vx_task_skips(const VxTaskInput *input, int64_t frame)
{
    return input->span.nb_stretches && frame < find_stretch(input, frame, true)->begin;
}

int64_t vx_task_time(const VxTaskInput *input, int64_t frame)
{
    const VmafxRational time_base = { (int)input->span.time_base_num,
                                      (int)input->span.time_base_den };

    return vx_nanoseconds(input->timestamps[frame], time_base);
}
