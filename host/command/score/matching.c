/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/matching.h"

#include <math.h>

#include "host/command/console.h"
#include "host/command/score/deinterlacing.h"
#include "host/command/score/slate.h"
#include "host/command/score/trial.h"

#define SAME_START 1e-5 /* seconds; ffprobe gives a file's start in whole microseconds */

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
    for (int i = 0; i < title->nb_renditions && is_for_parts; i++)
        if (has_two_readings(&title->inputs[i], vx_title_reference(title)))
            return true;
    return is_for_parts && options->offset.frames == VX_OFFSET_AUTO;
}

/* One rendition, while its corrections are sought. The trial is always that of the correction. */
typedef struct Search {
    const VxTitle *title;
    int rendition;
    VxCorrection *correction;
    VxTrial *trial;
} Search;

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

static int try_slates(const Search *search, const VxSlate *slates, int count, VxError *error)
{
    VxCorrection correction = *search->correction;
    int ret = 0;

    for (int i = 0; i < count && ret >= 0 && !is_matched(&search->trial->alignment); i++) {
        correction.slate = slates[i];
        if (slates[i].length)
            ret = keep_if(search, &correction, is_matched, error);
    }
    return ret;
}

/* The rungs of a ladder mostly have the same slate, and a trial costs less than a search. */
static int correct_slate(const Search *search, VxError *error)
{
    const VxTitle *title = search->title;
    VxSlate slates[VX_MAX_SLATES];
    int count = 0, ret = 0;

    if (search->rendition)
        ret = try_slates(search, &title->matches[search->rendition - 1].correction.slate, 1, error);
    if (ret < 0 || is_matched(&search->trial->alignment))
        return ret;
    vx_say("%s: looking for a slate, because the inputs do not begin with the same pictures",
           title->inputs[search->rendition].label);
    ret = vx_find_slates(title, search->rendition, slates, &count, error);
    return ret < 0 ? ret : try_slates(search, slates, count, error);
}

static int correct_orientation(const Search *search, VxError *error)
{
    VxCorrection correction = *search->correction;

    correction.orientation = search->trial->alignment.fit.orientation;
    return keep_if(search, &correction, is_upright, error);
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

/* Each fault hides those after it from a trial. */
static int correct(const Search *search, VxError *error)
{
    const VxAlignment *alignment = &search->trial->alignment;
    bool is_deinterlaced;
    int ret = 0;

    if (!is_matched(alignment))
        ret = correct_slate(search, error);
    /* Once the reference is transposed, its fields are columns, and no trial sees them. */
    is_deinterlaced = alignment->fit.is_deinterlaced;
    if (ret >= 0 && !is_upright(alignment))
        ret = correct_orientation(search, error);
    if (ret >= 0 && (is_deinterlaced || alignment->fit.is_deinterlaced))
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
    VxTrial trials[VMAFX_MAX_RENDITIONS];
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
