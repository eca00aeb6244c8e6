/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The warnings, and what was aligned. Each sentence stands once, with the renditions it is about.
 */

#include <math.h>
#include <string.h>

#include "host/command/json_file.h"
#include "host/command/report/sections.h"

/* After a failure the remarks are NULL, and stay so. */
static void add(json_t **remarks, const char *text, int rendition)
{
    json_t *list = json_object_get(*remarks, text);
    const json_t *last = json_array_get(list, json_array_size(list) - 1);

    if (last && json_integer_value(last) == rendition)
        return;
    if (list ? json_array_append_new(list, json_integer(rendition))
             : json_object_set_new_nocheck(*remarks, text, json_pack("[i]", rendition))) {
        json_decref(*remarks);
        *remarks = NULL;
    }
}

static double frame_spacing(const VxLadders *all, const VxReadLog *log)
{
    const double *positions = all->has_times ? log->times : log->numbers;

    return (positions[log->nb_frames - 1] - *positions) / fmax((double)log->nb_frames - 1, 1);
}

double vx_rendition_duration(const VxLadders *all, const VxRendition *rendition)
{
    return frame_spacing(all, &rendition->log) * (double)rendition->log.nb_frames;
}

/* A log's own coverage says more, and stands beside its verdict. */
static bool is_short(const VxLadders *all, const VxRendition *rendition, double longest)
{
    const json_t *coverage = vx_rendition_logged(rendition, "coverage");

    return vx_rendition_duration(all, rendition) + frame_spacing(all, &rendition->log) <
               VX_FAIR_SHARE * longest &&
           !(json_is_number(coverage) && json_number_value(coverage) < 1);
}

static void add_warnings(json_t **warnings, const VxLadders *all, int index, double longest)
{
    const VxRendition *rendition = &all->renditions[index];
    const VxError *difference = &all->ladders[rendition->ladder].difference;
    char text[2 * sizeof(difference->text)];
    json_t *warning;
    size_t i;

    json_array_foreach (vx_rendition_logged(rendition, "warnings"), i, warning)
        add(warnings, json_string_value(warning), index);
    if (rendition->nb_unscored && rendition->metric.is_unbounded) {
        snprintf(text, sizeof(text),
                 "%.200s is infinite for %zu frame%s without any error, which the timeline and the "
                 "figures over frames leave out",
                 rendition->metric.name, rendition->nb_unscored,
                 rendition->nb_unscored == 1 ? "" : "s");
        add(warnings, text, index);
    } else if (rendition->nb_unscored) {
        snprintf(text, sizeof(text),
                 "there is no value of %.200s for %zu frame%s, which the figures here leave out",
                 rendition->metric.name, rendition->nb_unscored,
                 rendition->nb_unscored == 1 ? "" : "s");
        add(warnings, text, index);
    }
    if (is_short(all, rendition, longest)) {
        snprintf(text, sizeof(text),
                 "the log covers only %.0f%% of the longest log's duration, so their means may not "
                 "be comparable",
                 100 * vx_rendition_duration(all, rendition) / longest);
        add(warnings, text, index);
    }
    if (*difference->text) {
        snprintf(text, sizeof(text), "not all of these can be compared, because their logs %s",
                 difference->text);
        add(warnings, text, index);
    }
}

json_t *vx_collect_warnings(const VxLadders *all)
{
    json_t *warnings = json_object();
    double longest = 0;

    for (int i = 0; i < all->nb_renditions; i++)
        longest = fmax(longest, vx_rendition_duration(all, &all->renditions[i]));
    for (int i = 0; i < all->nb_renditions; i++)
        add_warnings(&warnings, all, i, longest);
    return warnings;
}

json_t *vx_collect_remarks(const VxLadders *all, const char *key)
{
    json_t *remarks = json_object(), *remark;
    size_t k;

    for (int i = 0; i < all->nb_renditions; i++)
        json_array_foreach (vx_rendition_logged(&all->renditions[i], key), k, remark)
            add(&remarks, vx_text_at(remark, "text"), i);
    return remarks;
}

static void put_remarks(const VxPage *page, json_t *remarks)
{
    json_t *about, *index;
    const char *text;
    size_t i;

    json_object_foreach (remarks, text, about) {
        const bool has_stop = *text && strchr(".?!", text[strlen(text) - 1]);

        fputs("<li>", page->file);
        json_array_foreach (about, i, index)
            vx_put_listed_name(page, &page->all->renditions[json_integer_value(index)], (int)i,
                               (int)json_array_size(about));
        vx_html(page->file, ": %s%s</li>\n", text, has_stop ? "" : ".");
    }
    fputs("</ul>\n", page->file);
}

void vx_put_warnings(const VxPage *page, json_t *warnings)
{
    if (!json_object_size(warnings))
        return;
    fputs("<section id=\"warnings\">\n<h2>Warnings</h2>\n<ul>\n", page->file);
    put_remarks(page, warnings);
    fputs("</section>\n", page->file);
}

void vx_put_alignment(const VxPage *page, json_t *adjustments, json_t *choices)
{
    if (!json_object_size(adjustments) && !json_object_size(choices))
        return;
    fputs("<section id=\"alignment\">\n<h2>Alignment</h2>\n", page->file);
    if (json_object_size(adjustments)) {
        fputs("<p>Corrected before scoring:</p>\n<ul id=\"adjustments\">\n", page->file);
        put_remarks(page, adjustments);
    }
    if (json_object_size(choices)) {
        fputs("<p>Decided by the content:</p>\n<ul id=\"choices\">\n", page->file);
        put_remarks(page, choices);
    }
    fputs("</section>\n", page->file);
}
