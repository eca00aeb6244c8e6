/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The pooled scores, the worst moments, and quality against bitrate. Scripts add the charts. */

#include <math.h>

#include "host/command/json_file.h"
#include "host/command/report/sections.h"

#define ADVISED_RUNGS 4 /* for a BD-rate */

static bool has_cost(const VxRendition *rendition)
{
    return rendition->cost.bits;
}

static bool lacks_cost(const VxRendition *rendition)
{
    return !rendition->cost.bits;
}

static bool is_plotted(const VxRendition *rendition)
{
    return rendition->cost.bits && !isnan(rendition->overall);
}

static bool is_video(const VxRendition *rendition)
{
    return rendition->cost.bits && !rendition->cost.is_still;
}

static bool has_size(const VxRendition *rendition)
{
    return vx_number_at(vx_rendition_logged(rendition, "distorted"), "width");
}

static bool is_wasted(const VxRendition *rendition)
{
    return rendition->alternative;
}

static void put_badges(FILE *file, const VxRendition *rendition)
{
    const size_t nb_warnings = json_array_size(vx_rendition_logged(rendition, "warnings"));
    VxTally tally = { 0 };
    VxVerdictText verdict;

    vx_tally_add(&tally, rendition->log.info.run);
    if (tally.nb_gates || vx_coverage_is_partial(tally.coverage))
        vx_html(file, "<span class=\"badge %s\">%s</span> ", vx_tally_tone(&tally),
                vx_tally_verdict(&verdict, &tally));
    if (rendition->alternative)
        fputs("<span class=\"badge warned\">wasted bits</span> ", file);
    if (json_array_size(vx_rendition_logged(rendition, "adjustments")))
        fputs("<span class=\"badge unjudged\">aligned</span> ", file);
    if (nb_warnings) {
        fputs("<span class=\"badge warned\">", file);
        vx_html_count(file, (double)nb_warnings, "warning");
        fputs("</span>", file);
    }
}

static void put_scores(const VxPage *page, const VxRendition *rung, bool with_cost, bool with_size)
{
    const double scores[] = { rung->overall, rung->harmonic_mean, rung->tail, rung->worst };
    const json_t *distorted = vx_rendition_logged(rung, "distorted");
    FILE *file = page->file;
    VxCostText cost;

    fputs("<tr><th scope=\"row\">", file);
    vx_put_swatch(page, rung->place);
    vx_put_name(page, rung);
    fputs("</th>", file);
    if (with_cost)
        vx_html(file, "<td>%s</td>",
                has_cost(rung) ? vx_cost_text(&cost, rung->cost) : VX_NO_VALUE);
    for (int i = 0; i < VX_COUNT(scores); i++) {
        fputs(i ? "<td>" : "<td class=\"lead\">", file);
        vx_put_score(page, scores[i], page->all->decimals);
        fputs("</td>", file);
    }
    if (has_size(rung))
        vx_html(file, "<td>%g×%g</td>", vx_number_at(distorted, "width"),
                vx_number_at(distorted, "height"));
    else if (with_size)
        fputs("<td>" VX_NO_VALUE "</td>", file);
    fputs("<td>", file);
    put_badges(file, rung);
    fputs("</td></tr>\n", file);
}

void vx_put_renditions(const VxPage *page)
{
    const VxLadders *all = page->all;
    const bool with_cost = vx_count_renditions_that(all, has_cost);
    const bool with_size = vx_count_renditions_that(all, has_size);

    fputs("<section id=\"renditions\">\n<h2>Renditions</h2>\n<div class=\"scrolls\"><table>\n"
          "<thead><tr><th>Rendition</th>",
          page->file);
    if (with_cost)
        vx_html(page->file, "<th>%s</th>",
                vx_count_renditions_that(all, is_video) ? "Bitrate" : "Bytes");
    vx_html(page->file, "<th>%s</th><th>Harmonic</th><th>%s pct.</th><th>Worst</th>",
            all->renditions->has_aggregate ? "Whole clip" : "Mean",
            all->renditions->metric.lower_is_better ? "99th" : "1st");
    fputs(with_size ? "<th>Size</th>" : "", page->file);
    fputs("<th></th></tr></thead>\n<tbody>\n", page->file);
    for (int i = 0; i < all->nb_renditions; i++)
        put_scores(page, vx_listed_rung(all, i), with_cost, with_size);
    fputs("</tbody>\n</table></div>\n</section>\n", page->file);
}

