/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/compare/matches.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "host/command/logs/stream.h"
#include "host/system/file.h"

#define EXTENSION ".json"
#define MAX_DEPTH 16 /* of folders, which also ends a loop of links */

typedef struct Search {
    VxMatches *matches;
    const char *const *runs;
    VxFileStatus roots[VX_NB_RUNS]; /* zeroed for a baseline that does not exist */
    VxError *error;
} Search;

static bool has_extension(const char *name)
{
    const size_t length = strlen(name), extension = strlen(EXTENSION);

    return length > extension && !strcasecmp(name + length - extension, EXTENSION);
}

static const char *join(const Search *search, const char *folder, const char *name)
{
    const bool needs_slash = *name && *vx_file_name(folder);

    return vx_strings_add(&search->matches->strings, "%s%s%s", folder, needs_slash ? "/" : "",
                          name);
}

static int add_match(const Search *search, VxMatch match, const char *file)
{
    VxMatches *matches = search->matches;
    const int length = (int)(strlen(file) - (has_extension(file) ? strlen(EXTENSION) : 0));
    VxMatch *items = realloc(matches->items, (matches->count + 1) * sizeof(*items));

    if (!items)
        return vx_fail_memory(search->error);
    match.name = vx_strings_add(&matches->strings, "%.*s", length, file);
    matches->items = items;
    items[matches->count++] = match;
    return 0;
}

/* A damaged file counts, so that it is an error later, and does not drop out of the test. */
static bool may_be_log(const char *path)
{
    VxLogStream stream;
    VxLogInfo info;
    VxError error;
    int ret;

    vx_log_stream_open(&stream, &info, path, &error);
    vx_log_stream_next(&stream);
    ret = vx_log_stream_close(&stream);
    vx_log_info_free(&info);
    return ret != VX_NOT_A_LOG;
}

/* One run may lie inside the other's folder. */
static bool is_root(const Search *search, const VxFileStatus *status)
{
    for (int run = 0; run < VX_NB_RUNS; run++)
        if (vx_is_same_file(status, &search->roots[run]))
            return true;
    return false;
}

/* Adds the names that are not hidden. A run may lack the folder. */
static int list_folder(const Search *search, const char *path, bool is_top, VxStrings *names)
{
    const char *entry;
    VxFileStatus status;
    VxFolder *folder;

    if (!is_top && !vx_stat(path, &status) && is_root(search, &status))
        return 0;
    if (!(folder = vx_folder_open(path)))
        return errno == ENOENT || errno == ENOTDIR
                   ? 0
                   : vx_fail_errno(search->error, "cannot read the folder %s", path);
    while ((entry = vx_folder_next(folder)))
        if (*entry != '.')
            vx_strings_add(names, "%s", entry);
    vx_folder_close(folder);
    return vx_strings_check(names, search->error);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Adds the name to the matches if it is a log in either run, or else perhaps to the subfolders. */
static int look_at(const Search *search, const char *folder, const char *name,
                   VxStrings *subfolders)
{
    VxMatch match = { .folder = folder };
    bool is_folder = false, is_log = false;

    for (int run = 0; run < VX_NB_RUNS; run++) {
        const char *path = join(search, join(search, search->runs[run], folder), name);
        VxFileStatus status;

        match.paths[run] = path;
        if (vx_stat(path, &status)) {
            if (errno == ENOENT || errno == ENOTDIR)
                continue;
            return vx_fail_errno(search->error, "cannot read %s", path);
        }
        is_folder |= status.type == VX_FOLDER;
        match.exists[run] = status.type == VX_REGULAR_FILE && has_extension(name);
        is_log = is_log || (match.exists[run] && may_be_log(path));
    }
    if (is_folder)
        vx_strings_add(subfolders, "%s", name);
    return is_log ? add_match(search, match, name) : 0;
}

static int search_folder(const Search *search, const char *folder, int depth)
{
    VxStrings names = { 0 }, subfolders = { 0 };
    int ret = 0;

    if (depth > MAX_DEPTH)
        return vx_fail(search->error,
                       "the folder %s lies more than %d deep; check for a loop of links", folder,
                       MAX_DEPTH);
    for (int run = 0; run < VX_NB_RUNS && ret >= 0; run++)
        ret = list_folder(search, join(search, search->runs[run], folder), !depth, &names);
    if (names.count)
        qsort(names.items, names.count, sizeof(*names.items), compare_names);
    for (int i = 0; i < names.count && ret >= 0; i++)
        if (!i || strcmp(names.items[i], names.items[i - 1]) != 0)
            ret = look_at(search, folder, names.items[i], &subfolders);
    for (int i = 0; i < subfolders.count && ret >= 0; i++)
        ret = search_folder(search, join(search, folder, subfolders.items[i]), depth + 1);
    if (ret >= 0)
        ret = vx_strings_check(&subfolders, search->error);
    vx_strings_free(&names);
    vx_strings_free(&subfolders);
    return ret;
}

static bool has_logs(const VxMatches *matches, int run)
{
    for (int i = 0; i < matches->count; i++)
        if (matches->items[i].exists[run])
            return true;
    return false;
}

int vx_matches_find(VxMatches *matches, const char *const runs[VX_NB_RUNS], bool may_be_new,
                    VxError *error)
{
    Search search = { .matches = matches, .runs = runs, .error = error };
    const VxFileStatus *roots = search.roots;
    VxMatch logs = { .folder = "", .paths = { runs[VX_BASELINE], runs[VX_NEW] } };
    const int needed = may_be_new ? VX_NEW : VX_BASELINE;
    int ret;

    *matches = (VxMatches){ 0 };
    for (int run = 0; run < VX_NB_RUNS; run++) {
        logs.exists[run] = !vx_stat(runs[run], &search.roots[run]);
        if (!logs.exists[run] && run == VX_BASELINE && errno == ENOENT && !may_be_new)
            return vx_fail(error,
                           "the baseline %s does not exist; to make it from %s, add --update",
                           runs[VX_BASELINE], runs[VX_NEW]);
        if (!logs.exists[run] && (run == VX_NEW || errno != ENOENT))
            return vx_fail_errno(error, "cannot read %s", runs[run]);
    }
    if (logs.exists[VX_BASELINE] &&
        (roots[VX_BASELINE].type == VX_FOLDER) != (roots[VX_NEW].type == VX_FOLDER))
        return vx_fail(error, "only one of %s and %s is a folder; name two logs, or two folders",
                       runs[VX_BASELINE], runs[VX_NEW]);
    if (roots[VX_NEW].type == VX_FOLDER)
        ret = search_folder(&search, "", 0);
    else
        ret = add_match(&search, logs, vx_file_name(runs[VX_NEW]));
    if (ret >= 0 && !has_logs(matches, needed))
        return vx_fail(error, "%s holds no JSON log", runs[needed]);
    return ret < 0 ? ret : vx_strings_check(&matches->strings, error);
}

void vx_matches_free(VxMatches *matches)
{
    free(matches->items);
    vx_strings_free(&matches->strings);
}
