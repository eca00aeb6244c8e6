/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/logs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "host/system/file.h"
#include "host/system/runtime.h"
#include "host/util/embedded.h"
#include "host/util/message.h"

#define PLACEHOLDER "{rendition}"
#define SUFFIX_SIZE sizeof(".2147483647")

static bool starts_with(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

/* Returns a copy with the label in each placeholder and with room for a suffix, or NULL. */
static char *insert_label(const char *pattern, const char *label)
{
    const size_t length = strlen(pattern), placeholder_length = strlen(PLACEHOLDER);
    char *path = calloc(length + length / placeholder_length * strlen(label) + SUFFIX_SIZE, 1);

    for (char *out = path; out && *pattern;) {
        if (strncasecmp(pattern, PLACEHOLDER, placeholder_length) != 0) {
            *out++ = *pattern++;
        } else {
            out = stpcpy(out, label);
            pattern += placeholder_length;
        }
    }
    return path;
}

/* /dev/stdout may lead to a regular file, and still cannot take a number. */
static bool is_stream(const char *path)
{
    VxFileStatus status;

    return !strcmp(path, "-") || (starts_with(path, "/dev/") && !starts_with(path, "/dev/shm/")) ||
           (!vx_stat(path, &status) && status.type != VX_REGULAR_FILE);
}

/* scores.json becomes scores.1.json. */
static void insert_segment(char *path, int segment)
{
    char *name = (char *)vx_file_name(path);
    char *extension = strrchr(name, '.');
    char suffix[SUFFIX_SIZE];
    const int length = snprintf(suffix, sizeof(suffix), ".%d", segment);

    if (!extension || extension == name)
        extension = name + strlen(name);
    memmove(extension + length, extension, strlen(extension) + 1);
    memcpy(extension, suffix, length);
}

static int open_log(VxLogs *logs, const VxShared *shared, const char *label)
{
    const VxPipelineOptions *options = &shared->options;
    char *path = NULL;
    int ret;

    if (options->log_path && !(path = insert_label(options->log_path, label ? label : "")))
        return vx_log_out_of_memory(&shared->logger);
    if (path && shared->segment && !is_stream(path))
        insert_segment(path, shared->segment);
    ret = vmafx_log_open(&logs->logs[logs->count++],
                         &(VmafxLogOptions){ .path = path,
                                             .format = options->log_fmt,
                                             .precision = options->log_precision,
                                             .dialect = shared->dialect,
                                             .is_part = options->part },
                         &shared->logger);
    free(path);
    return ret;
}

int vx_logs_open(VxLogs *logs, const VxShared *shared, VxRendition *renditions)
{
    const char *path = shared->options.log_path;
    const bool has_placeholder = path && strcasestr(path, PLACEHOLDER);
    int ret;

    /* log_path is the filters' first option, so vmafx=vmaf_4k_v0.6.1 would use the default model.
     */
    if (path && vx_embedded_find(vx_embedded_models, path)) {
        vx_message(&shared->logger, VMAFX_ERROR,
                   "log_path is '%s', the name of a model; to score with that model, write "
                   "model=version=%s",
                   path, path);
        return -EINVAL;
    }
    if (has_placeholder && !renditions->label) {
        vx_message(&shared->logger, VMAFX_ERROR,
                   "log_path has " PLACEHOLDER ", but renditions is not set");
        return -EINVAL;
    }
    for (int i = 0; i < shared->nb_renditions; i++) {
        if (!i || !path || has_placeholder) {
            if ((ret = open_log(logs, shared, renditions[i].label)) < 0)
                return ret;
        } else if (!vmafx_log_is_live(logs->logs[0])) {
            vx_message(&shared->logger, VMAFX_ERROR,
                       "each rendition needs a log of its own: put " PLACEHOLDER
                       " in log_path, or use log_fmt=jsonl");
            return -EINVAL;
        }
        renditions[i].log = logs->logs[logs->count - 1];
    }
    return 0;
}

void vx_logs_close(VxLogs *logs)
{
    while (logs->count)
        vmafx_log_close(&logs->logs[--logs->count]);
}
