/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/survey.h"

#include "host/pipeline/survey_apply.h"
#include "host/pipeline/survey_clues.h"
#include "host/pipeline/survey_findings.h"
#include "host/pipeline/survey_look.h"
#include "host/pipeline/survey_opening.h"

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

/* A part leaves the shapes for others to explain, unless it has seen all that one pass sees. */
static int last_questions(const VxRendition *rendition)
{
    const VxPartState *part = &rendition->shared->part;

    if (vx_part_has_earlier(part) || (vx_part_has_later(part) && !part->task.head.is_trial &&
                                      !vx_survey_has_seen_enough(&rendition->survey)))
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
    ret = vx_survey_apply(rendition, misfits & ~survey->untold);
    return ret < 0 ? ret : vx_survey_tell(rendition, misfits & ~survey->untold);
}

/* What can be corrected gets its answer now, even if that rests on a single pair. */
static int close_opening(VxRendition *rendition, bool has_seen_all)
{
    VxSurvey *survey = &rendition->survey;
    VxFit *fit = &rendition->stats.alignment.fit;
    const bool is_last = has_seen_all || vx_survey_has_seen_enough(survey);
    const int forced =
        rendition->given.is_used ? vx_survey_correctable(rendition) : VX_CORRECTABLE_MISFITS;

    *fit = vx_evidence_judge(&survey->evidence, is_last ? last_questions(rendition) : forced);
    fit->unknowns = vx_evidence_unknowns(&survey->evidence) & vx_survey_correctable(rendition);
    /* A guess at RGB's matrix is not worth a warning later. */
    survey->evidence.clues.is_matrix_free = false;
    if (is_last)
        end(rendition);
    return start_scoring(rendition);
}

static int replay(VxRendition *rendition)
{
    end(rendition);
    return start_scoring(rendition);
}

static bool is_void(const VxFrameQueue *queue)
{
    return queue->ended && !queue->frames.count;
}

int vx_survey_open(VxRendition *rendition)
{
    const VxFrameQueue *distorted = &rendition->distorted_queue;
    const VxFrameQueue *reference = &rendition->reference_queue;
    VxSurvey *survey = &rendition->survey;
    VxOpening opening;
    int ret;

    if (is_void(distorted) || is_void(reference)) {
        survey->is_open = survey->is_over = true;
        return 0;
    }
    if (!distorted->frames.count || !reference->frames.count) {
        rendition->state = distorted->frames.count ? VX_WANTS_REFERENCE : VX_WANTS_DISTORTED;
        return 0;
    }
    if (!survey->distorted_reader)
        begin(rendition);
    if (rendition->stats.alignment.is_fit_known)
        return replay(rendition);
    if ((ret = vx_survey_advance_opening(rendition, &opening)) < 0 || opening == VX_OPENING_WAITS)
        return ret;
    return close_opening(rendition, opening == VX_OPENING_SAW_ALL);
}

void vx_survey_reopen(VxRendition *rendition)
{
    VxAlignment *alignment = &rendition->stats.alignment;

    if (vx_fit_misfits(&alignment->fit) || !(alignment->fit.unknowns & VX_MISFIT_CROP) ||
        rendition->shared->part.task.inputs[rendition->index].alignment.is_fit_known)
        return;
    vx_survey_free(&rendition->survey);
    rendition->survey = (VxSurvey){ 0 };
    alignment->fit = (VxFit){ 0 };
    alignment->is_fit_known = false;
}

static int look_at_pair(VxRendition *rendition, VxFrame *distorted, VxFrame *reference)
{
    VxSurvey *survey = &rendition->survey;
    int ret = vx_survey_glance(rendition, distorted, reference);

    if (ret >= 0 && survey->wants_search && survey->nb_searches < VX_MAX_SEARCHES)
        ret = vx_survey_search(rendition, distorted,
                               &(VxCandidates){ .frames = &reference, .count = 1 });
    vx_survey_plan_next_look(survey, distorted->serial);
    return ret;
}

static int sample(VxRendition *rendition, VxFrame *distorted, VxFrame *reference)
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
        return close_opening(rendition, false);

    /* A finding that the checks of time must know of does not wait for the other questions. */
    settled = vx_evidence_judge(&survey->evidence, 0);
    if (vx_fit_misfits(&settled) & ~vx_fit_misfits(&rendition->stats.alignment.fit) &
        (VX_MISLEADING_MISFITS | VX_MISFIT_CROP))
        survey->explains_times = true;
    return vx_survey_has_seen_enough(survey) ? vx_survey_conclude(rendition) : 0;
}

int vx_survey_sample(VxRendition *rendition, VxFrame *distorted, VxFrame *reference)
{
    const int ret = sample(rendition, distorted, reference);

    return ret < 0 || rendition->nb_sent ? ret : vx_survey_tell_unknowns(rendition);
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
