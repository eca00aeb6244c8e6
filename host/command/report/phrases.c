/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/report/phrases.h"

#include <math.h>

#include "host/util/number.h"

#define NB_COLOURS 8

/* <bdi> keeps a right-to-left name from reordering the sentence around it. */
void vx_put_name(const VxPage *page, const VxRendition *rendition)
{
    const bool is_comparison = page->all->nb_ladders > 1;

    vx_html(page->file, "<bdi>%s%s%s</bdi>",
            is_comparison ? page->all->ladders[rendition->ladder].name : "",
            is_comparison ? "/" : "", rendition->name);
}

void vx_put_swatch(const VxPage *page, int index)
{
    vx_html(page->file, "<span class=\"swatch\" style=\"background: var(--series-%d)\"></span>",
            index % NB_COLOURS);
}

void vx_put_score(const VxPage *page, double score, int decimals)
{
    if (isfinite(score))
        vx_html(page->file, "%.*f", decimals, score);
    else
        fputs(VX_NO_VALUE, page->file);
}

void vx_put_place(const VxPage *page, const VxRendition *rendition, size_t frame)
{
    VxNumberText time;

    if (rendition->log.times)
        fputs(vx_format_time(&time, rendition->log.times[frame]), page->file);
    else
        vx_html(page->file, "frame %.0f", rendition->log.numbers[frame]);
}

void vx_put_waste(const VxPage *page, const VxRendition *rung)
{
    const VxRendition *other = rung->alternative;
    const double cost = round(100 * (rung->cost.bits / other->cost.bits - 1));
    const double change = fabs(rung->overall - other->overall);
    const int decimals = vx_brief_decimals(page);

    fputs("<strong>", page->file);
    vx_put_name(page, rung);
    fputs("</strong> adds bits without adding quality: it takes ", page->file);
    if (cost)
        vx_html(page->file, "%.0f%% more than <bdi>%s</bdi> and ", cost, other->name);
    else
        vx_html(page->file, "as many as <bdi>%s</bdi> and ", other->name);
    if (change < pow(10, -decimals) / 2)
        fputs("scores the same.", page->file);
    else
        vx_html(page->file, rung->is_dominated ? "scores %.*f worse." : "gains only %.*f.",
                decimals, change);
}

void vx_put_bd_rate(const VxPage *page, const VxLadder *ladder)
{
    const char *anchor = page->all->ladders->name;
    const double percent = ladder->bd_rate.percent;
    VxPercentText text;

    if (*ladder->obstacle.text) {
        vx_html(page->file, "There is no BD-rate of <bdi>%s</bdi> against <bdi>%s</bdi>: %s.",
                ladder->name, anchor, ladder->obstacle.text);
        return;
    }
    vx_html(page->file, "<strong>BD-rate %s</strong>: <bdi>%s</bdi> needs ",
            vx_percent_text(&text, percent), ladder->name);
    if (*text.text == '0')
        fputs("as many bits as", page->file);
    else
        vx_html(page->file, "%.2f%% %s bits than", fabs(percent), percent < 0 ? "fewer" : "more");
    vx_html(page->file, " <bdi>%s</bdi> for the same quality.", anchor);
}

int vx_count_renditions_that(const VxLadders *all, VxRenditionTest *test)
{
    int count = 0;

    for (int i = 0; i < all->nb_renditions; i++)
        count += test(&all->renditions[i]);
    return count;
}

void vx_put_listed_name(const VxPage *page, const VxRendition *rendition, int index, int count)
{
    if (count > 2 && count == page->all->nb_renditions) {
        fputs(index ? "" : "<strong>All renditions</strong>", page->file);
        return;
    }
    if (index)
        fputs(index < count - 1 ? ", " : " and ", page->file);
    fputs("<strong>", page->file);
    vx_put_name(page, rendition);
    fputs("</strong>", page->file);
}

void vx_put_names_that(const VxPage *page, VxRenditionTest *test)
{
    const int count = vx_count_renditions_that(page->all, test);

    for (int i = 0, index = 0; i < page->all->nb_renditions; i++)
        if (test(&page->all->renditions[i]))
            vx_put_listed_name(page, &page->all->renditions[i], index++, count);
}
