/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/matching.h"

#include <math.h>
#include <stdlib.h>

#include "host/command/console.h"
#include "host/command/score/deinterlacing.h"
#include "host/command/score/grey_decoding.h"
#include "host/command/score/slate.h"
#include "host/command/score/trial.h"

#define SAME_START 1e-5 /* seconds; ffprobe gives a file's start in whole microseconds */

#define SHORTEST_SLATE 1000 /* milliseconds; the filter follows a smaller offset by itself */

/* A chain may change what probing has found. */
static bool has_two_readings(const VxInput *distorted, const VxInput *reference)
{
    const VxStream *a = &distorted->stream, *b = &reference->stream;

    return distorted->source.filter || reference->source.filter || a->is_rgb != b->is_rgb ||
           a->rate != b->rate || fabs(a->delay - b->delay) > SAME_START;
}

static bool needs_trial(const VxTitle *title, bool is_for_parts)
{
    const VxOptions *options = title->options;

    if (options->align == VX_ALIGN_AUTO)
        return true;
    if (!is_for_parts)
        return false;
    for (int i = 0; i < title->nb_renditions; i++)
        if (has_two_readings(&title->inputs[i], vx_title_reference(title)))
            return true;
    for (int i = 0; i <= title->nb_renditions; i++)
        if (vx_may_decode_grey(title, i))
            return true;
    return options->offset.frames == VX_OFFSET_AUTO;
}

/* One rendition, while its corrections are sought. The trial is always that of the correction. */
typedef struct Search {
    const VxTitle *title;
    int rendition;
    VxCorrection *correction;
    VxTrial *trial;
} Search;

/* A trial that finds another orientation has not tried to match the frames as they are. */
static bool is_matched(const VxAlignment *alignment)
{
    return !alignment->is_unmatched || alignment->fit.orientation;
}

static bool is_upright(const VxAlignment *alignment)
{
    return !alignment->fit.orientation;
}

/* Keeps the correction only if a trial shows that it has cured the fault. */
static int keep_if(const Search *search, const VxCorrection *correction,
                   bool (*is_cured)(const VxAlignment *), VxError *error)
{
    VxTrial trial;
    const int ret = vx_try_correction(search->title, search->rendition, correction, &trial, error);

    if (ret >= 0 && is_cured(&trial.alignment)) {
        *search->correction = *correction;
        *search->trial = trial;
    }
    return ret;
}

/* What the trials have made of the slate's own pictures no longer counts. */
static int try_slate(const Search *search, VxSlate slate, VxError *error)
{
    return slate.length ? keep_if(search, &(VxCorrection){ .slate = slate }, is_matched, error) : 0;
}

/* The rungs of a ladder mostly have the same slate, and a trial costs less than a search. */
static int try_slate_of(const Search *search, const VxRenditionMatch *other, VxError *error)
{
    const VxCorrection correction = { .slate = other->correction.slate };
    VxTrial trial;
    int ret;

    if (!correction.slate.length)
        return 0;
    ret = vx_try_correction(search->title, search->rendition, &correction, &trial, error);
    if (ret >= 0 && !trial.alignment.is_unmatched && !trial.alignment.is_time_unsure &&
        trial.offset == other->offset) {
        *search->correction = correction;
        *search->trial = trial;
    }
    return ret;
}

static int correct_slate(const Search *search, VxError *error)
{
    const VxTitle *title = search->title;
    const VxCorrection *correction = search->correction;
    VxSlates slates = { 0 };
    int ret = 0;

    if (search->rendition)
        ret = try_slate_of(search, &title->matches[search->rendition - 1], error);
    if (ret < 0 || correction->slate.length)
        return ret;
    vx_say("%s: looking for a slate, because the inputs do not begin with the same pictures",
           title->inputs[search->rendition].label);
    ret = vx_find_slates(title, search->rendition, &slates, error);
    for (int i = 0; i < slates.count && ret >= 0 && !correction->slate.length; i++)
        ret = try_slate(search, slates.items[i], error);
    return ret;
}

/* Both inputs may begin with black or with bars, and one of them for longer. The user may know. */
static int check_still_opening(const Search *search, VxError *error)
{
    const VxOffset given = search->title->options->offset;
    VxSlates slates;
    int ret;

    if (vx_offset_is_set(given) && given.frames != VX_OFFSET_AUTO)
        return 0;
    ret = vx_find_slates(search->title, search->rendition, &slates, error);
    if (ret < 0 || !slates.count || !slates.is_sure || abs(slates.items->length) < SHORTEST_SLATE)
        return ret;
    return try_slate(search, *slates.items, error);
}

static int correct_orientation(const Search *search, VxError *error)
{
    VxCorrection correction = *search->correction;

    correction.orientation = search->trial->alignment.fit.orientation;
    return correction.orientation ? keep_if(search, &correction, is_upright, error) : 0;
}

static int correct_fields(const Search *search, VxError *error)
{
    const int ret = vx_choose_deinterlacer(search->title, search->rendition, search->trial,
                                           search->correction, error);

    if (ret < 0 || search->correction->deinterlacer == VX_KEEP_FIELDS)
        return ret;
    return vx_try_correction(search->title, search->rendition, search->correction, search->trial,
                             error);
}

/* Once the reference is transposed, its fields are columns, and no trial sees them. */
static bool may_be_deinterlaced(const Search *search)
{
    if (search->correction->orientation & VX_TRANSPOSE)
        return vx_title_reference(search->title)->stream.may_have_fields;
    return search->trial->alignment.fit.is_deinterlaced;
}

/* A slate hides a rotation from a trial, and a rotation hides all else. */
static int correct(const Search *search, VxError *error)
{
    const VxAlignment *alignment = &search->trial->alignment;
    int ret = correct_orientation(search, error);

    if (ret >= 0 && alignment->is_unmatched)
        ret = correct_slate(search, error);
    else if (ret >= 0 && alignment->is_time_unsure)
        ret = check_still_opening(search, error);
    if (ret >= 0 && search->correction->slate.length)
        ret = correct_orientation(search, error);
    if (ret >= 0 && may_be_deinterlaced(search))
        ret = correct_fields(search, error);
    return ret;
}

static int count_offset_frames(const VxTitle *title)
{
    const VxOffset offset = title->options->offset;
    const double frames = offset.seconds * vx_title_reference(title)->stream.rate;

    return offset.seconds ? (int)llround(fmax(fmin(frames, INT_MAX), -INT_MAX)) : offset.frames;
}

int vx_match_renditions(VxTitle *title, bool is_for_parts, VxError *error)
{
    VxTrial trials[VX_MAX_RENDITIONS];
    int ret;

    for (int i = 0; i < title->nb_renditions; i++)
        title->matches[i] = (VxRenditionMatch){ .offset = count_offset_frames(title) };
    if (!needs_trial(title, is_for_parts))
        return 0;
    ret = vx_try_aligning(title, vx_title_all_renditions(title), trials, error);
    for (int i = 0; i < title->nb_renditions && ret >= 0; i++) {
        VxRenditionMatch *match = &title->matches[i];

        if (title->options->align == VX_ALIGN_AUTO)
            ret = correct(&(Search){ title, i, &match->correction, &trials[i] }, error);
        match->offset = trials[i].offset;
        match->alignment = trials[i].alignment;
    }
    return ret;
}
