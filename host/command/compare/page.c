/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/compare/page.h"

#include <stdlib.h>

#include "host/command/compare/chart.h"
#include "host/command/compare/describe.h"
#include "host/command/html.h"
#include "host/command/logs/basis.h"
#include "host/command/summary/formats.h"
#include "host/command/temporary.h"
#include "host/system/file.h"

#define MARK "vmafx comparison"

const VxFileKind vx_comparison_kind = { "comparison", { "<!DOCTYPE html> <!-- " MARK " -->" } };

static int close_drawing(VxTextStream *drawing, char **text, VxError *error)
{
    return (*text = vx_text_stream_close(drawing)) ? 0 : vx_fail_text_stream(error);
}

int vx_draw_outcome(VxOutcome *outcome, const VxLimits *limits, VxError *error)
{
    const VxDifference *difference = &outcome->difference;
    int featured[VX_MOST_FEATURED], count;
    VxTextStream drawing;

    if (outcome->kind == VX_ADDED || outcome->kind >= VX_MISSING)
        return 0;
    count = vx_list_featured(featured, difference, limits);
    vx_text_stream_open(&drawing);
    for (int i = 0; drawing.file && i < count; i++)
        vx_put_trace_charts(drawing.file, difference->changes[featured[i]].trace,
                            difference->logs[VX_BASELINE].info.metrics.items[featured[i]]);
    return close_drawing(&drawing, &outcome->charts, error);
}

/* Without a BD-rate, the rungs may not belong on one curve. */
int vx_draw_ladder(VxComparedLadder *ladder, VxError *error)
{
    const VxLogInfo *first = vx_ladder_first_log(ladder);
    VxCurve curves[VX_NB_RUNS];
    VxShownMetric metric;
    VxCurvePoint *points;
    VxTextStream drawing;

    if (!first)
        return 0;
    metric = vx_describe_metric(first, first->metrics.items[vx_leading_metric(first)]);
    if (!json_object_get(ladder->bd_rates, metric.name))
        return 0;
    if (!(points = calloc(ladder->count, VX_NB_RUNS * sizeof(*points))))
        return vx_fail_memory(error);
    for (int run = 0; run < VX_NB_RUNS; run++) {
        curves[run].points = points + run * ladder->count;
        vx_ladder_curve(&curves[run], ladder, run, metric);
    }
    if (vx_text_stream_open(&drawing))
        vx_put_ladder_chart(drawing.file, curves, metric.name, metric.lower_is_better ? -1 : 1,
                            vx_log_cost(first).is_still);
    free(points);
    return close_drawing(&drawing, &ladder->chart, error);
}

static void put_badge(FILE *file, VxOutcomeKind kind)
{
    const char *tone = kind == VX_ADDED ? "unjudged" : "passed";

    vx_html(file, "<span class=\"badge %s\">%s</span>", kind >= VX_DIFFERS ? "failed" : tone,
            vx_outcome_word(kind));
}

static void put_table(FILE *file, const VxComparedLadder *ladder)
{
    fputs("<div class=\"scrolls\"><table>\n<thead><tr>", file);
    for (int i = 0; i < VX_NB_OUTCOME_COLUMNS; i++)
        vx_html(file, "<th>%s</th>", vx_outcome_columns[i]);
    fputs("</tr></thead>\n<tbody>\n", file);
    for (int i = 0; i < ladder->count; i++) {
        const VxStrings *cells = &ladder->outcomes[i].cells;

        fputs("<tr>", file);
        for (int k = 0; k < cells->count; k++)
            vx_html(file, k ? "<td><bdi>%s</bdi></td>" : "<th scope=\"row\"><bdi>%s</bdi></th>",
                    cells->items[k]);
        fputs("<td>", file);
        put_badge(file, ladder->outcomes[i].kind);
        fputs("</td></tr>\n", file);
    }
    fputs("</tbody>\n</table></div>\n", file);
}

static void put_list(FILE *file, const VxStrings *sentences)
{
    fputs("<ul class=\"findings\">\n", file);
    for (int i = 0; i < sentences->count; i++)
        vx_html(file, "<li>%s</li>\n", sentences->items[i]);
    fputs("</ul>\n", file);
}

/* Those that have passed stay folded, unless they are all that there is to see. */
static bool put_outcome(FILE *file, const VxOutcome *outcome, bool is_alone)
{
    VxStrings findings = { 0 };

    if (outcome->kind == VX_NOT_COMPARED)
        vx_strings_add(&findings, "%s", outcome->error.text);
    else
        vx_outcome_list_findings(&findings, outcome);
    if (findings.count || outcome->charts) {
        vx_html(file, "<details class=\"moment\"%s><summary><bdi>%s</bdi> ",
                is_alone || outcome->kind >= VX_DIFFERS ? " open" : "", outcome->name);
        put_badge(file, outcome->kind);
        fputs("</summary>\n", file);
        put_list(file, &findings);
        fputs(outcome->charts ? outcome->charts : "", file);
        fputs("</details>\n", file);
    }
    return vx_finish_strings(&findings);
}

static bool put_ladder(FILE *file, const VxComparedLadder *ladder, bool is_alone)
{
    bool is_good = true;

    vx_html(file, "<section class=\"ladder\">\n<h2><bdi>%s</bdi></h2>\n",
            *ladder->name ? ladder->name : "Renditions");
    put_table(file, ladder);
    put_list(file, &ladder->findings);
    fputs(ladder->chart ? ladder->chart : "", file);
    for (int i = 0; i < ladder->count; i++)
        is_good &= put_outcome(file, &ladder->outcomes[i], is_alone && ladder->count == 1);
    fputs("</section>\n", file);
    return is_good;
}

bool vx_print_comparison_page(FILE *file, const void *content)
{
    const VxComparisonPage *page = content;
    bool is_good = true;

    vx_html_begin_plain_page(file, MARK, page->has_passed ? "passed" : "failed", page->headline);
    vx_html(file,
            "<p class=\"subject\"><strong><bdi>%s</bdi></strong> against the baseline "
            "<strong><bdi>%s</bdi></strong></p>\n</section>\n",
            page->runs[VX_NEW], page->runs[VX_BASELINE]);
    for (int i = 0; i < page->nb_ladders; i++)
        is_good &= put_ladder(file, &page->ladders[i], page->nb_ladders == 1);
    vx_html_end_plain_page(file);
    return is_good;
}
