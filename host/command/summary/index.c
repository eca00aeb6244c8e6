/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The page over all titles of a manifest. It has the report's style, and no script. */

#include <ctype.h>
#include <string.h>

#include "host/command/html.h"
#include "host/command/summary/formats.h"

static void put_cell(FILE *file, const char *element, int column, const char *text)
{
    vx_html(file, column < VX_FIRST_NUMBER ? "<%s class=\"words\">%s</%s>" : "<%s>%s</%s>", element,
            text, element);
}

static void put_name(FILE *file, const json_t *title)
{
    const char *report = vx_text_at(title, "report");

    if (*report) {
        fputs("<a href=\"./", file);
        for (const char *c = report; *c; c++)
            fprintf(file, isalnum((uint8_t)*c) || strchr("/.-_", *c) ? "%c" : "%%%02X",
                    (uint8_t)*c);
        fputs("\">", file);
    }
    vx_html(file, "<bdi>%s</bdi>", vx_text_at(title, "name"));
    if (*report)
        fputs("</a>", file);
}

static bool put_scores(FILE *file, const json_t *renditions)
{
    bool is_good = true;

    fputs("<div class=\"scrolls\"><table>\n<thead><tr>", file);
    for (int i = 0; i < VX_NB_COLUMNS; i++)
        put_cell(file, "th", i, vx_column_names[i]);
    fputs("</tr></thead>\n<tbody>\n", file);
    for (size_t i = 0; i < json_array_size(renditions); i++) {
        VxStrings cells = { 0 };

        vx_list_cells(&cells, json_array_get(renditions, i));
        fputs("<tr>", file);
        for (int k = 0; k < cells.count; k++)
            put_cell(file, k ? "td" : "th", k, cells.items[k]);
        fputs("</tr>\n", file);
        is_good &= vx_finish_strings(&cells);
    }
    fputs("</tbody>\n</table></div>\n", file);
    return is_good;
}

static bool put_findings(FILE *file, const json_t *renditions)
{
    bool is_good = true;

    fputs("<ul>\n", file);
    for (size_t i = 0; i < json_array_size(renditions); i++) {
        const json_t *rendition = json_array_get(renditions, i);
        VxStrings findings = { 0 };

        vx_list_findings(&findings, rendition);
        for (int k = 0; k < findings.count; k++)
            vx_html(file, "<li><bdi>%s</bdi>: %s</li>\n", vx_text_at(rendition, "rendition"),
                    findings.items[k]);
        is_good &= vx_finish_strings(&findings);
    }
    fputs("</ul>\n", file);
    return is_good;
}

static bool put_title(FILE *file, const json_t *title, const VxTally *tally)
{
    const json_t *renditions = json_object_get(title, "renditions");
    VxVerdictText verdict;
    bool is_good = true;

    fprintf(file, "<section class=\"title %s\">\n<h2>", vx_tally_tone(tally));
    put_name(file, title);
    vx_html(file, " <span class=\"badge\">%s</span></h2>\n", vx_tally_verdict(&verdict, tally));
    if (vx_title_error(title))
        vx_html(file, "<p>%s</p>", vx_title_error(title));
    if (json_array_size(renditions))
        is_good = put_scores(file, renditions) && put_findings(file, renditions);
    fputs("</section>\n", file);
    return is_good;
}

/* Writes either the titles that have passed, or the others. */
static bool put_titles(FILE *file, const json_t *titles, bool have_passed)
{
    bool is_good = true;

    for (size_t i = 0; is_good && i < json_array_size(titles); i++) {
        VxTally tally = { 0 };

        vx_tally_add_title(&tally, json_array_get(titles, i));
        if (vx_tally_has_passed(&tally) == have_passed)
            is_good = put_title(file, json_array_get(titles, i), &tally);
    }
    return is_good;
}

bool vx_print_index(FILE *file, const void *titles)
{
    const VxTally tally = vx_tally_of_titles(titles);
    VxVerdictText headline;
    bool is_good;

    vx_html_begin_plain_page(file, VX_INDEX_MARK, vx_tally_tone(&tally),
                             vx_tally_headline(&headline, &tally));
    fputs("<p class=\"subject\">", file);
    vx_html_count(file, (double)tally.nb_titles, "title");
    fputs(", ", file);
    vx_html_count(file, (double)tally.nb_renditions, "rendition");
    fputs("</p>\n</section>\n", file);
    is_good = put_titles(file, titles, false) && put_titles(file, titles, true);
    vx_html_end_plain_page(file);
    return is_good;
}
