/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/package/package.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "host/command/package/reader.h"
#include "host/system/file.h"

typedef enum Kind { NO_PACKAGE, HLS, DASH } Kind;

static Kind kind_by_content(const char *path)
{
    char head[4096] = "";
    const char *start;
    VxFileStatus status;
    FILE *file;

    /* Reading a pipe would take its data, or never end. */
    if (vx_stat(path, &status) || status.type != VX_REGULAR_FILE || !(file = vx_fopen(path, "r")))
        return NO_PACKAGE;
    head[fread(head, 1, sizeof(head) - 1, file)] = 0;
    fclose(file);
    start = vx_skip_blank_start(head);
    if (!strncmp(start, "#EXTM3U", strlen("#EXTM3U")))
        return HLS;
    return *start == '<' && strstr(start, "<MPD") ? DASH : NO_PACKAGE;
}

static Kind kind_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    const Kind kind = kind_by_content(path);

    if (kind != NO_PACKAGE || !dot)
        return kind;
    if (!strcasecmp(dot, ".m3u8"))
        return HLS;
    return !strcasecmp(dot, ".mpd") ? DASH : NO_PACKAGE;
}

bool vx_is_package(const char *path)
{
    return kind_of(path) != NO_PACKAGE;
}

int vx_package_read(VxPackage *package, const char *path, VxStrings *strings, VxError *error)
{
    VxPackageReader reader = { .package = package, .strings = strings };
    int ret;

    *package = (VxPackage){ 0 };
    if (vx_is_remote(path))
        ret = vx_fail(error, "only local files are read; download the whole package first");
    else if (kind_of(path) == HLS)
        ret = vx_read_hls(&reader, path, error);
    else
        ret = vx_read_dash(&reader, path, error);
    if (strings->failed)
        return vx_fail_memory(error);
    return vx_error_context(ret, error, "%s", path);
}

void vx_package_free(VxPackage *package)
{
    for (int i = 0; i < package->nb_variants; i++)
        free(package->variants[i].segments);
    package->nb_variants = 0;
}
