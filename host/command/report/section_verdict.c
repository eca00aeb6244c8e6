/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The top of the page: the verdict, the gates and the main findings. */

#include <math.h>
#include <string.h>

#include "host/command/json_file.h"
#include "host/command/report/sections.h"
#include "host/command/summary/formats.h"
#include "host/results/strict.h"
#include "host/util/number.h"

static const char *reference_of(const VxRendition *rendition)
{
    return vx_text_at(vx_rendition_logged(rendition, "reference"), "file");
}

static const char *model_of(const VxRendition *rendition)
{
    return vx_text_at(vx_logged_model(&rendition->log.info, rendition->metric.name), "source");
}

/* Returns the text that all renditions have, apart from those that have none, or else "". */
static const char *find_common(const VxLadders *all, const char *(*text_of)(const VxRendition *))
{
    const char *common = "";

    for (int i = 0; i < all->nb_renditions; i++) {
        const char *text = text_of(&all->renditions[i]);

        if (*text && *common && strcmp(text, common) != 0)
            return "";
        common = *text ? text : common;
    }
    return common;
}

const char *vx_page_title(const VxPage *page)
{
    return page->title ? page->title : find_common(page->all, reference_of);
}

static void put_subject(const VxPage *page)
{
    const VxLadders *all = page->all;
    const VxRendition *longest = all->renditions;
    const char *title = vx_page_title(page), *model = find_common(all, model_of);
    VxNumberText time;

    for (int i = 0; i < all->nb_renditions; i++)
        if (all->renditions[i].log.nb_frames > longest->log.nb_frames)
            longest = &all->renditions[i];
    fputs("<p class=\"subject\">", page->file);
    if (*title)
        vx_html(page->file, "<strong><bdi>%s</bdi></strong> · ", title);
    vx_html_count(page->file, all->nb_renditions, "rendition");
    if (all->nb_ladders > 1)
        vx_html(page->file, " in %d ladders", all->nb_ladders);
    fputs(" · ", page->file);
    vx_html_count(page->file, (double)longest->log.nb_frames, "frame");
    if (all->has_times && longest->log.nb_frames > 1)
        vx_html(page->file, " · %s", vx_format_time(&time, vx_rendition_duration(all, longest)));
    vx_html(page->file, " · <bdi>%s</bdi></p>\n",
            *model ? vx_file_name(model) : all->renditions->metric.name);
}

static void put_strictness(FILE *file, const VxRendition *rendition)
{
    const json_t *codes = vx_rendition_logged(rendition, "warning_codes");
    const json_t *allowed = vx_rendition_logged(rendition, "warnings_allowed");
    char refused[400] = "";

    for (size_t i = 0; i < json_array_size(vx_rendition_logged(rendition, "warnings")); i++) {
        const char *code = json_string_value(json_array_get(codes, i));

        if (!json_is_true(json_array_get(allowed, i)))
            vx_list_append(refused, sizeof(refused), code ? code : VX_CODE_UNKNOWN);
    }
    if (*refused)
        vx_html(file, "these warnings are not allowed: <strong>%s</strong>.", refused);
    else
        fputs("no warning counts against it.", file);
}

static void put_value(FILE *file, const json_t *gate)
{
    const double value = vx_number_at(gate, "value"), limit = vx_number_at(gate, "limit");
    const char *side = value < limit ? "below" : "above";
    VxNumberText time;

    if (!json_is_number(json_object_get(gate, "value"))) {
        vx_html(file, "the value is <strong>not a number</strong>, and the limit is %.*g.",
                VX_SUMMARY_DIGITS, limit);
        return;
    }
    vx_html(file, "the value is <strong>%.*g</strong>, %s the limit of %.*g", VX_SUMMARY_DIGITS,
            value, value == limit ? "at" : side, VX_SUMMARY_DIGITS, limit);
    if (json_is_number(json_object_get(gate, "window_start")))
        vx_html(file, ", in the window from %s",
                vx_format_time(&time, vx_number_at(gate, "window_start")));
    fputc('.', file);
}

static void put_gate(const VxPage *page, const VxRendition *rendition, const json_t *gate,
                     const char *outcome)
{
    fputs("<li><strong>", page->file);
    vx_put_name(page, rendition);
    vx_html(page->file, "</strong> %s the gate <code>%s</code>: ", outcome,
            vx_text_at(gate, "fail_if"));
    if (!strcmp(vx_text_at(gate, "fail_if"), VX_STRICT_GATE))
        put_strictness(page->file, rendition);
    else
        put_value(page->file, gate);
    fputs("</li>\n", page->file);
}

