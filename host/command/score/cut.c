/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/cut.h"

#include <math.h>
#include <stdlib.h>

#include "host/command/score/pair_map.h"

/* Pairs before and after a frame that its scores depend on; see VmafxRole. */
#define LEAD  4
#define TRAIL 2

#define MARGIN 2   /* reference frames, as ffmpeg may label a rate otherwise than ffprobe does */
#define REACH  600 /* frames by which a cut may move to find keyframes */

/* In frames. A part must be worth its start, and is what an interruption costs. */
#define SHORTEST_PART       250
#define LONGEST_PART        10000
#define LONGEST_PART_BY_CPU 2500

#define WORKER_SPEED 8e8 /* pixels a second, of a stream that shares NVDEC with others */

typedef struct Cutter {
    VxTitle *title;
    VxPairMap pair_maps[VX_MAX_RENDITIONS];
    /* In reference frames: what all renditions cover, and the last place for a cut. */
    int64_t begin, end, last_cut;
} Cutter;

static int count_parts(int64_t nb_frames, int64_t length)
{
    return (int)fmin(ceil((double)nb_frames / (double)length), VX_MAX_PARTS);
}

VxSplit vx_choose_split(const VxTitle *title, const VxWorkers *workers)
{
    const VxStream *reference = &vx_title_reference(title)->stream;
    int64_t nb_frames = INT64_MAX;
    int rounds, most;
    VxSplit split;

    for (int i = 0; i <= title->nb_renditions; i++)
        if (title->inputs[i].stream.nb_frames < nb_frames)
            nb_frames = title->inputs[i].stream.nb_frames;
    if (title->options->nb_parts)
        return (VxSplit){ .nb_parts = title->options->nb_parts };
    if (!workers)
        return (VxSplit){ .nb_parts = count_parts(nb_frames, LONGEST_PART) };

    most = vx_max(count_parts(nb_frames + 1, SHORTEST_PART) - 1, 1);
    rounds =
        count_parts(nb_frames, (int64_t)workers->count *
                                   (workers->nvdec_inputs ? LONGEST_PART : LONGEST_PART_BY_CPU));
    split = (VxSplit){ .nb_parts = vx_min(rounds * workers->count, most) };
    if (workers->nvdec_inputs && rounds == 1)
        split.head_start = fmin(VX_STAGGER * WORKER_SPEED / reference->width / reference->height,
                                (double)nb_frames / split.nb_parts / split.nb_parts / 4);
    return split;
}

int vx_check_cuttable(const VxTitle *title, VxError *error)
{
    for (int i = 0; i <= title->nb_renditions; i++) {
        const VxStream *stream = &title->inputs[i].stream;

        if (stream->flaw || stream->nb_keyframes < 2) {
            vx_fail(error, "%s %s", title->inputs[i].source.path,
                    stream->flaw ? stream->flaw : "has only one keyframe");
            return VX_CANNOT_CUT;
        }
    }
    return 0;
}

static int start_plan(VxTitle *title, int capacity, VxError *error)
{
    free(title->parts);
    title->is_saved = false;
    title->parts = calloc(capacity, sizeof(*title->parts));
    title->nb_parts = title->parts != NULL;
    return title->parts ? 0 : vx_fail_memory(error);
}

static void end_plan(VxTitle *title)
{
    for (int i = 0; title->parts && i < title->nb_renditions; i++) {
        VxSpan *span = &title->parts[title->nb_parts - 1].spans[i];

        span->end = span->stop = title->inputs[i].stream.nb_frames;
    }
}

int vx_leave_uncut(VxTitle *title, VxError *error)
{
    const int ret = start_plan(title, 1, error);

    end_plan(title);
    return ret;
}

/* Makes the span start at that frame. Returns the pixels that are decoded just to get there. */
static double start_at(VxSpan *span, const VxStream *stream, int64_t frame)
{
    int64_t low = 0, high = stream->nb_keyframes;

    span->first = frame > 0 ? frame : 0;
    while (high - low > 1) {
        const int64_t middle = low + (high - low) / 2;

        *(stream->keyframes[middle].frame <= span->first ? &low : &high) = middle;
    }
    span->seek = stream->keyframes[low].seek;
    return (double)(span->first - stream->keyframes[low].frame) * stream->width * stream->height;
}

/*
 * Sets the start of a part that begins at that reference frame. Returns what it decodes in vain, as
 * frames of all inputs, or infinity if it would leave a part without pairs or a seam check.
 */