static void put_moment_links(const VxPage *page, const VxRendition *rung, int nb_columns)
{
    FILE *file = page->file;

    fputs("<tr><th scope=\"row\">", file);
    vx_put_swatch(page, rung->place);
    vx_html(file, "<bdi>%s</bdi></th>", rung->name);
    for (int i = 0; i < rung->nb_moments; i++) {
        vx_html(file, "<td><a href=\"#moment-%d-%d\"><span class=\"place\">",
                (int)(rung - page->all->renditions), i);
        vx_put_place(page, rung, rung->moments[i].frame);
        vx_html(file, "</span> <strong>%.*f</strong></a></td>", page->all->decimals,
                rung->scores[rung->moments[i].frame]);
    }
    for (int i = rung->nb_moments; i < nb_columns; i++)
        fputs("<td></td>", file);
    fputs("</tr>\n", file);
}

static void put_moments(const VxPage *page, const VxLadder *ladder)
{
    static const char *const ranks[VX_MAX_MOMENTS] = { "Worst", "2nd", "3rd", "4th", "5th" };
    const VxRendition *const top = &ladder->rungs[ladder->nb_rungs - 1], *worst = top;
    int nb_columns = 1;

    for (int i = 0; i < ladder->nb_rungs; i++) {
        const VxRendition *rung = top - i;

        nb_columns = vx_max(nb_columns, rung->nb_moments);
        if (!worst->nb_moments || vx_rendition_quality(rung, rung->worst - worst->worst) < 0)
            worst = rung;
    }
    fputs("<div class=\"scrolls\"><table class=\"moments\">\n<thead><tr><th>Worst moments</th>",
          page->file);
    for (int i = 0; i < nb_columns; i++)
        vx_html(page->file, "<th>%s</th>", ranks[i]);
    fputs("</tr></thead>\n<tbody>\n", page->file);
    for (int i = 0; i < ladder->nb_rungs; i++)
        put_moment_links(page, top - i, nb_columns);
    fputs("</tbody>\n</table></div>\n", page->file);
    for (int i = 0; i < ladder->nb_rungs; i++)
        for (int rank = 0; rank < top[-i].nb_moments; rank++)
            vx_put_moment(page, top - i, rank, top - i == worst && !rank);
}

static bool is_sparse(const VxRendition *rendition)
{
    const VxReadLog *log = &rendition->log;

    return log->numbers[log->nb_frames - 1] - *log->numbers >= (double)log->nb_frames;
}

void vx_put_timelines(const VxPage *page)
{
    const VxLadders *all = page->all;
    FILE *file = page->file;

    vx_html(file, "<section id=\"timelines\">\n<h2><bdi>%s</bdi> %s</h2>\n<p class=\"hint\">",
            all->renditions->metric.name, all->has_times ? "over time" : "by frame number");
    fputs("<noscript>The charts need JavaScript. To see them, save this file and open it in a "
          "browser. </noscript>",
          file);
    if (vx_count_renditions_that(all, is_sparse))
        fputs("Not every frame was scored, so a short dip may have been missed. ", file);
    if (!all->has_times)
        fputs("Not every log has times; <code>--frame-rate</code> turns frame numbers into time "
              "codes.",
              file);
    fputs("</p>\n", file);
    for (int i = 0; i < all->nb_ladders; i++) {
        fputs("<div class=\"timeline\">\n<div class=\"legend\">", file);
        if (all->nb_ladders > 1)
            vx_html(file, "<h3><bdi>%s</bdi></h3>", all->ladders[i].name);
        fputs("</div>\n", file);
        put_moments(page, &all->ladders[i]);
        fputs("</div>\n", file);
    }
    fputs("</section>\n", file);
}

