/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The end of the page: every metric's mean, and what else the logs hold. */

#include <math.h>
#include <string.h>

#include "host/command/json_file.h"
#include "host/command/report/sections.h"
#include "host/system/path.h"

#define MEAN_DECIMALS 6

typedef struct Cell {
    char text[VX_PATH_SIZE]; /* empty if the log does not tell */
} Cell;

/* A row of the table of facts. `key` is a member of the log's object "vmafx". */
typedef struct Fact {
    const char *heading;
    void (*describe)(Cell *cell, const VxRendition *rendition, const json_t *member);
    const char *key;
} Fact;

#define SET(cell, ...) snprintf((cell)->text, sizeof((cell)->text), __VA_ARGS__)

static void describe_path(Cell *cell, const VxRendition *rendition, const json_t *unused)
{
    (void)unused;
    SET(cell, "%s", rendition->source->path);
}

static void describe_text(Cell *cell, const VxRendition *unused, const json_t *text)
{
    (void)unused;
    SET(cell, "%s", json_is_string(text) ? json_string_value(text) : "");
}

static void describe_version(Cell *cell, const VxRendition *rendition, const json_t *unused)
{
    (void)unused;
    describe_text(cell, rendition, rendition->log.info.version);
}

static void describe_file(Cell *cell, const VxRendition *rendition, const json_t *input)
{
    describe_text(cell, rendition, json_object_get(input, "file"));
}

static void describe_format(Cell *cell, const VxRendition *unused, const json_t *input)
{
    const char *codec = vx_text_at(input, "codec"), *pix_fmt = vx_text_at(input, "pix_fmt");

    (void)unused;
    if (vx_number_at(input, "width"))
        SET(cell, "%s%s%g×%g%s%s", codec, *codec ? " " : "", vx_number_at(input, "width"),
            vx_number_at(input, "height"), *pix_fmt ? " " : "", pix_fmt);
}

static void describe_rate(Cell *cell, const VxRendition *unused, const json_t *input)
{
    (void)unused;
    if (vx_number_at(input, "frame_rate"))
        SET(cell, "%.5g fps", vx_number_at(input, "frame_rate"));
}

static void describe_colour(Cell *cell, const VxRendition *unused, const json_t *input)
{
    static const char *const keys[] = { "range", "matrix", "transfer", "primaries" };
    char tag[64];

    (void)unused;
    for (int i = 0; i < VX_COUNT(keys); i++) {
        const char *name = vx_text_at(input, keys[i]);

        snprintf(tag, sizeof(tag), "%s %s", keys[i], name);
        if (*name && strcmp(name, "unknown") != 0)
            vx_list_append(cell->text, sizeof(cell->text), tag);
    }
}

static void describe_subsampling(Cell *cell, const VxRendition *unused, const json_t *step)
{
    (void)unused;
    if (json_number_value(step) > 1)
        SET(cell, "1 frame in %g", json_number_value(step));
}

static void describe_metric(Cell *cell, const VxRendition *rendition, const json_t *unused)
{
    (void)unused;
    SET(cell, "%s", rendition->metric.name);
}

static void describe_model(Cell *cell, const VxRendition *rendition, const json_t *unused)
{
    (void)unused;
    SET(cell, "%s",
        vx_text_at(vx_logged_model(&rendition->log.info, rendition->metric.name), "source"));
}

static void describe_count(Cell *cell, const VxRendition *rendition, const json_t *unused)
{
    (void)unused;
    SET(cell, "%zu", rendition->log.nb_frames);
}

static const Fact facts[] = {
    { "Log", describe_path, "" },
    { "Written by", describe_version, "" },
    { "Encode", describe_file, "distorted" },
    { "Encode format", describe_format, "distorted" },
    { "Encode rate", describe_rate, "distorted" },
    { "Encode colour", describe_colour, "distorted" },
    { "Reference", describe_file, "reference" },
    { "Reference format", describe_format, "reference" },
    { "Reference rate", describe_rate, "reference" },
    { "Reference colour", describe_colour, "reference" },
    { "Scored at", describe_format, "score_size" },
    { "Subsampling", describe_subsampling, "n_subsample" },
    { "Metric", describe_metric, "" },
    { "Model", describe_model, "" },
    { "Scaler", describe_text, "scale" },
    { "Backend", describe_text, "backend" },
    { "Frames", describe_count, "" },
};

