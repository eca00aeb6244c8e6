/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/survey_opening.h"

#include <math.h>
#include <stdlib.h>

#include "host/pipeline/survey_apply.h"
#include "host/pipeline/survey_look.h"
#include "host/util/message.h"

#define OPENING_LENGTH 10 /* in seconds */

/* One of the rendition's queues, by the time since its oldest frame. */
typedef struct Held {
    const VxFifo *frames;
    int count;
    bool ended;
    double period; /* in seconds */
    bool has_times;
} Held;

static VxFrame *frame_at(const Held *held, int index)
{
    return *(VxFrame **)vx_fifo_at(held->frames, index);
}

static Held view_queue(const VxRendition *rendition, const VxFrameQueue *queue,
                       const VxReader *reader)
{
    const double rate = vx_input_rate(reader->input);
    const bool by_index = rendition->shared->options.pair == VX_PAIR_INDEX;

    return (Held){ &queue->frames, (int)queue->frames.count, queue->ended,
                   rate && !by_index ? 1 / rate : 0.04, !by_index };
}

static double time_at(const Held *held, int index)
{
    const int64_t first = frame_at(held, 0)->time, time = frame_at(held, index)->time;

    if (!held->has_times || first == VMAFX_NO_TIME || time <= first)
        return index * held->period;
    return ((double)time - (double)first) / 1e9;
}

/* The frame that is on screen half a period after this time. */
static int find_frame(const Held *held, double time)
{
    int index = 0;

    while (index + 1 < held->count && time_at(held, index + 1) < time + 0.499 * held->period)
        index++;
    return index;
}

static bool is_suspicious(const VxSurvey *survey)
{
    const VxEvidence *evidence = &survey->evidence;
    const VxFit likely = vx_evidence_judge(evidence, VX_ALL_MISFITS);
    int suspected = vx_fit_misfits(&likely);

    if (survey->has_seen_misfit || (evidence->clues.suggests_crop && !survey->nb_detailed))
        suspected |= VX_MISFIT_CROP;
    if (evidence->clues.suggests_fields)
        suspected |= VX_MISFIT_INTERLACE;
    /* The question of the range also settles the range's tag and the transfer. */
    if (likely.other_misfits & ~(VX_MISFIT_ASPECT | VX_MISFIT_SWAPPED))
        suspected |= VX_MISFIT_RANGE;
    return suspected & vx_evidence_questions(evidence);
}

static bool is_worth_holding(const VxRendition *rendition)
{
    const VxSurvey *survey = &rendition->survey;

    if (!survey->nb_looks || survey->wants_search)
        return true;
    if (vx_survey_has_seen_enough(survey) ||
        (survey->nb_searches >= VX_MAX_SEARCHES && !survey->evidence.is_geometry_sure))
        return false;
    return vx_evidence_questions(&survey->evidence) & vx_survey_correctable(rendition) ||
           is_suspicious(survey);
}

/* The place in the queue of the frame to look at, or of the newest while that has not come. */
static int place_of_next(const VxSurvey *survey, const Held *distorted)
{
    const int64_t place =
        survey->nb_looks ? survey->next_frame - frame_at(distorted, 0)->serial : 0;

    return (int)(place < distorted->count ? place : distorted->count - 1);
}

static bool may_hold_more(const VxRendition *rendition, const Held *distorted,
                          const Held *reference)
{
    return !frame_at(distorted, 0)->is_scarce && !frame_at(reference, 0)->is_scarce &&
           !vx_rendition_is_crowded(rendition);
}

