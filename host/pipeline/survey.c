/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/survey.h"

#include <math.h>
#include <stdlib.h>

#include "host/pipeline/survey_clues.h"
#include "host/pipeline/survey_findings.h"
#include "host/pipeline/survey_look.h"
#include "host/util/message.h"

/* Frames this far apart meet every phase of a telecine. After a few looks, the gaps double. */
#define GAP            7
#define NB_EVEN_LOOKS  6
#define TELECINE_CYCLE 20   /* frames after which its phase recurs, before and after undoing it */
#define MAX_DETAILED   11   /* looks at frames that are not flat */
#define LAST_FRAME     7200 /* that is looked at, if all before are flat */
#define MAX_SEARCHES   4    /* in the opening, and as many again later */
#define OPENING_LENGTH 10   /* in seconds */

bool vx_survey_may_adjust(const VxRendition *rendition)
{
    return vx_survey_correctable(rendition);
}

static void begin(VxRendition *rendition)
{
    VxSurvey *survey = &rendition->survey;

    survey->distorted_reader = rendition->distorted;
    survey->reference_reader = rendition->reference;
    survey->evidence.clues = vx_read_clues(rendition->distorted, rendition->reference);
}

static void plan_next_look(VxSurvey *survey, int64_t frame)
{
    int64_t gap = GAP;

    if (survey->evidence.nb_deinterlaced == 1)
        gap = TELECINE_CYCLE;
    else if (survey->nb_detailed >= NB_EVEN_LOOKS)
        gap = (GAP << (survey->nb_detailed - NB_EVEN_LOOKS + 1)) - 1;
    else if (!survey->nb_detailed && frame > 4 * GAP)
        gap = frame / 4;
    survey->nb_looks++;
    survey->wants_search = false;
    survey->last_frame = frame;
    survey->next_frame = frame + gap;
}

static bool has_seen_enough(const VxSurvey *survey)
{
    return !vx_evidence_questions(&survey->evidence) || survey->nb_detailed >= MAX_DETAILED ||
           survey->next_frame > LAST_FRAME;
}

/* A part leaves it to the others to explain the shapes, unless it has seen all that one pass sees.
 */
static int last_questions(const VxRendition *rendition)
{
    const VxPartState *part = &rendition->shared->part;

    if (vx_part_has_earlier(part) || (vx_part_has_later(part) && !part->task.head.is_trial &&
                                      !has_seen_enough(&rendition->survey)))
        return VX_ALL_MISFITS & ~VX_MISFIT_ASPECT;
    return VX_ALL_MISFITS;
}

static void end(VxRendition *rendition)
{
    rendition->survey.is_over = rendition->stats.alignment.is_fit_known = true;
    vx_survey_free(&rendition->survey);
}

/* The opening's answers stand, since frames have been scored by them. */
static void add_late_findings(VxRendition *rendition)
{
    VxAlignment *alignment = &rendition->stats.alignment;
    const VxFit late = vx_evidence_judge(&rendition->survey.evidence, last_questions(rendition));
    VxFit *fit = &alignment->fit;
    const int early = vx_fit_misfits(fit);

    if (!(early & (VX_MISFIT_CROP | VX_MISFIT_ROTATION))) {
        fit->distorted = late.distorted;
        fit->reference = late.reference;
        fit->is_rough = late.is_rough;
        fit->orientation = late.orientation;
    }
    if (!(early & (VX_MISFIT_RANGE | VX_MISFIT_MATRIX))) {
        fit->from = late.from;
        fit->to = late.to;
    } else if (!(early & VX_MISFIT_MATRIX)) {
        fit->from.matrix = late.from.matrix;
        fit->to.matrix = late.to.matrix;
    }
    if (!(early & VX_MISFIT_MATRIX))
        fit->is_clipped = late.is_clipped;
    fit->is_deinterlaced |= late.is_deinterlaced;
    fit->other_misfits |= late.other_misfits;
    fit->late_misfits = vx_fit_misfits(fit) & ~early;
    alignment->is_fit_late = fit->late_misfits & VX_CORRECTABLE_MISFITS;
    rendition->survey.untold = fit->late_misfits;
}

static int tell_untold(VxRendition *rendition)
{
    const int misfits = rendition->survey.untold;

    rendition->survey.untold = 0;
    return vx_survey_tell(rendition, misfits);
}

/* Puts the fit to use, whether it has been measured here or comes from a task file. */
static int start_scoring(VxRendition *rendition)
{
    const VxAlignment *alignment = &rendition->stats.alignment;
    const int misfits = vx_fit_misfits(&alignment->fit);
    VxSurvey *survey = &rendition->survey;
    int ret;

    survey->is_open = true;
    survey->nb_searches = 0;
    survey->untold = misfits & alignment->fit.late_misfits;
    if (!alignment->is_fit_late)
        survey->untold &= ~VX_CORRECTABLE_MISFITS;
    if ((ret = vx_survey_apply(rendition, misfits & ~survey->untold)) < 0 ||
        (ret = vx_survey_tell(rendition, misfits & ~survey->untold)) < 0)
        return ret;
    return vx_survey_tell_unknowns(rendition);
}