static void explain_bd_rate(const VxPage *page, const VxLadder *ladder)
{
    const VxLadder *anchor = page->all->ladders;
    const int fewest = vx_min(ladder->curve.nb_points, anchor->curve.nb_points);
    const double ends[] = { vx_rendition_quality(ladder->rungs, ladder->bd_rate.low),
                            vx_rendition_quality(ladder->rungs, ladder->bd_rate.high) };
    const int decimals = vx_brief_decimals(page);
    VxPercentText percent;

    fputs("<div class=\"bd-rate\"><p>", page->file);
    if (*ladder->obstacle.text) {
        vx_put_bd_rate(page, ladder);
    } else {
        vx_html(page->file,
                "BD-rate of <bdi>%s</bdi> against <bdi>%s</bdi></p><p class=\"figure\">%s</p>"
                "<p class=\"hint\">The average difference in bitrate at equal quality, over the "
                "scores that both ladders reach, from %.*f to %.*f. A negative value means "
                "fewer bits. Rungs that are no better than a cheaper one are left out.",
                ladder->name, anchor->name, vx_percent_text(&percent, ladder->bd_rate.percent),
                decimals, fmin(ends[0], ends[1]), decimals, fmax(ends[0], ends[1]));
        if (fewest < ADVISED_RUNGS)
            vx_html(page->file, " With only %d rungs on a curve, it is a rough figure.", fewest);
    }
    fputs("</p></div>\n", page->file);
}

static void put_remedy(FILE *file)
{
    fputs("Logs of libvmaf and of the FFmpeg filter have no bitrate. Set it with <code>--bitrate "
          "NAME=3M</code>, or score with <code>vmafx score</code>.</p>\n",
          file);
}

static void put_ladder_remarks(const VxPage *page)
{
    const VxLadders *all = page->all;
    bool is_judged = false;

    for (int i = 0; i < all->nb_ladders; i++) {
        is_judged |= all->ladders[i].curve.nb_points > 1 && !*all->ladders[i].difference.text;
        if (i)
            explain_bd_rate(page, &all->ladders[i]);
    }
    for (int i = 0; i < all->nb_renditions; i++) {
        if (!all->renditions[i].alternative)
            continue;
        vx_html(page->file, "<p class=\"waste\" id=\"waste-%d\">", i);
        vx_put_waste(page, &all->renditions[i]);
        fputs("</p>\n", page->file);
    }
    if (is_judged && !vx_count_renditions_that(all, is_wasted))
        fputs("<p>Every rung that adds bits adds quality.</p>\n", page->file);
    if (vx_count_renditions_that(all, lacks_cost)) {
        fputs("<p class=\"hint\">Not shown, because no bitrate is known: ", page->file);
        vx_put_names_that(page, lacks_cost);
        fputs(". ", page->file);
        put_remedy(page->file);
    }
}

void vx_put_bitrates(const VxPage *page)
{
    const VxLadders *all = page->all;
    const bool are_stills =
        vx_count_renditions_that(all, has_cost) && !vx_count_renditions_that(all, is_video);
    const char *cost = are_stills ? "size" : "bitrate";
    FILE *file = page->file;

    if (all->nb_renditions == 1)
        return;
    vx_html(file, "<section id=\"bitrates\">\n<h2>Quality against %s</h2>\n", cost);
    if (vx_count_renditions_that(all, is_plotted)) {
        vx_html(file,
                "<p class=\"hint\">Each rendition's %s of <bdi>%s</bdi>. The %s is on a log "
                "scale.</p>\n<div class=\"beside\">\n<div class=\"remarks\">\n",
                vx_pooling_name(all->renditions), all->renditions->metric.name, cost);
        put_ladder_remarks(page);
        fputs("</div>\n</div>\n", file);
    } else if (vx_count_renditions_that(all, lacks_cost)) {
        fputs("<p>There is no chart, because no bitrate is known. ", file);
        put_remedy(file);
    } else {
        fputs("<p>There is no chart, because no frame has a score.</p>\n", file);
    }
    fputs("</section>\n", file);
}