static void put_gates(const VxPage *page, bool have_passed)
{
    const char *outcome = have_passed ? "passed" : "failed";
    json_t *gate;
    size_t k;

    vx_html(page->file, "<ul id=\"%s-gates\">\n", outcome);
    for (int i = 0; i < page->all->nb_renditions; i++)
        json_array_foreach (vx_rendition_logged(&page->all->renditions[i], "gates"), k, gate)
            if (json_is_true(json_object_get(gate, "passed")) == have_passed)
                put_gate(page, &page->all->renditions[i], gate, outcome);
    fputs("</ul>\n", page->file);
}

static void put_sample(const VxPage *page, const VxRendition *rendition)
{
    const json_t *sample = vx_rendition_logged(rendition, "sample");

    if (!json_is_object(sample))
        return;
    fputs("<li>", page->file);
    vx_put_name(page, rendition);
    vx_html(page->file,
            " is a sample of %.1f%% of the frames. With 95%% confidence, its first model's mean "
            "over the title is <strong>%.2f to %.2f</strong>. Other frames may be worse than any "
            "shown here.</li>\n",
            100 * vx_number_at(sample, "share"), vx_number_at(sample, "low"),
            vx_number_at(sample, "high"));
}

static void put_ladder_findings(const VxPage *page)
{
    const VxLadders *all = page->all;

    for (int i = 1; i < all->nb_ladders; i++) {
        fputs("<li>", page->file);
        vx_put_bd_rate(page, &all->ladders[i]);
        fputs("</li>\n", page->file);
    }
    for (int i = 0; i < all->nb_renditions; i++) {
        if (!all->renditions[i].alternative)
            continue;
        fputs("<li>", page->file);
        vx_put_waste(page, &all->renditions[i]);
        fputs("</li>\n", page->file);
    }
}

static void put_worst_frame(const VxPage *page)
{
    const VxRendition *const first = page->all->renditions, *worst = NULL;

    for (const VxRendition *rung = first; rung < first + page->all->nb_renditions; rung++)
        if (rung->nb_moments &&
            (!worst || vx_rendition_quality(rung, rung->worst - worst->worst) < 0))
            worst = rung;
    if (!worst)
        return;
    vx_html(page->file, "<li>The worst frame %sscores <strong>%.*f</strong>, in ",
            vx_rendition_logged(worst, "sample") ? "of the sample " : "", vx_brief_decimals(page),
            worst->worst);
    vx_put_name(page, worst);
    vx_html(page->file, " at <a class=\"plain\" href=\"#moment-%d-0\">", (int)(worst - first));
    vx_put_place(page, worst, worst->moments->frame);
    fputs("</a>.</li>\n", page->file);
}

static bool is_adjusted(const VxRendition *rendition)
{
    return json_array_size(vx_rendition_logged(rendition, "adjustments"));
}

static bool is_ungated(const VxRendition *rendition)
{
    return !json_array_size(vx_rendition_logged(rendition, "gates"));
}

static void put_findings(const VxPage *page, const VxTally *tally, size_t nb_warnings)
{
    FILE *file = page->file;

    fputs("<ul id=\"findings\">\n", file);
    if (nb_warnings) {
        fputs("<li><a href=\"#warnings\">", file);
        vx_html_count(file, (double)nb_warnings, "warning");
        fputs("</a>: the scores may be misleading.</li>\n", file);
    }
    if (vx_count_renditions_that(page->all, is_adjusted)) {
        fputs("<li>The reference was <a href=\"#alignment\">aligned</a> with ", file);
        vx_put_names_that(page, is_adjusted);
        fputs(" before scoring.</li>\n", file);
    }
    for (int i = 0; i < page->all->nb_renditions; i++)
        put_sample(page, &page->all->renditions[i]);
    put_ladder_findings(page);
    put_worst_frame(page);
    if (!tally->nb_gates) {
        fputs("<li>Nothing was checked against a limit. To get a verdict, score with a gate such "
              "as <code>mean(vmaf)&lt;93</code>.</li>\n",
              file);
    } else if (vx_count_renditions_that(page->all, is_ungated)) {
        fputs("<li>No gate applies to ", file);
        vx_put_names_that(page, is_ungated);
        fputs(".</li>\n", file);
    }
    fputs("</ul>\n", file);
}

void vx_put_verdict(const VxPage *page, const VxTally *tally, size_t nb_warnings)
{
    VxVerdictText headline;

    vx_html(page->file, "<section id=\"verdict\" class=\"%s\">\n<h1>%s</h1>\n",
            vx_tally_tone(tally), vx_tally_headline(&headline, tally));
    put_subject(page);
    if (tally->nb_failed)
        put_gates(page, false);
    put_findings(page, tally, nb_warnings);
    if (tally->nb_gates > tally->nb_failed) {
        fputs("<details><summary>", page->file);
        vx_html_count(page->file, (double)(tally->nb_gates - tally->nb_failed), "gate");
        fputs(" passed</summary>\n", page->file);
        put_gates(page, true);
        fputs("</details>\n", page->file);
    }
    fputs("</section>\n", page->file);
}
