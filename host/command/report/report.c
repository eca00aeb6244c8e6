/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/report/report.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "host/command/report/naming.h"
#include "host/command/report/page.h"
#include "host/log/destination.h"
#include "host/util/message.h"

/* Returns whether the file is an HTML page or empty, so that overwriting it loses nothing else. */
static bool is_page(const char *path)
{
    static const char doctype[] = "<!DOCTYPE html";
    char start[sizeof(doctype) - 1];
    FILE *file = fopen(path, "rbe");
    size_t size;

    if (!file)
        return false;
    size = fread(start, 1, sizeof(start), file);
    fclose(file);
    return !strncasecmp(start, doctype, size);
}

static int protect_files(const VxReportOptions *options, const char *out, VxError *error)
{
    const char *extension = strrchr(out, '.');
    struct stat page, log;

    /* In `--out *.json` the first log is not among the inputs, but must not be overwritten either.
     */
    if (extension && !strcasecmp(extension, ".json"))
        return vx_fail(error, "the report '%s' would replace a log; end its name in .html", out);
    if (stat(out, &page))
        return 0;
    for (int i = 0; i < options->nb_logs; i++)
        if (!stat(options->logs[i].path, &log) && log.st_dev == page.st_dev &&
            log.st_ino == page.st_ino)
            return vx_fail(error, "the report '%s' would replace the log '%s'", out,
                           options->logs[i].path);
    if (!S_ISREG(page.st_mode) || (extension && !strcasecmp(extension, ".html")) || is_page(out))
        return 0;
    return vx_fail(
        error, "the report would replace '%s', which is not an HTML file; end its name in .html",
        out);
}

static int read_ladders(VxLadders *all, const VxReportOptions *options, VxError *error)
{
    int ret = 0;

    if (!(all->renditions = calloc(options->nb_logs, sizeof(*all->renditions))))
        return vx_fail_memory(error);
    for (int i = 0; i < options->nb_logs && ret >= 0; i++) {
        VxRendition *rendition = &all->renditions[all->nb_renditions++];

        rendition->source = &options->logs[i];
        ret = vx_rendition_read(rendition, i ? all->renditions : NULL, options, error);
    }
    if (ret >= 0)
        ret = vx_group_and_name(all, error);
    for (int i = 0; i < options->nb_bitrates && ret >= 0; i++)
        ret = vx_assign_bitrate(all, &options->bitrates[i], error);
    return ret < 0 ? ret : vx_ladders_analyse(all, error);
}

/* Replaces the destination's own message, which calls every file a log. */
static int check_writing(int status, const char *out, VxError *error)
{
    if (status >= 0)
        return status;
    errno = -status;
    return vx_fail_errno(error, "cannot write the report '%s'", out);
}

int vx_write_report(const VxReportOptions *options, VxError *error)
{
    const char *out = options->out ? options->out : "report.html";
    VxDestination destination = { 0 };
    VxLadders all = { 0 };
    int ret;

    if (options->nb_logs < 1)
        return vx_fail(error, "a report needs at least one log, as in: vmafx report qa/*.json");
    ret = protect_files(options, out, error);
    if (ret >= 0)
        ret = check_writing(vx_destination_init(&destination, out, error), out, error);
    if (ret >= 0)
        ret = read_ladders(&all, options, error);
    if (ret >= 0)
        ret = check_writing(vx_destination_begin(&destination, false, error), out, error);
    if (ret >= 0)
        ret = vx_write_page(destination.file, &all, options->title, error);
    if (ret >= 0)
        ret = check_writing(vx_destination_commit(&destination, error), out, error);
    vx_destination_free(&destination);
    vx_ladders_free(&all);
    return ret;
}