/* Sets the rendition's state if the next look needs a frame. The inputs are read in step. */
static bool asks_for_frame(VxRendition *rendition, const Held *distorted, const Held *reference)
{
    const VxSurvey *survey = &rendition->survey;
    const int place = place_of_next(survey, distorted);
    const double time = time_at(distorted, place);
    const double newest = time_at(reference, reference->count - 1);
    const int reach = survey->wants_search ? vx_rendition_reach(rendition) : 0;

    if (!may_hold_more(rendition, distorted, reference))
        return false;
    if (!reference->ended && newest < 2 * OPENING_LENGTH &&
        (newest + reference->period / 2 < time + survey->lag ||
         (reach && reference->count <= find_frame(reference, time) + reach))) {
        rendition->state = VX_WANTS_REFERENCE;
        return true;
    }
    if (!distorted->ended && survey->nb_looks && time < OPENING_LENGTH &&
        frame_at(distorted, place)->serial < survey->next_frame) {
        rendition->state = VX_WANTS_DISTORTED;
        return true;
    }
    return false;
}

static int search_held(VxRendition *rendition, const Held *distorted, int place,
                       const Held *reference)
{
    VxSurvey *survey = &rendition->survey;
    const int reach = vx_rendition_reach(rendition);
    const int centre = find_frame(reference, time_at(distorted, place));
    const int first = vx_max(centre - reach, 0);
    const int count = vx_min(centre + reach + 1, reference->count) - first;
    VxCandidates candidates = { .frames = calloc(count, sizeof(VxFrame *)), .count = count };
    VxFrame *frame = frame_at(distorted, place);
    int ret;

    if (!candidates.frames)
        return vx_log_out_of_memory(&rendition->logger);
    for (int i = 0; i < count; i++)
        candidates.frames[i] = frame_at(reference, first + i);
    candidates.expected =
        vx_max(find_frame(reference, time_at(distorted, place) + survey->lag) - first, 0);
    ret = vx_survey_search(rendition, frame, &candidates);
    free(candidates.frames);
    if (ret < 0)
        return ret;

    vx_survey_plan_next_look(survey, frame->serial);
    if (candidates.match >= 0)
        survey->lag = time_at(reference, first + candidates.match) - time_at(distorted, place);
    /* The encode may start before the reference. A frame beyond the reach cannot lie there. */
    if (!survey->evidence.is_geometry_sure && survey->nb_searches == 1 &&
        (candidates.match < 0 || vx_survey_may_be_motion(rendition, &survey->evidence.geometry)))
        survey->next_frame =
            frame->serial + VX_LOOK_GAP +
            (int)fmin(reach * reference->period / distorted->period, VX_LAST_LOOK / 2.0);
    return 0;
}

static int look_at_held(VxRendition *rendition, const Held *distorted, const Held *reference)
{
    VxSurvey *survey = &rendition->survey;
    const int place = place_of_next(survey, distorted);
    VxFrame *frame = frame_at(distorted, place);
    const int partner = find_frame(reference, time_at(distorted, place) + survey->lag);
    int ret;

    if (survey->wants_search)
        return search_held(rendition, distorted, place, reference);
    ret = vx_survey_glance(rendition, frame, frame_at(reference, partner));
    if (survey->wants_search)
        survey->next_frame = frame->serial;
    else
        vx_survey_plan_next_look(survey, frame->serial);
    return ret;
}

int vx_survey_advance_opening(VxRendition *rendition, VxOpening *opening)
{
    const Held distorted = view_queue(rendition, &rendition->distorted_queue, rendition->distorted);
    const Held reference = view_queue(rendition, &rendition->reference_queue, rendition->reference);
    const VxSurvey *survey = &rendition->survey;

    *opening = VX_OPENING_WAITS;
    while (is_worth_holding(rendition)) {
        int ret;

        if (asks_for_frame(rendition, &distorted, &reference))
            return 0;
        if (survey->nb_looks &&
            frame_at(&distorted, place_of_next(survey, &distorted))->serial <= survey->last_frame)
            break;
        if ((ret = look_at_held(rendition, &distorted, &reference)) < 0)
            return ret;
    }
    *opening = VX_OPENING_DONE;
    if (distorted.ended && frame_at(&distorted, distorted.count - 1)->serial == survey->last_frame)
        *opening = VX_OPENING_SAW_ALL;
    return 0;
}
