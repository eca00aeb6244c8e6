/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/child.h"

#include <stdlib.h>
#include <string.h>

#include "host/command/json_file.h"
#include "host/command/temporary.h"
#include "host/pipeline/task_reply.h"

/*
 * The low byte of ffmpeg's exit status is that of its error, or 123 after several signals. After
 * one signal it is 255, but so it is after -1 and -EPERM.
 */
#define STATUS_CANNOT_CUT ((uint8_t)VX_CANNOT_CUT)
#define STATUS_HARD_EXIT  123
#define STATUS_AMBIGUOUS  255

static const char *raw_part_path(VxChild *child, const char *label)
{
    return vx_strings_add(&child->strings, "%s/%s.raw-part", child->folder, label);
}

const char *vx_child_raw_part_path(VxChild *child, int rendition)
{
    return raw_part_path(child, child->task.title->inputs[rendition].label);
}

int vx_child_start(VxChild *child, const VxPartTask *task, VxError *error)
{
    VxStrings arguments = { 0 };
    int ret;

    *child = (VxChild){ .task = *task };
    if ((child->folder_lock = vx_make_temporary_folder(child->folder, error)) < 0)
        return child->folder_lock;
    vx_task_arguments(task, child->folder, raw_part_path(child, "{rendition}"), &arguments);
    ret = vx_strings_check(&child->strings, error);
    if (ret >= 0)
        ret = vx_task_write(task, child->folder, error);
    if (ret >= 0)
        ret = vx_process_start(&child->process, &arguments, NULL, error);
    vx_strings_free(&arguments);
    return ret;
}

/* The count is in the last of the reports that ffmpeg's -progress writes to stdout. */
int64_t vx_child_count_frames(const VxChild *child)
{
    char tail[1024] = "";
    const int64_t size = sizeof(tail) - 1;
    VxFileStatus status;
    int64_t count = 0;

    if (vx_fstat(child->process.output, &status))
        return 0;
    vx_process_peek(&child->process, status.size > size ? status.size - size : 0, tail, size);
    for (const char *line = tail; (line = strstr(line, "frame="));)
        count = strtoll(line += strlen("frame="), NULL, 10);
    return count;
}

/* A group's filter numbers its own inputs: the group's renditions, and then the reference. */
static void add_reply(VxChildReply *reply, const VxPartTask *task, VxInputSet group,
                      const VxTaskReply *part)
{
    const VxInputSet inputs = group | vx_input_bit(task->title->nb_renditions);

    reply->has_started &= part->has_started;
    if (*part->gpu_fault.text)
        reply->gpu_fault = part->gpu_fault;
    for (int i = 0, pad = 0; part->has_started && i <= task->title->nb_renditions; i++) {
        if (!(inputs >> i & 1))
            continue;
        if (!(part->gpu_inputs >> pad & 1))
            reply->without_nvdec |= task->resources.nvdec_inputs & vx_input_bit(i);
        pad++;
    }
}

int vx_child_read_reply(const VxChild *child, VxChildReply *reply, VxError *error)
{
    VxStrings strings = { 0 };
    int ret = 0;

    *reply = (VxChildReply){ .has_started = true };
    for (VxInputSet left = child->task.renditions; left && ret >= 0;) {
        const VxInputSet group = vx_task_first_group(&child->task, left);
        const char *path = vx_task_path(&strings, child->folder, group);
        VxTaskReply part;

        ret = vx_strings_check(&strings, error);
        if (ret >= 0)
            ret = vx_task_reply_read(&part, path, error);
        if (ret >= 0)
            add_reply(reply, &child->task, group, &part);
        left &= ~group;
    }
    vx_strings_free(&strings);
    return ret;
}

bool vx_child_was_stopped(const VxChild *child)
{
    const VxProcess *process = &child->process;

    return process->ending.signal || (uint8_t)process->ending.exit_status == STATUS_HARD_EXIT;
}

int vx_child_result(const VxChild *child, VxError *error)
{
    const VxProcess *process = &child->process;
    const int ret = vx_process_result(process, "ffmpeg", error);

    if (!process->ending.signal && vx_child_was_stopped(child))
        return vx_fail(error, "ffmpeg was stopped by a signal");
    /* A signal cuts the inputs short, so the filter's complaint may be only its consequence. */
    if ((uint8_t)process->ending.exit_status == STATUS_AMBIGUOUS)
        return vx_error_context(ret, error, "ffmpeg has failed, or was told to stop");
    if (ret < 0 && strstr(error->text, "No such filter: 'vmafx'"))
        return vx_fail(
            error, "%s does not have the vmafx filter; use --ffmpeg to name an ffmpeg that has it",
            child->task.title->options->ffmpeg);
    if (child->task.is_listed && (uint8_t)process->ending.exit_status == STATUS_CANNOT_CUT)
        return VX_CANNOT_CUT;
    return ret;
}

int vx_child_wait(VxChild *child, VxError *error)
{
    if (vx_process_wait(&child->process, "ffmpeg", error) == VX_INTERRUPTED)
        return VX_INTERRUPTED;
    return vx_child_result(child, error);
}

void vx_child_close(VxChild *child)
{
    vx_process_close(&child->process);
    if (child->folder[0])
        vx_remove_locked_folder(child->folder, child->folder_lock);
    vx_strings_free(&child->strings);
    child->folder[0] = 0;
}
