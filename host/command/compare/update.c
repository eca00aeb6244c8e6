/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/compare/update.h"

#include "host/command/console.h"
#include "host/command/json_file.h"
#include "host/command/logs/stream.h"
#include "host/util/files.h"

static int check_log(const char *path, VxError *error)
{
    VxFileStatus status;
    VxLogStream stream;
    VxLogInfo info;
    int ret;

    if (!vx_stat(path, &status) && status.type != VX_REGULAR_FILE)
        return vx_fail(error, "it is not a regular file, which --update must read twice");
    vx_log_stream_open(&stream, &info, path, error);
    while (vx_log_stream_next(&stream))
        ;
    ret = vx_log_stream_close(&stream);
    vx_log_info_free(&info);
    return ret;
}

int vx_update_check(const VxMatches *matches, VxError *error)
{
    int ret = 0;

    for (int i = 0; i < matches->count && ret >= 0; i++) {
        const VxMatch *match = &matches->items[i];

        if (match->exists[VX_NEW])
            ret = vx_error_context(check_log(match->paths[VX_NEW], error), error, "%s",
                                   match->paths[VX_NEW]);
        if (ret >= 0)
            ret = vx_check_replaceable(match->paths[VX_BASELINE], &vx_log_kind, error);
    }
    return ret;
}

static bool print_copy(FILE *file, const void *path)
{
    FILE *log = vx_fopen(path, "r");
    const bool is_copied = log && vx_copy_rest(file, log);

    if (log)
        fclose(log);
    return is_copied;
}

/* A file with several hard links is written through, which would empty it before it is read. */
static bool is_one_file(const VxMatch *match)
{
    VxFileStatus baseline, new;

    return !vx_stat(match->paths[VX_BASELINE], &baseline) && !vx_stat(match->paths[VX_NEW], &new) &&
           vx_is_same_file(&baseline, &new);
}

static int update_log(const VxMatch *match, VxError *error)
{
    const char *path = match->paths[VX_BASELINE];
    int ret;

    if (!match->exists[VX_NEW]) {
        vx_say("removing %s, which the new run lacks", path);
        return vx_remove_if_of_kind(path, &vx_log_kind, error);
    }
    if (is_one_file(match))
        return 0;
    ret = vx_make_folders(path, error);
    return ret < 0 ? ret
                   : vx_save_file(path, &vx_log_kind, print_copy, match->paths[VX_NEW], error);
}

int vx_update_baseline(const VxMatches *matches, VxError *error)
{
    int ret = 0;

    for (int i = 0; i < matches->count && ret >= 0; i++)
        ret = update_log(&matches->items[i], error);
    return ret;
}
