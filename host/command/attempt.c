/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/attempt.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* ffmpeg's exit statuses: the low byte of the filter's error, and what it gives after signals. */
#define STATUS_CANNOT_CUT ((uint8_t)VX_CANNOT_CUT)
#define STATUS_SIGNALLED  255
#define STATUS_HARD_EXIT  123

#define LOWEST_PRIORITY 19

static int make_folder(VxAttempt *attempt, VxError *error)
{
    const char *parent = getenv("TMPDIR");
    char *path;

    if (!parent || !*parent)
        parent = "/tmp";
    path = (char *)vx_strings_add(&attempt->strings, "%s/vmafx-XXXXXX", parent);
    if (attempt->strings.failed)
        return vx_fail_memory(error);
    attempt->folder = mkdtemp(path);
    return attempt->folder ? 0 : vx_fail_errno(error, "cannot make a folder in %s", parent);
}

static const char *draft_path(VxAttempt *attempt, const char *label)
{
    return vx_strings_add(&attempt->strings, "%s/%s.draft", attempt->folder, label);
}

const char *vx_attempt_draft_path(VxAttempt *attempt, int rendition)
{
    return draft_path(attempt, attempt->task.title->inputs[rendition].label);
}

int vx_attempt_start(VxAttempt *attempt, const VxPartTask *task, VxError *error)
{
    VxStrings arguments = { 0 };
    const char *path;
    int ret;

    *attempt = (VxAttempt){ .task = *task };
    if ((ret = make_folder(attempt, error)) < 0)
        return ret;
    path = vx_strings_add(&attempt->strings, "%s/task", attempt->folder);
    vx_task_arguments(task, path, draft_path(attempt, "{rendition}"), &arguments);
    if ((ret = vx_strings_check(&attempt->strings, error)) >= 0 &&
        (ret = vx_task_write(task, path, error)) >= 0)
        ret = vx_process_start(&attempt->process, &arguments, NULL, error);
    /* It only costs time if this fails. */
    if (ret >= 0 && task->seat.is_helper)
        setpriority(PRIO_PROCESS, attempt->process.pid, LOWEST_PRIORITY);
    vx_strings_free(&arguments);
    return ret;
}

/* By the last of the reports that -progress writes. */
int64_t vx_attempt_count_frames(const VxAttempt *attempt)
{
    const int file = fileno(attempt->process.output);
    char tail[1024] = "";
    const off_t size = sizeof(tail) - 1;
    struct stat status;
    int64_t count = 0;

    if (fstat(file, &status) ||
        pread(file, tail, size, status.st_size > size ? status.st_size - size : 0) < 0)
        return 0;
    for (const char *line = tail; (line = strstr(line, "frame="));)
        count = strtoll(line += strlen("frame="), NULL, 10);
    return count;
}

bool vx_attempt_was_stopped(const VxAttempt *attempt)
{
    const VxProcess *process = &attempt->process;

    return process->signal || process->exit_status == STATUS_SIGNALLED ||
           process->exit_status == STATUS_HARD_EXIT;
}

int vx_attempt_result(const VxAttempt *attempt, VxError *error)
{
    const VxProcess *process = &attempt->process;
    const int ret = vx_process_result(process, "ffmpeg", error);

    if (!process->signal && vx_attempt_was_stopped(attempt))
        return vx_fail(error, "ffmpeg was stopped by a signal");
    if (ret < 0 && strstr(error->text, "No such filter"))
        return vx_fail(error, "%s has no vmafx filter; name another with --ffmpeg",
                       attempt->task.title->options->ffmpeg);
    return attempt->task.is_listed && process->exit_status == STATUS_CANNOT_CUT ? VX_CANNOT_CUT
                                                                                : ret;
}

static void remove_folder(const char *path)
{
    DIR *folder = opendir(path);

    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    if (folder)
        closedir(folder);
    rmdir(path);
}

void vx_attempt_close(VxAttempt *attempt)
{
    vx_process_close(&attempt->process);
    if (attempt->folder)
        remove_folder(attempt->folder);
    vx_strings_free(&attempt->strings);
    attempt->folder = NULL;
}
