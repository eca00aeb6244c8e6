/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Receives the renditions' scores, and gives the caller its frames back with them. */

#include "host/pipeline/advance.h"
#include "host/pipeline/flow.h"
#include "host/pipeline/scoring.h"
#include "host/pipeline/warn.h"
#include "host/score/scorer.h"
#include "host/util/message.h"

/* So many scored frames may wait for a rendition that has a gap, and then leave without it. */
#define MAX_OVERDUE        64
#define MAX_OVERDUE_SCARCE 2

/* The earliest reference frame whose scores a frame of the first input may still ask for. */
static int64_t first_needed(const VmafxPipeline *pipeline)
{
    const VxPlacedFrame *next = vx_output_next(&pipeline->output);
    const bool has_paired_frames =
        pipeline->output.frames.count > (size_t)pipeline->output.nb_unpaired;

    if (next && next->reference_frame >= 0)
        return next->reference_frame;
    if (has_paired_frames)
        return 0; /* they wait behind a frame without a partner */
    return vx_advance_is_draining(pipeline->renditions)
               ? INT64_MAX
               : pipeline->renditions->pairing.reference_frame;
}

/* Moves a rendition's next scores to the output. Returns -EAGAIN if there are none. */
static int receive(VmafxPipeline *pipeline, VxRendition *rendition, bool wait)
{
    VmafxScores scores;
    int ret;

    if (vx_advance_is_draining(rendition))
        vx_scoring_end(rendition);
    if ((ret = vx_scoring_receive(rendition, &scores, wait)) < 0)
        return ret;
    /* A fault of space or colour can look like one of time, so the survey has the first word. */
    if (!rendition->given.is_used && rendition->survey.is_over &&
        (ret = vx_warn_about_mismatch(rendition)) < 0)
        return ret;

    if (rendition->index)
        vx_output_skip_to(&pipeline->output, rendition->index, first_needed(pipeline));
    if (vx_output_add_scores(&pipeline->output, rendition->index, &scores,
                             rendition->scorer->results.nb_metrics) < 0)
        return vx_log_out_of_memory(&pipeline->shared.logger);
    return vx_flow_advance(pipeline, rendition);
}

/* Whether the rendition has not yet paired this reference frame, since it looks at later ones
 * first. */
static bool is_looking_ahead(const VxRendition *rendition, int64_t reference_frame)
{
    return rendition->reference_queue.frames.count > 2 &&
           rendition->pairing.reference_frame <= reference_frame + VX_MAX_LAG + 1;
}

static bool is_overdue(const VmafxPipeline *pipeline, const VxRendition *rendition)
{
    const VxOutputQueue *output = &pipeline->output;
    const size_t nb_waiting = output->frames.count < output->scores[0].count
                                  ? output->frames.count
                                  : output->scores[0].count;

    if (pipeline->renditions->has_scarce_frames)
        return nb_waiting > MAX_OVERDUE_SCARCE;
    return nb_waiting > MAX_OVERDUE &&
           !is_looking_ahead(rendition, vx_output_next(output)->reference_frame);
}

/* Returns 0 once the rendition has given all that it will for this reference frame, else -EAGAIN.
 */
static int await_scores(VmafxPipeline *pipeline, VxRendition *rendition, int64_t reference_frame,
                        bool wait)
{
    while (!vx_output_skip_to(&pipeline->output, rendition->index, reference_frame)) {
        const bool is_last_try =
            vx_advance_is_draining(rendition) || is_overdue(pipeline, rendition);
        const int ret = receive(pipeline, rendition, wait || is_last_try);

        if (ret == -EAGAIN && is_last_try)
            return 0;
        if (ret < 0)
            return ret;
    }
    return 0;
}

/* Returns 0 if the next frame can leave, else -EAGAIN. */
static int await_next_frame(VmafxPipeline *pipeline, bool wait)
{
    const VxPlacedFrame *next = vx_output_next(&pipeline->output);
    const int64_t reference_frame = next ? next->reference_frame : -1;
    int ret = next ? 0 : -EAGAIN;

    for (int i = 0; i < pipeline->shared.nb_renditions && ret >= 0 && reference_frame >= 0; i++)
        ret = await_scores(pipeline, &pipeline->renditions[i], reference_frame, wait);
    /* At the reference's rate, a frame is in later pairs too. */
    while (ret >= 0 && reference_frame >= 0 &&
           vx_output_next(&pipeline->output)->frame->nb_users > 1)
        ret = receive(pipeline, pipeline->renditions,
                      wait || vx_advance_is_draining(pipeline->renditions));
    return ret;
}

/*
 * Receives the scores that no frame waits for yet, and blocks for those that hold their rendition
 * up. Returns -EAGAIN if there were none.
 */
static int make_room(VmafxPipeline *pipeline)
{
    int status = -EAGAIN;

    for (int i = 0; i < pipeline->shared.nb_renditions; i++) {
        VxRendition *rendition = &pipeline->renditions[i];
        const bool is_held_up =
            rendition->state == VX_WANTS_ROOM || vx_advance_is_draining(rendition);
        int ret;

        if (!is_held_up && vx_output_next(&pipeline->output))
            continue;
        ret = receive(pipeline, rendition, is_held_up);
        if (ret >= 0)
            status = 0;
        else if (ret != -EAGAIN)
            return ret;
    }
    return status;
}

int vmafx_pipeline_pull(VmafxPipeline *pipeline, const VmafxScoredFrame **frame, bool wait)
{
    int ret;

    VX_REQUIRE_PHASE(pipeline, VX_PHASE_FRAMES);
    VX_REQUIRE(&pipeline->shared.logger, frame != NULL);
    *frame = NULL;
    if (pipeline->failure)
        return pipeline->failure;

    while ((ret = await_next_frame(pipeline, wait)) == -EAGAIN)
        if ((ret = make_room(pipeline)) < 0)
            break;
    if (ret == -EAGAIN && vx_flow_count(pipeline, VX_FINISHED) == pipeline->shared.nb_renditions) {
        pipeline->is_pulled = true;
        return VMAFX_EOF;
    }
    if (ret < 0)
        return vx_flow_note(pipeline, ret);

    *frame = vx_output_take(&pipeline->output);
    /* The frame is the caller's already, so an error from here on shows in the next call. */
    if ((*frame)->reference_frame < 0)
        vx_flow_note(pipeline, vx_flow_advance(pipeline, pipeline->renditions));
    return 0;
}

const VmafxMetric *vmafx_pipeline_metrics(const VmafxPipeline *pipeline, int index, int *count)
{
    const VxRendition *rendition = vx_pipeline_rendition(pipeline, index);
    const VxResults *results = rendition && rendition->scorer ? &rendition->scorer->results : NULL;

    if (count)
        *count = results ? results->nb_metrics : 0;
    return results ? results->metrics : NULL;
}