static double try_cut(const Cutter *cutter, int64_t cut, VxPartPlan *part)
{
    const VxTitle *title = cutter->title;
    const VxStream *reference = &vx_title_reference(title)->stream;
    const VxSpan *before = title->parts[title->nb_parts - 1].spans;
    double waste = 0, all = vx_stream_pixels(reference);
    int64_t first_reference = cut;

    for (int i = 0; i < title->nb_renditions; i++) {
        const VxPairMap *map = &cutter->pair_maps[i];
        const int64_t begin = part->spans[i].begin = vx_pair_map_find(map, cut);
        const int64_t first_pair = begin - LEAD > map->begin ? begin - LEAD : map->begin;

        if (begin <= before[i].begin || begin <= map->begin ||
            begin + VX_SEAM_CHECK_FRAMES + TRAIL >= map->end)
            return INFINITY;
        if (map->reference_of[first_pair] < first_reference)
            first_reference = map->reference_of[first_pair];
        waste += start_at(&part->spans[i], &title->inputs[i].stream, first_pair);
        all += vx_stream_pixels(&title->inputs[i].stream);
    }
    waste += start_at(&part->spans[title->nb_renditions], reference, first_reference - MARGIN);
    return waste / all * (double)reference->nb_frames;
}

/* Adds a part of about that length, unless there is no good place for it. */
static void add_cut(const Cutter *cutter, int64_t ideal, double length)
{
    VxTitle *title = cutter->title;
    const int64_t reach = (int64_t)fmin(length / 4, REACH);
    VxPartPlan *best = &title->parts[title->nb_parts], part = { 0 };
    /* Between keyframes that are far apart, a part would mostly repeat the one before it. */
    const double limit = title->options->nb_parts ? INFINITY : length / 2;
    double least = limit;

    for (int64_t cut = ideal - reach; cut <= ideal + reach; cut++) {
        const double cost = try_cut(cutter, cut, &part) + (double)llabs(cut - ideal) / 2;

        if (cost < least) {
            least = cost;
            *best = part;
        }
    }
    if (least == limit)
        return;
    for (int i = 0; i < title->nb_renditions; i++) {
        best[-1].spans[i].end = best->spans[i].begin;
        best[-1].spans[i].stop = best->spans[i].begin + VX_SEAM_CHECK_FRAMES + TRAIL;
    }
    title->nb_parts++;
}

/* Returns false if a rendition has too few pairs for any cut. */
static bool find_common_frames(Cutter *cutter)
{
    cutter->end = cutter->last_cut = INT64_MAX;
    for (int i = 0; i < cutter->title->nb_renditions; i++) {
        const VxPairMap *map = &cutter->pair_maps[i];
        const int64_t *meets = map->reference_of;
        const int64_t last_begin = map->end - 1 - VX_SEAM_CHECK_FRAMES - TRAIL;

        if (last_begin <= map->begin)
            return false;
        if (meets[map->begin] > cutter->begin)
            cutter->begin = meets[map->begin];
        if (meets[map->end - 1] < cutter->end)
            cutter->end = meets[map->end - 1] + 1;
        if (meets[last_begin] < cutter->last_cut)
            cutter->last_cut = meets[last_begin];
    }
    return cutter->begin < cutter->last_cut;
}

static void add_cuts(const Cutter *cutter, VxSplit split)
{
    const int count = split.nb_parts;
    const double length = (double)(cutter->end - cutter->begin) / count;

    for (int i = 1; i < count; i++) {
        const double ideal =
            (double)cutter->begin + length * i + split.head_start * i * (count - i) / 2;
        const double latest = (double)(cutter->last_cut - (count - 1 - i));

        add_cut(cutter, llround(fmin(ideal, latest)), length);
    }
}

int vx_cut(VxTitle *title, VxSplit split, VxError *error)
{
    Cutter cutter = { .title = title };
    int ret = start_plan(title, split.nb_parts, error);

    for (int i = 0; i < title->nb_renditions && ret >= 0; i++)
        ret = vx_pair_map_make(&cutter.pair_maps[i], title, i, error);
    if (ret >= 0 && find_common_frames(&cutter))
        add_cuts(&cutter, split);
    end_plan(title);
    for (int i = 0; i < title->nb_renditions; i++)
        free(cutter.pair_maps[i].reference_of);
    return ret;
}