static const char *describe(Cell *cell, const Fact *fact, const VxRendition *rendition)
{
    *cell->text = 0;
    fact->describe(cell, rendition, vx_rendition_logged(rendition, fact->key));
    return cell->text;
}

static void put_fact(const VxPage *page, const Fact *fact)
{
    const VxLadders *all = page->all;
    bool is_known = false;
    Cell cell;

    for (int i = 0; i < all->nb_renditions && !is_known; i++)
        is_known = *describe(&cell, fact, &all->renditions[i]);
    if (!is_known)
        return;
    vx_html(page->file, "<tr><th scope=\"row\">%s</th>", fact->heading);
    for (int i = 0; i < all->nb_renditions; i++)
        vx_html(page->file, "<td><bdi>%s</bdi></td>",
                *describe(&cell, fact, vx_listed_rung(all, i)) ? cell.text : VX_NO_VALUE);
    fputs("</tr>\n", page->file);
}

/* The frames' values are rounded, so their mean may differ from the log's in the last digit. */
static double find_mean(const VxRendition *rung, const char *name)
{
    const json_t *logged = json_object_get(json_object_get(rung->log.info.pools, name), "mean");
    const int metric = vx_log_find_metric(&rung->log.info, name);

    if (metric < 0)
        return NAN;
    return json_is_number(logged) ? json_number_value(logged) : rung->spreads[metric].mean;
}

static void put_means(const VxPage *page, const char *name)
{
    vx_html(page->file, "<tr><th scope=\"row\"><bdi>%s</bdi></th>", name);
    for (int i = 0; i < page->all->nb_renditions; i++) {
        fputs("<td>", page->file);
        vx_put_score(page, find_mean(vx_listed_rung(page->all, i), name), MEAN_DECIMALS);
        fputs("</td>", page->file);
    }
    fputs("</tr>\n", page->file);
}

/* Models come last in a log, so the rows go backwards. Returns false without memory. */
static bool put_all_means(const VxPage *page)
{
    json_t *seen = json_object();
    bool is_good = true;

    for (int i = 0; i < page->all->nb_renditions; i++) {
        const VxStrings *names = &vx_listed_rung(page->all, i)->log.info.metrics;

        for (int k = names->count - 1; k >= 0; k--) {
            if (json_object_get(seen, names->items[k]) ||
                json_object_size(seen) == VX_MAX_LOGGED_METRICS)
                continue;
            is_good &= !json_object_set_nocheck(seen, names->items[k], json_true());
            put_means(page, names->items[k]);
        }
    }
    json_decref(seen);
    return is_good;
}

static void begin_table(const VxPage *page, const char *summary)
{
    vx_html(page->file,
            "<details><summary>%s</summary>\n<div class=\"scrolls\"><table>\n<thead><tr><th></th>",
            summary);
    for (int i = 0; i < page->all->nb_renditions; i++) {
        fputs("<th>", page->file);
        vx_put_name(page, vx_listed_rung(page->all, i));
        fputs("</th>", page->file);
    }
    fputs("</tr></thead>\n<tbody>\n", page->file);
}

bool vx_put_details(const VxPage *page)
{
    static const char table_end[] = "</tbody>\n</table></div></details>\n";
    bool is_good;

    fputs("<section id=\"details\">\n<h2>Details</h2>\n", page->file);
    begin_table(page, "The mean of every metric");
    is_good = put_all_means(page);
    fputs(table_end, page->file);
    begin_table(page, "What was scored, and how");
    for (int i = 0; i < VX_COUNT(facts); i++)
        put_fact(page, &facts[i]);
    fputs(table_end, page->file);
    fputs("</section>\n", page->file);
    return is_good;
}
