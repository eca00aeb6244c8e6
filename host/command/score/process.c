/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/process.h"

#include <math.h>
#include <string.h>
#include <uv.h>

#include "host/command/score/signals.h"
#include "host/command/temporary.h"
#include "host/util/clock.h"

#define SECONDS_TO_NOTICE 0.05 /* a signal */

int vx_pause(double seconds, VxError *error)
{
    const double end = vx_clock() + seconds;
    int ret;

    while ((ret = vx_check_signals(error)) >= 0 && (seconds = end - vx_clock()) > 0)
        vx_serve_spawns(fmin(seconds, SECONDS_TO_NOTICE));
    return ret;
}

int vx_process_start(VxProcess *process, const VxStrings *arguments, const char *input,
                     VxError *error)
{
    FILE *source = NULL;
    int ret = vx_strings_check(arguments, error);

    *process = (VxProcess){ 0 };
    if (ret >= 0)
        ret = vx_make_temporary_file(&process->output, error);
    if (ret >= 0)
        ret = vx_make_temporary_file(&process->errors, error);
    if (ret >= 0)
        ret = vx_make_temporary_file(&source, error);
    if (ret >= 0 && input && (fputs(input, source) < 0 || fseek(source, 0, SEEK_SET)))
        ret = vx_fail_temporary(error);
    if (ret >= 0 && (ret = vx_spawn_start(&process->spawn, arguments->items,
                                          (FILE *[]){ source, process->output, process->errors })))
        ret = vx_fail(error, "cannot run %s: %s", arguments->items[0], vx_libuv_reason(ret));
    if (source)
        fclose(source);
    return ret;
}

bool vx_process_has_ended(VxProcess *process)
{
    if (process->spawn && vx_spawn_has_ended(process->spawn))
        vx_process_kill(process);
    return !process->spawn;
}

size_t vx_process_peek(const VxProcess *process, int64_t offset, void *bytes, size_t size)
{
    const uv_buf_t buffer = uv_buf_init(bytes, size);
    uv_fs_t request;
    const int count = uv_fs_read(NULL, &request, fileno(process->output), &buffer, 1, offset, NULL);

    uv_fs_req_cleanup(&request);
    return vx_max(count, 0);
}

static void find_complaint(const VxProcess *process, bool prefers_filter, VxError *reason)
{
    FILE *errors = process->errors;
    char line[sizeof(reason->text)];

    *reason->text = 0;
    rewind(errors);
    while (fgets(line, sizeof(line), errors)) {
        const bool is_ours =
            prefers_filter && !strncmp(line, "[Parsed_vmafx", strlen("[Parsed_vmafx"));
        const char *end = *line == '[' ? strstr(line, "] ") : NULL;

        /* The null muxer complains of timestamps that do not rise, which is harmless here. */
        if (!strncmp(line, "[null @", strlen("[null @")) || strstr(line, "Last message repeated"))
            continue;
        line[strcspn(line, "\r\n")] = 0;
        if (is_ours || !*reason->text)
            vx_fail(reason, "%s", end ? end + 2 : line);
        if (is_ours)
            return;
    }
}

void vx_process_complaint(const VxProcess *process, VxError *reason)
{
    find_complaint(process, true, reason);
}

void vx_process_first_complaint(const VxProcess *process, VxError *reason)
{
    find_complaint(process, false, reason);
}

int vx_process_result(const VxProcess *process, const char *name, VxError *error)
{
    VxError reason = { 0 };

    rewind(process->output);
    if (process->ending.write_error)
        return vx_fail_temporary_with(process->ending.write_error, error);
    if (process->ending.signal)
        return vx_fail(error, "%s was killed by signal %d", name, process->ending.signal);
    if (!process->ending.exit_status)
        return 0;
    vx_process_complaint(process, &reason);
    if (*reason.text)
        return vx_fail(error, "%s", reason.text);
    return vx_fail(error, "%s exited with status %d", name, process->ending.exit_status);
}

int vx_process_wait(VxProcess *process, const char *name, VxError *error)
{
    int ret = 0;

    while (ret >= 0 && !vx_process_has_ended(process))
        ret = vx_pause(VX_POLL_SECONDS, error);
    /* Ctrl-C also reaches the process. The interruption is then the error to report. */
    if (ret >= 0)
        ret = vx_pause(0, error);
    if (ret < 0)
        return ret;
    return vx_process_result(process, name, error);
}

int vx_process_finish(VxProcess *process, const char *name, VxError *error)
{
    while (!vx_process_has_ended(process))
        vx_serve_spawns(VX_POLL_SECONDS);
    return vx_process_result(process, name, error);
}

void vx_process_kill(VxProcess *process)
{
    if (process->spawn)
        process->ending = vx_spawn_finish(process->spawn);
    process->spawn = NULL;
}

void vx_process_close(VxProcess *process)
{
    vx_process_kill(process);
    if (process->output)
        fclose(process->output);
    if (process->errors)
        fclose(process->errors);
    *process = (VxProcess){ 0 };
}
