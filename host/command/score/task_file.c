/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes the file that tells the filter which frames of each input a part scores. */

#include <inttypes.h>
#include <stdlib.h>

#include "host/command/score/cut.h"
#include "host/command/score/task.h"
#include "host/util/files.h"

const char *vx_task_path(VxStrings *strings, const char *folder, VxInputSet group)
{
    return vx_strings_add(strings, "%s/task-%llx", folder, (unsigned long long)group);
}

const char *vx_task_list_path(VxStrings *strings, const char *folder, int input)
{
    return vx_strings_add(strings, "%s/stretches-%d", folder, input);
}

/*
 * One pass measures everything by itself, as the filter does without the command. But a fit that
 * the filter finds too late for the first frames is given to it, and so corrects them all.
 */
VxAlignment vx_task_alignment(const VxPartTask *task, int rendition)
{
    const VxRenditionMatch *match = &task->matches[rendition];
    const bool is_late =
        match->alignment.is_fit_late && task->title->options->align == VX_ALIGN_AUTO;
    VxAlignment alignment = match->alignment;

    if (task->purpose == VX_TO_SHOW)
        return alignment;
    alignment.is_fit_late &= !is_late;
    if (!task->is_first || !task->is_last || task->stretches)
        return alignment;
    return is_late ? (VxAlignment){ .fit = alignment.fit, .is_fit_known = true }
                   : (VxAlignment){ 0 };
}

static VxTaskInput describe_input(const VxPartTask *task, int input)
{
    const VxTitle *title = task->title;
    const VxStream *stream = &title->inputs[input].stream;
    const VxSpan *span = &task->spans[input];
    const bool is_rendition = input < title->nb_renditions;
    const VxAlignment none = { 0 };

    return (VxTaskInput){
        .span = {
            .first = task->is_listed ? span->first : 0,
            .stop = span->stop,
            .begin = span->begin,
            .end = span->end,
            .offset = is_rendition ? task->matches[input].offset : 0,
            .time_base_num = stream->time_base_num,
            .time_base_den = stream->time_base_den,
            .nb_timestamps = task->is_listed ? stream->nb_frames : 0,
        },
        .alignment = is_rendition ? vx_task_alignment(task, input) : none,
        .timestamps = stream->timestamps,
    };
}

static int list_stretches(VxTaskInput *listed, const VxPartTask *task, int input, VxError *error)
{
    if (!(listed->stretches = calloc(task->nb_stretches + 1, sizeof(*listed->stretches))))
        return vx_fail_memory(error);
    listed->span.nb_stretches = task->nb_stretches;
    for (int i = 0; i < task->nb_stretches; i++) {
        const VxSpan *span = &task->stretches[i].spans[input];

        listed->stretches[i] = (VxTaskStretch){
            .first = span->first, .stop = span->stop, .begin = span->begin, .end = span->end
        };
    }
    return 0;
}

static int write_group(const VxPartTask *task, VxInputSet group, const char *path, VxError *error)
{
    const int nb_renditions = task->title->nb_renditions;
    VxTaskFile file = {
        .head = { .is_first = task->is_first,
                  .is_last = task->is_last,
                  .nb_seam_frames = task->is_listed && !task->stretches ? VX_SEAM_CHECK_FRAMES : 0,
                  .is_trial = task->purpose != VX_TO_SCORE && task->purpose != VX_TO_SHOW,
                  .shows_pairs = task->purpose == VX_TO_SHOW },
    };
    int ret = 0;

    for (int i = 0; i <= nb_renditions && ret >= 0; i++) {
        if (i < nb_renditions && !(group >> i & 1))
            continue;
        file.inputs[file.nb_inputs] = describe_input(task, i);
        ret = list_stretches(&file.inputs[file.nb_inputs++], task, i, error);
    }
    if (ret >= 0)
        ret = vx_task_file_write(&file, path, error);
    for (int i = 0; i < file.nb_inputs; i++)
        free(file.inputs[i].stretches);
    return ret;
}

/* The decoder runs on into the next stretch, unless that has a keyframe further ahead. */
static int write_list(const VxPartTask *task, int index, const char *path, VxError *error)
{
    const VxInput *input = &task->title->inputs[index];
    const VxStream *stream = &input->stream;
    FILE *list = vx_fopen(path, "w");

    for (int i = 0; list && i < task->nb_stretches;) {
        const VxSpan *span = &task->stretches[i].spans[index];
        int64_t stop;

        do
            stop = task->stretches[i++].spans[index].stop;
        while (i < task->nb_stretches &&
               vx_keyframe_before(stream, task->stretches[i].spans[index].first)->frame <= stop);
        fprintf(list, "%" PRId64 " %" PRId64 "\n",
                input->is_raw ? span->first * stream->frame_size : vx_seek_time(input, span),
                stop < stream->nb_frames ? stream->timestamps[stop] : INT64_MAX);
    }
    if (!list || ferror(list) | fclose(list))
        return vx_fail_errno(error, "cannot write %s", path);
    return 0;
}

int vx_task_write(const VxPartTask *task, const char *folder, VxError *error)
{
    VxStrings strings = { 0 };
    int ret = 0;

    for (VxInputSet left = task->renditions; left && ret >= 0;) {
        const VxInputSet group = vx_task_first_group(task, left);
        const char *path = vx_task_path(&strings, folder, group);

        ret = vx_strings_check(&strings, error);
        if (ret >= 0)
            ret = write_group(task, group, path, error);
        left &= ~group;
    }
    for (int i = 0; task->stretches && i <= task->title->nb_renditions && ret >= 0; i++) {
        const char *path = vx_task_list_path(&strings, folder, i);

        if ((ret = vx_strings_check(&strings, error)) >= 0)
            ret = write_list(task, i, path, error);
    }
    vx_strings_free(&strings);
    return ret;
}
