/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/log/file_kind.h"

#include <string.h>

#include "host/system/file.h"
#include "host/util/message.h"

#define OPENING_SIZE    (1 << 14) /* enough for the first line of a CSV log */
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

#define JSON_VERSION " { \"version\" : \"*\" , "
#define JSON_FRAMES  "\"frames\" : [ { \"frameNum\" : # , \"metrics\" :"

const VxFileKind vx_log_kind = {
    "log",
    {
        JSON_VERSION "\"fps\" : * , " JSON_FRAMES,
        JSON_VERSION "\"fps\" : * , \"frames\" : [ ] , \"pooled_metrics\" :",
        JSON_VERSION JSON_FRAMES,                  /* libvmaf 2.0 */
        JSON_VERSION "\"params\" : { \"model\" :", /* libvmaf 1 */
        "{ \"type\": \"frame\", ~\"frameNum\": #, \"metrics\":",
        "{ \"type\": \"warning\", ~\"text\":",
        "{ \"type\": \"summary\", ~\"version\": \"vmafx",
        " <VMAF version=",
        "<?xml *?> <VMAF version=",
        "Frame,~,\n#,*,\n",
        "Frame,~,\r\n#,*,\r\n",
        "{#}{#}frame: #|",
    },
};

static bool matches(const char *text, const char *pattern)
{
    for (; *pattern; pattern++) {
        if (*pattern == '*' || *pattern == '~') {
            for (; !matches(text, pattern + 1); text++)
                if (strchr(*pattern == '*' ? "\n{" : "\n", *text)) /* or the text's end */
                    return false;
            return true;
        }
        if (*pattern == ' ')
            text += strspn(text, " \t\r\n");
        else if (*pattern == '#' && *text >= '0' && *text <= '9')
            text += strspn(text, "0123456789");
        else if (*pattern == '#' || *text++ != *pattern)
            return false;
    }
    return true;
}

static bool is_of_kind(const char *opening, const VxFileKind *kind)
{
    if (!strncmp(opening, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
        opening += strlen(BYTE_ORDER_MARK);
    for (int i = 0; i < VX_MAX_OPENINGS && kind->openings[i]; i++)
        if (matches(opening, kind->openings[i]))
            return true;
    return false;
}

/* Returns the count of bytes, or a negative errno. It leaves the last byte alone. */
static int read_opening(char opening[OPENING_SIZE], const char *path)
{
    FILE *file = vx_fopen(path, "r");
    const int size = file ? (int)fread(opening, 1, OPENING_SIZE - 1, file) : 0;
    const int ret = !file || ferror(file) ? -errno : size;

    if (file)
        fclose(file);
    return ret;
}

static int refuse(const char *path, const char *opening, const VxFileKind *kind, VxError *error)
{
    /* The first option of the filters is log_path, so vmafx=my_model.json names a log. */
    if (kind == &vx_log_kind &&
        (strstr(opening, "\"model_dict\"") || strstr(opening, "\"param_dict\"")))
        vx_fail(error,
                "the log would replace '%.200s', which is a model; to score with that model, "
                "write model=path=%.200s",
                path, path);
    else
        vx_fail(error,
                "the %s would replace '%.300s', which is not an earlier %s; write to another "
                "place, or move that file away",
                kind->name, path, kind->name);
    return -EEXIST;
}

int vx_check_replaceable(const char *path, const VxFileKind *kind, VxError *error)
{
    char opening[OPENING_SIZE] = "";
    VxFileStatus status;
    int size;

    if (!vx_stat(path, &status) && status.type != VX_REGULAR_FILE && status.type != VX_DISK)
        return 0;
    size = read_opening(opening, path);
    if (!size || size == -ENOENT || is_of_kind(opening, kind))
        return 0;
    if (size > 0)
        return refuse(path, opening, kind, error);
    errno = -size;
    return vx_fail_errno(error, "cannot tell whether '%s' is an earlier %s", path, kind->name);
}

int vx_remove_if_of_kind(const char *path, const VxFileKind *kind, VxError *error)
{
    VxFileStatus status;

    if (vx_stat(path, &status) || status.type != VX_REGULAR_FILE ||
        vx_check_replaceable(path, kind, error) < 0)
        return 0;
    if (vx_unlink(path) && errno != ENOENT)
        return vx_fail_errno(error, "cannot remove %s", path);
    return 0;
}
