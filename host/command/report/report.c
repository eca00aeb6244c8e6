/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/report/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "host/command/report/naming.h"
#include "host/command/report/page.h"
#include "host/command/report/page_data.h"
#include "host/command/summary/entry.h"

/* In bytes. Six renditions of a film stay under 10 MB; more of them may need the least room. */
#define ROOM_FOR_DATA_AND_IMAGES 9.4e6
#define LEAST_ROOM_OF_MOMENT     45e3
#define MOST_ROOM_OF_MOMENT      260e3

/* No other page is likely to begin with this licence and this policy. */
const VxFileKind vx_report_kind = {
    "report",
    { "<!DOCTYPE html> <!-- SPDX-License-Identifier: LGPL-2.1-or-later --> <html lang=\"en\"> "
      "<head> <meta charset=\"utf-8\"> <meta http-equiv=\"Content-Security-Policy\" "
      "content=\"default-src 'none';*require-trusted-types-for 'script'\">" },
};

static int read_ladders(VxLadders *all, const VxReportOptions *options, VxError *error)
{
    int ret = 0;

    if (!(all->renditions = calloc(options->nb_logs, sizeof(*all->renditions))))
        return vx_fail_memory(error);
    for (int i = 0; i < options->nb_logs && ret >= 0; i++) {
        VxRendition *rendition = &all->renditions[all->nb_renditions++];

        rendition->source = &options->logs[i];
        ret = vx_rendition_read(rendition, i ? all->renditions : NULL, options, error);
    }
    if (ret >= 0)
        ret = vx_group_and_name(all, error);
    if (ret >= 0)
        ret = vx_assign_bitrates(all, options->bitrates, options->nb_bitrates, error);
    return ret < 0 ? ret : vx_ladders_analyse(all, error);
}

static int summarise_rung(const VxRendition *rung, json_t *title, VxError *error)
{
    const VxEntrySource source = {
        .name = rung->name,
        .metric = rung->metric.name,
        .nb_frames = (int64_t)rung->log.nb_frames,
        .bitrate = rung->bitrate,
        .run = rung->log.info.run,
        .pools = rung->log.info.pools,
        .aggregates = rung->log.info.aggregates,
    };

    return vx_entry_add(title, &source, error);
}

/* An only ladder is named as the page is, unless --ladder has named it. */
static int summarise(const VxLadders *all, const VxReportOptions *options, VxError *error)
{
    int ret = 0;

    for (int i = 0; i < all->nb_ladders && ret >= 0; i++) {
        const VxLadder *ladder = &all->ladders[i];
        const bool is_named = all->nb_ladders > 1 || ladder->rungs->source->ladder;
        json_t *title;

        ret = vx_summary_add_title(options->summary, is_named ? ladder->name : options->title, NULL,
                                   &title, error);
        for (int k = 0; k < ladder->nb_rungs && ret >= 0; k++)
            ret = summarise_rung(&ladder->rungs[k], title, error);
    }
    return ret;
}

int vx_report_read(VxReport *report, const VxReportOptions *options, VxError *error)
{
    const char *out = options->out ? options->out : "report.html";
    const char *extension = strrchr(out, '.');
    int ret;

    *report = (VxReport){ .options = options };
    if (options->nb_logs < 1)
        return vx_fail(error, "a report needs at least one log, as in: vmafx report qa/*.json");
    if (extension && !strcasecmp(extension, ".json"))
        return vx_fail(error, "the report '%s' would replace a log; end its name in .html", out);
    ret = vx_destination_init(&report->destination, out, &vx_report_kind, error);
    if (ret >= 0)
        ret = read_ladders(&report->all, options, error);
    return ret >= 0 && options->summary ? summarise(&report->all, options, error) : ret;
}

static int count_bytes(const char *text, size_t size, void *count)
{
    (void)text;
    *(size_t *)count += size;
    return 0;
}

/* Base64 makes four bytes of three. */
size_t vx_report_room_for_images(const VxReport *report)
{
    json_t *data = vx_page_data(&report->all);
    size_t data_size = 0;
    int nb_moments = 0;
    double room;

    json_dump_callback(data, count_bytes, &data_size, JSON_COMPACT);
    json_decref(data);
    for (int i = 0; i < report->all.nb_renditions; i++)
        nb_moments += report->all.renditions[i].nb_moments;
    room = (ROOM_FOR_DATA_AND_IMAGES - (double)data_size) * 3 / 4 / vx_max(nb_moments, 1);
    return (size_t)fmin(fmax(room, LEAST_ROOM_OF_MOMENT), MOST_ROOM_OF_MOMENT);
}

int vx_report_write(VxReport *report, VxError *error)
{
    VxDestination *destination = &report->destination;
    int ret = vx_destination_begin(destination, false, error);

    if (ret >= 0)
        ret = vx_write_page(destination->file, &report->all, report->options->title, error);
    return ret < 0 ? ret : vx_destination_commit(destination, error);
}

void vx_report_free(VxReport *report)
{
    vx_destination_free(&report->destination);
    vx_ladders_free(&report->all);
}
