/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/report/page.h"

#include <string.h>

#include "host/command/report/page_data.h"
#include "host/command/report/sections.h"
#include "host/util/embedded.h"

extern const VxEmbedded vx_embedded_report[];

void vx_put_page_style(FILE *file)
{
    const VxEmbedded *style = vx_embedded_find(vx_embedded_report, "style");

    fwrite(style->data, 1, style->size, file);
}

static VxTally find_verdict(const VxLadders *all)
{
    VxTally tally = { 0 };

    for (int i = 0; i < all->nb_renditions; i++)
        vx_tally_add(&tally, all->renditions[i].log.info.run);
    return tally;
}

static void put_title(const VxPage *page)
{
    const VxTally tally = find_verdict(page->all);
    const char *title = vx_page_title(page);
    VxVerdictText headline;

    vx_html(page->file, "%s · %s%svmafx report", vx_tally_headline(&headline, &tally), title,
            *title ? " · " : "");
}

static int put_sections(const VxPage *page, VxError *error)
{
    const VxTally tally = find_verdict(page->all);
    json_t *warnings = vx_collect_warnings(page->all);
    json_t *adjustments = vx_collect_remarks(page->all, "adjustments");
    json_t *choices = vx_collect_remarks(page->all, "choices");
    bool is_good = warnings && adjustments && choices;

    vx_put_verdict(page, &tally, json_object_size(warnings));
    vx_put_warnings(page, warnings);
    vx_put_alignment(page, adjustments, choices);
    vx_put_renditions(page);
    vx_put_timelines(page);
    vx_put_bitrates(page);
    is_good &= vx_put_details(page);
    json_decref(warnings);
    json_decref(adjustments);
    json_decref(choices);
    return is_good ? 0 : vx_fail_memory(error);
}

/* Within a script element, only a < can mean something to HTML. */
static int put_json(const char *text, size_t size, void *file)
{
    for (const char *bracket; (bracket = memchr(text, '<', size)); text = bracket + 1) {
        fwrite(text, 1, bracket - text, file);
        fputs("\\u003c", file);
        size -= bracket + 1 - text;
    }
    fwrite(text, 1, size, file);
    return 0;
}

static int put_data(const VxPage *page, VxError *error)
{
    json_t *data = vx_page_data(page->all);
    const bool failed =
        !data || json_dump_callback(data, put_json, page->file, JSON_COMPACT | JSON_SORT_KEYS);

    json_decref(data);
    return failed ? vx_fail_memory(error) : 0;
}

static int put_field(const VxPage *page, const char *name, VxError *error)
{
    const VxEmbedded *part = vx_embedded_find(vx_embedded_report, name);

    if (!strcmp(name, "sections"))
        return put_sections(page, error);
    if (!strcmp(name, "data"))
        return put_data(page, error);
    if (!strcmp(name, "title"))
        put_title(page);
    else if (part)
        fwrite(part->data, 1, part->size, page->file);
    else
        return vx_fail(error, "the page's part '%s' was not built in", name);
    return 0;
}

int vx_write_page(FILE *file, const VxLadders *all, const char *title, VxError *error)
{
    const VxEmbedded *template = vx_embedded_find(vx_embedded_report, "page");
    const char *text = template->data;
    const VxPage page = { file, all, title };
    int ret = 0;

    while (ret >= 0) {
        const char *open = strstr(text, "{{");
        const char *close = open ? strstr(open, "}}") : NULL;
        char name[32];

        if (!close)
            break;
        fwrite(text, 1, open - text, file);
        snprintf(name, sizeof(name), "%.*s", (int)(close - open - 2), open + 2);
        ret = put_field(&page, name, error);
        text = close + 2;
    }
    if (ret >= 0)
        fputs(text, file);
    return ret;
}