/* `forced` are the questions that get an answer now, even if it rests on a single pair. */
static int close_opening(VxRendition *rendition, int forced)
{
    VxSurvey *survey = &rendition->survey;
    VxFit *fit = &rendition->stats.alignment.fit;
    const bool is_last = forced == VX_ALL_MISFITS || has_seen_enough(survey);

    *fit = vx_evidence_judge(&survey->evidence, is_last ? last_questions(rendition) : forced);
    fit->unknowns = vx_evidence_unknowns(&survey->evidence) & vx_survey_correctable(rendition);
    if (is_last)
        end(rendition);
    return start_scoring(rendition);
}

static int replay(VxRendition *rendition)
{
    end(rendition);
    return start_scoring(rendition);
}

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
    if (suspected & ~(VX_MISFIT_CROP | VX_MISFIT_ROTATION | VX_MISFIT_ASPECT | VX_MISFIT_INTERLACE |
                      VX_MISFIT_SWAPPED))
        suspected |= VX_MISFIT_RANGE;
    return suspected & vx_evidence_questions(evidence);
}

static bool is_worth_holding(const VxRendition *rendition)
{
    const VxSurvey *survey = &rendition->survey;

    if (!survey->nb_looks || survey->wants_search)
        return true;
    if (has_seen_enough(survey) ||
        (survey->nb_searches >= MAX_SEARCHES && !survey->evidence.is_geometry_sure))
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

    plan_next_look(survey, frame->serial);
    if (candidates.match >= 0)
        survey->lag = time_at(reference, first + candidates.match) - time_at(distorted, place);
    /* The encode may start before the reference. A frame beyond the reach cannot lie there. */
    if (!survey->evidence.is_geometry_sure && survey->nb_searches == 1 &&
        (candidates.match < 0 || vx_survey_may_be_motion(rendition, &survey->evidence.geometry)))
        survey->next_frame =
            frame->serial + GAP +
            (int)fmin(reach * reference->period / distorted->period, LAST_FRAME / 2.0);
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
        plan_next_look(survey, frame->serial);
    return ret;
}

static int open_with_frames(VxRendition *rendition, const Held *distorted, const Held *reference)
{
    VxSurvey *survey = &rendition->survey;

    while (is_worth_holding(rendition)) {
        int ret;

        if (asks_for_frame(rendition, distorted, reference))
            return 0;
        if (survey->nb_looks &&
            frame_at(distorted, place_of_next(survey, distorted))->serial <= survey->last_frame)
            break;
        if ((ret = look_at_held(rendition, distorted, reference)) < 0)
            return ret;
    }
    if (distorted->ended && frame_at(distorted, distorted->count - 1)->serial == survey->last_frame)
        return close_opening(rendition, VX_ALL_MISFITS);
    return close_opening(rendition, VX_CORRECTABLE_MISFITS);
}

int vx_survey_open(VxRendition *rendition)
{
    const Held distorted = view_queue(rendition, &rendition->distorted_queue, rendition->distorted);
    const Held reference = view_queue(rendition, &rendition->reference_queue, rendition->reference);
    VxSurvey *survey = &rendition->survey;

    if ((!distorted.count && distorted.ended) || (!reference.count && reference.ended)) {
        survey->is_open = survey->is_over = true;
        return 0;
    }
    if (!distorted.count || !reference.count) {
        rendition->state = distorted.count ? VX_WANTS_REFERENCE : VX_WANTS_DISTORTED;
        return 0;
    }
    if (!survey->distorted_reader)
        begin(rendition);
    if (rendition->stats.alignment.is_fit_known)
        return replay(rendition);
    return open_with_frames(rendition, &distorted, &reference);
}

static int look_at_pair(VxRendition *rendition, VxFrame *distorted, VxFrame *reference)
{
    VxSurvey *survey = &rendition->survey;
    int ret = vx_survey_glance(rendition, distorted, reference);

    if (ret >= 0 && survey->wants_search && survey->nb_searches < MAX_SEARCHES)
        ret = vx_survey_search(rendition, distorted,
                               &(VxCandidates){ .frames = &reference, .count = 1 });
    plan_next_look(survey, distorted->serial);
    return ret;
}

int vx_survey_sample(VxRendition *rendition, VxFrame *distorted, VxFrame *reference)
{
    VxSurvey *survey = &rendition->survey;
    VxFit settled;
    int ret;

    if (survey->is_over)
        return rendition->nb_sent ? tell_untold(rendition) : 0;
    if (!survey->distorted_reader)
        begin(rendition);
    if (distorted->serial < survey->next_frame)
        return 0;
    if ((ret = look_at_pair(rendition, distorted, reference)) < 0)
        return ret;
    if (!survey->is_open)
        return close_opening(rendition, vx_survey_correctable(rendition));

    /* A finding that the checks of time must know of does not wait for the other questions. */
    settled = vx_evidence_judge(&survey->evidence, 0);
    if (vx_fit_misfits(&settled) & ~vx_fit_misfits(&rendition->stats.alignment.fit) &
        (VX_MISLEADING_MISFITS | VX_MISFIT_CROP))
        survey->explains_times = true;
    return has_seen_enough(survey) ? vx_survey_conclude(rendition) : 0;
}

int vx_survey_conclude(VxRendition *rendition)
{
    if (!rendition->survey.is_open)
        return 0;
    if (!rendition->survey.is_over) {
        add_late_findings(rendition);
        end(rendition);
    }
    return tell_untold(rendition);
}

void vx_survey_free(VxSurvey *survey)
{
    vx_snapshot_free(&survey->distorted);
    vx_snapshot_free(&survey->reference);
}
