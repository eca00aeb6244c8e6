/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/report/page_data.h"

#include <string.h>

#include "host/command/json_file.h"
#include "host/command/report/series.h"
#include "host/command/report/utf8.h"

static bool begins_with(const VxReadLog *log, const VxReadLog *start)
{
    const size_t size = start->nb_frames * sizeof(double);

    return log->nb_frames >= start->nb_frames && !log->times == !start->times &&
           !memcmp(log->numbers, start->numbers, size) &&
           (!log->times || !memcmp(log->times, start->times, size));
}

/* The latest renditions whose clocks were packed. Searching all would take quadratic time. */
typedef struct Clocks {
    int owners[16];
    int count; /* of all that were packed */
} Clocks;

/* Packs a rendition's frame numbers and times, or the index of an earlier one that has the same. */
static json_t *pack_clock(const VxLadders *all, int index, Clocks *clocks)
{
    const VxReadLog *log = &all->renditions[index].log;

    for (int i = 0; i < vx_min(clocks->count, VX_COUNT(clocks->owners)); i++)
        if (begins_with(&all->renditions[clocks->owners[i]].log, log))
            return json_integer(clocks->owners[i]);
    clocks->owners[clocks->count++ % VX_COUNT(clocks->owners)] = index;
    return json_pack(
        "{s:o, s:o}", "numbers", vx_pack_clock(log->numbers, log->nb_frames, 0), "times",
        log->times ? vx_pack_clock(log->times, log->nb_frames, VX_TIME_DECIMALS) : json_null());
}

static json_t *list_moments(const VxRendition *rendition)
{
    json_t *list = json_array();

    for (const VxMoment *m = rendition->moments; m < rendition->moments + rendition->nb_moments;
         m++)
        vx_json_append(&list, json_pack("{s:I, s:I, s:I}", "frame", (json_int_t)m->frame, "first",
                                        (json_int_t)m->first, "last", (json_int_t)m->last));
    return list;
}

static json_t *describe_rendition(const VxLadders *all, int index, Clocks *clocks)
{
    const VxRendition *rendition = &all->renditions[index];
    const VxReadLog *log = &rendition->log;
    const VxJsonMember members[] = {
        { "name", vx_json_text(rendition->name) },
        { "ladder", json_integer(rendition->ladder) },
        { "place", json_integer(rendition->place) },
        { "group", json_integer(rendition->group) },
        { "bits", vx_json_number(rendition->cost.bits) },
        { "isStill", json_boolean(rendition->cost.is_still) },
        { "overall", vx_json_number(rendition->overall) },
        { "isWasted", json_boolean(rendition->alternative) },
        { "isDominated", json_boolean(rendition->is_dominated) },
        { "clock", pack_clock(all, index, clocks) },
        { "scores", vx_pack_series(rendition->scores, log->nb_frames, all->decimals) },
        { "otherMetrics", json_incref(rendition->other_metrics) },
        { "moments", list_moments(rendition) },
        { "marks", json_incref(rendition->marks) },
        { "windows", vx_pack_series(log->window_starts, log->nb_windows, 0) },
        { "coding", rendition->coding ? json_incref(rendition->coding) : json_null() },
    };

    return vx_json_object(members, VX_COUNT(members));
}

json_t *vx_page_data(const VxLadders *all)
{
    const VxShownMetric *metric = &all->renditions->metric;
    json_t *ladders = json_array(), *renditions = json_array();
    Clocks clocks = { 0 };

    for (const VxLadder *ladder = all->ladders; ladder < all->ladders + all->nb_ladders; ladder++)
        vx_json_append(&ladders,
                       json_pack("{s:o, s:o}", "name", vx_json_text(ladder->name), "bdRate",
                                 *ladder->obstacle.text ? json_null()
                                                        : vx_json_number(ladder->bd_rate.percent)));
    for (int i = 0; i < all->nb_renditions; i++)
        vx_json_append(&renditions, describe_rendition(all, i, &clocks));
    return json_pack("{s:{s:s, s:s, s:b, s:i}, s:o, s:o}", "metric", "name", metric->name,
                     "pooling", vx_pooling_name(all->renditions), "lowerIsBetter",
                     metric->lower_is_better, "decimals", all->decimals, "ladders", ladders,
                     "renditions", renditions);
}
