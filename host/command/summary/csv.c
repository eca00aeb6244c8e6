/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The summary for spreadsheets: a row for each rendition, and one for each title with an error. */

#include "host/command/summary/formats.h"
#include "host/log/escape.h"

/* These follow VX_CSV_OPENING. The pools come last, because their columns vary. */
static const char *const plain_keys[] = { "frames",     "bitrate", "width", "height",
                                          "frame_rate", "codec",   "file" };
static const char *const sample_keys[] = { "share", "low", "high" };

static bool add_score(json_t *scores, const char *metric, const char *pool, json_t *value)
{
    VxStrings strings = { 0 };
    const char *name = vx_strings_add(&strings, "%s%s%s", metric, *pool ? "_" : "", pool);
    const bool is_added = !json_object_set(scores, name, value);

    return vx_finish_strings(&strings) && is_added;
}

/* Takes an object of metrics. Each holds an object of named figures, or else one number. */
static bool add_metrics(json_t *scores, json_t *metrics, const char *name_of_number)
{
    const char *metric, *name;
    json_t *figures, *value;
    bool is_good = true;

    json_object_foreach (metrics, metric, figures) {
        json_object_foreach (figures, name, value)
            is_good &= add_score(scores, metric, name, value);
        if (name_of_number)
            is_good &= add_score(scores, metric, name_of_number, figures);
    }
    return is_good;
}

/* Adds a rendition's figures under their columns' names, such as vmaf_mean. */
static bool add_scores(json_t *scores, const json_t *rendition)
{
    const json_t *comparison = json_object_get(rendition, "comparison");

    return add_metrics(scores, json_object_get(rendition, "pooled_metrics"), NULL) &&
           add_metrics(scores, json_object_get(rendition, "aggregate_metrics"), "") &&
           add_metrics(scores, json_object_get(comparison, "metrics"), NULL) &&
           add_metrics(scores, json_object_get(comparison, "bd_rates"), "bd_rate");
}

static void put_cell(FILE *file, const json_t *value)
{
    fputc(',', file);
    if (json_is_number(value))
        fprintf(file, "%.*g", VX_SUMMARY_DIGITS, json_number_value(value));
    else if (json_is_string(value))
        vx_put_csv_text(file, json_string_value(value));
}

/* Writes the key of each of the list's entries that has not passed, with | between them. */
static bool put_list(FILE *file, const json_t *list, const char *key)
{
    VxStrings strings = { 0 };
    const char *text = NULL;

    for (size_t i = 0; i < json_array_size(list); i++)
        if (!json_is_true(json_object_get(json_array_get(list, i), "passed")))
            vx_append_item(&strings, &text, vx_text_at(json_array_get(list, i), key));
    fputc(',', file);
    vx_put_csv_text(file, text ? text : "");
    return vx_finish_strings(&strings);
}

static const char *find_verdict(const json_t *rendition)
{
    if (!rendition)
        return "error";
    if (!json_array_size(json_object_get(rendition, "gates")))
        return "no gates";
    return json_is_true(json_object_get(rendition, "passed")) ? "passed" : "failed";
}

/* Without a rendition, the row is that of the title's error. */
static bool put_row(FILE *file, const json_t *title, const json_t *rendition, json_t *columns)
{
    json_t *scores = json_object(), *unused;
    bool is_good = add_scores(scores, rendition);
    const char *column;

    vx_put_csv_text(file, vx_text_at(rendition, "rendition"));
    put_cell(file, json_object_get(title, "name"));
    fprintf(file, ",%s", find_verdict(rendition));
    put_cell(file, json_object_get(rendition, "coverage"));
    for (int i = 0; i < VX_COUNT(plain_keys); i++)
        put_cell(file, json_object_get(rendition, plain_keys[i]));
    for (int i = 0; i < VX_COUNT(sample_keys); i++)
        put_cell(file, json_object_get(json_object_get(rendition, "sample"), sample_keys[i]));
    is_good &= put_list(file, json_object_get(rendition, "gates"), "fail_if");
    is_good &= put_list(file, json_object_get(rendition, "warnings"), "code");
    put_cell(file, rendition ? NULL : json_object_get(title, "error"));
    json_object_foreach (columns, column, unused)
        put_cell(file, json_object_get(scores, column));
    fputc('\n', file);
    json_decref(scores);
    return is_good;
}

static void put_heading(FILE *file, json_t *columns)
{
    const char *column;
    json_t *unused;

    fputs(VX_CSV_OPENING, file);
    for (int i = 0; i < VX_COUNT(plain_keys); i++)
        fprintf(file, "%s,", plain_keys[i]);
    for (int i = 0; i < VX_COUNT(sample_keys); i++)
        fprintf(file, "sample_%s,", sample_keys[i]);
    fputs("failed_gates,warnings,error", file);
    json_object_foreach (columns, column, unused) {
        fputc(',', file);
        vx_put_csv_text(file, column);
    }
    fputc('\n', file);
}

bool vx_print_csv_summary(FILE *file, const void *titles)
{
    json_t *columns = json_object(), *title, *rendition;
    bool is_good = true;
    size_t i, k;

    json_array_foreach (titles, i, title)
        json_array_foreach (json_object_get(title, "renditions"), k, rendition)
            is_good &= add_scores(columns, rendition);
    put_heading(file, columns);
    json_array_foreach (titles, i, title) {
        json_array_foreach (json_object_get(title, "renditions"), k, rendition)
            is_good &= put_row(file, title, rendition, columns);
        if (vx_title_error(title))
            is_good &= put_row(file, title, NULL, columns);
    }
    json_decref(columns);
    if (!is_good)
        errno = ENOMEM;
    return is_good;
}
