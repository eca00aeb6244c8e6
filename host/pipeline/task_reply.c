/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/task_reply.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/system/file.h"
#include "host/util/message.h"

#define SUFFIX ".reply"

/* Each line begins with one of these keys. */
#define INPUTS "gpu_inputs "
#define FAULT  "gpu_fault "

static FILE *open_reply(const char *task, const char *mode)
{
    char path[VX_PATH_SIZE + sizeof(SUFFIX)];

    snprintf(path, sizeof(path), "%s" SUFFIX, task);
    return vx_fopen(path, mode);
}

static int append(const char *task, const char *key, const char *value, VxError *error)
{
    FILE *file = open_reply(task, "a");
    const bool is_written = file && fprintf(file, "%s%s\n", key, value) >= 0;

    if (!file || fclose(file) || !is_written)
        return vx_fail_errno(error, "cannot write %s" SUFFIX, task);
    return 0;
}

int vx_task_reply_inputs(const char *task, unsigned gpu_inputs, VxError *error)
{
    char digits[16];

    snprintf(digits, sizeof(digits), "%x", gpu_inputs);
    return append(task, INPUTS, digits, error);
}

int vx_task_reply_fault(const char *task, const char *gpu_fault, VxError *error)
{
    return append(task, FAULT, gpu_fault, error);
}

int vx_task_reply_read(VxTaskReply *reply, const char *task, VxError *error)
{
    FILE *file = open_reply(task, "r");
    char line[sizeof(FAULT) + sizeof(reply->gpu_fault.text)], *end;

    *reply = (VxTaskReply){ 0 };
    if (!file)
        return errno == ENOENT ? 0 : vx_fail_errno(error, "cannot read %s" SUFFIX, task);
    while (fgets(line, sizeof(line), file) && (end = strchr(line, '\n'))) {
        *end = 0;
        if (!strncmp(line, FAULT, strlen(FAULT)))
            vx_fail(&reply->gpu_fault, "%s", line + strlen(FAULT));
        /* A graph that ffmpeg rebuilds replies again, but then its part fails. */
        if (!strncmp(line, INPUTS, strlen(INPUTS)) && !reply->has_started) {
            reply->gpu_inputs = (unsigned)strtoul(line + strlen(INPUTS), NULL, 16);
            reply->has_started = true;
        }
    }
    fclose(file);
    return 0;
}
