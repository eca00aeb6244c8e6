/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/summary/summary.h"

#include <string.h>
#include <strings.h>

#include "host/command/console.h"
#include "host/command/json_file.h"
#include "host/command/report/utf8.h"
#include "host/command/summary/formats.h"
#include "host/log/destination.h"
#include "host/system/file.h"

static const VxFileKind summary_kind = {
    "summary",
    { " { \"" VX_SUMMARY_KEY "\" :", VX_CSV_OPENING, VX_MARKDOWN_OPENING, VX_JUNIT_OPENING },
};

static const VxFileKind index_kind = { "index page",
                                       { "<!DOCTYPE html> <!-- " VX_INDEX_MARK " -->" } };

typedef bool Printer(FILE *file, const void *titles);

typedef struct Format {
    const char *extension;
    Printer *print;
} Format;

static const Format *find_format(const char *path)
{
    static const Format formats[] = {
        { ".json", vx_print_json_summary },
        { ".csv", vx_print_csv_summary },
        { ".md", vx_print_markdown_summary },
        { ".xml", vx_print_junit_summary },
    };
    const char *extension = strrchr(path, '.');

    for (int i = 0; extension && i < VX_COUNT(formats); i++)
        if (!strcasecmp(extension, formats[i].extension))
            return &formats[i];
    return NULL;
}

int vx_summary_add_path(VxStrings *paths, const char *path, VxError *error)
{
    if (!find_format(path))
        return vx_fail(error,
                       "the name '%.300s' does not tell the format; end it in .json, .csv, .md, or "
                       ".xml for JUnit",
                       path);
    vx_strings_add(paths, "%s", path);
    return vx_strings_check(paths, error);
}

static int prepare(const char *path, const VxFileKind *kind, VxError *error)
{
    const int ret = vx_make_folders(path, error);

    return ret < 0 ? ret : vx_destination_check(path, kind, error);
}

int vx_summary_prepare(const VxSummary *summary, VxError *error)
{
    int ret = summary->index ? prepare(summary->index, &index_kind, error) : 0;

    for (int i = 0; i < summary->paths->count && ret >= 0; i++)
        ret = prepare(summary->paths->items[i], &summary_kind, error);
    return ret;
}

int vx_summary_add_title(VxSummary *summary, const char *name, const char *report, json_t **title,
                         VxError *error)
{
    if (!summary->titles)
        summary->titles = json_array();
    *title = json_pack("{s:o, s:o, s:n, s:[]}", "name", vx_json_text(name), "report",
                       vx_json_text(report), "error", "renditions");
    return json_array_append_new(summary->titles, *title) ? vx_fail_memory(error) : 0;
}

/* Without memory for the text, the title must still not pass. */
void vx_summary_fail_title(json_t *title, const VxError *reason)
{
    json_t *text = vx_json_text(reason->text);

    json_object_set_new(title, "error", text ? text : json_true());
    json_object_set(title, "report", json_null());
}

/* A run's error is that of the titles that it has not reached, or else that of its last title. */
static void fail_unfinished(json_t *titles, const VxError *reason)
{
    bool has_error = false;
    json_t *title = NULL;

    for (size_t i = 0; i < json_array_size(titles); i++) {
        title = json_array_get(titles, i);
        if (!vx_title_error(title) && !json_array_size(json_object_get(title, "renditions")))
            vx_summary_fail_title(title, reason);
        has_error |= vx_title_error(title) != NULL;
    }
    if (title && !has_error)
        vx_summary_fail_title(title, reason);
}

/* Returns the run's status, which becomes an error if a good run's file cannot be written. */
static int save(const VxSummary *summary, const char *path, const VxFileKind *kind, Printer *print,
                int status, VxError *error)
{
    VxError fault;
    const int ret = vx_save_file(path, kind, print, summary->titles, status < 0 ? &fault : error);

    if (ret >= 0 && kind == &index_kind)
        vx_say("the index of all titles is %s", path);
    if (ret < 0 && status < 0)
        vx_say("%s", fault.text);
    return ret < 0 && status >= 0 ? ret : status;
}

int vx_summary_write(VxSummary *summary, int status, VxError *error)
{
    const VxStrings *paths = summary->paths;
    json_t *title;

    if (status < 0 && !json_array_size(summary->titles) &&
        vx_summary_add_title(summary, NULL, NULL, &title, &(VxError){ 0 }) < 0)
        return status;
    if (status < 0)
        fail_unfinished(summary->titles, error);
    /* One file that cannot be written must not cost the others. */
    for (int i = 0; i < paths->count; i++)
        status = save(summary, paths->items[i], &summary_kind, find_format(paths->items[i])->print,
                      status, error);
    if (summary->index)
        status = save(summary, summary->index, &index_kind, vx_print_index, status, error);
    return status;
}

void vx_summary_free(VxSummary *summary)
{
    json_decref(summary->titles);
}

bool vx_is_summary(const char *path)
{
    VxFileStatus status;
    VxError error;

    return !vx_stat(path, &status) && status.type == VX_REGULAR_FILE && status.size &&
           vx_check_replaceable(path, &summary_kind, &error) >= 0;
}
