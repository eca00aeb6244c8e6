/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Pushing and pulling. After each push, and each time that scores are received, the renditions
 * advance as far as they can. So their states always say what the pipeline needs next.
 */

#include "host/pipeline/advance.h"
#include "host/pipeline/pipeline.h"
#include "host/pipeline/scoring.h"
#include "host/pipeline/warn.h"
#include "host/score/scorer.h"
#include "host/util/message.h"

/*
 * So many scored frames may wait for a rendition that has a gap. Then they leave without its
 * scores.
 */
#define MAX_OVERDUE        64
#define MAX_OVERDUE_SCARCE 2

static int remember_failure(VmafxPipeline *pipeline, int status)
{
    if (status < 0 && status != -EAGAIN)
        pipeline->failure = status;
    return status;
}

/* Only the first input's frames are passed on. */
static int pass_on(VmafxPipeline *pipeline, const VxRendition *rendition, VxPlacedFrame placed)
{
    if (rendition->index)
        vx_frame_unref(placed.frame);
    else if (vx_output_add_frame(&pipeline->output, placed) < 0)
        return vx_log_out_of_memory(&pipeline->shared.logger);
    return 0;
}

static int advance(VmafxPipeline *pipeline, VxRendition *rendition)
{
    VxPlacedFrame placed;
    int ret;

    do {
        /* No scorer limits the frames without a partner, so each must leave before the next. */
        if (!rendition->index && pipeline->output.nb_unpaired) {
            rendition->state = VX_WANTS_ROOM;
            return 0;
        }
        ret = vx_advance(rendition, &placed);
        if (ret >= 0 && placed.frame)
            ret = pass_on(pipeline, rendition, placed);
    } while (ret >= 0 && placed.frame);
    return ret;
}

static int count_in_state(const VmafxPipeline *pipeline, VxRenditionState state)
{
    int count = 0;

    for (int i = 0; i < pipeline->shared.nb_renditions; i++)
        count += pipeline->renditions[i].state == state;
    return count;
}

bool vmafx_pipeline_wants(const VmafxPipeline *pipeline, int input)
{
    int nb_wanting;

    if (!pipeline || pipeline->phase != VX_PHASE_FRAMES || pipeline->failure || input < 0)
        return false;
    if (input < pipeline->shared.nb_renditions)
        return pipeline->renditions[input].state == VX_WANTS_DISTORTED;

    /* The reference moves on only when all ask for it, so no rendition piles up frames. */
    nb_wanting = count_in_state(pipeline, VX_WANTS_REFERENCE);
    return input == pipeline->shared.nb_renditions && nb_wanting &&
           nb_wanting + count_in_state(pipeline, VX_FINISHED) == pipeline->shared.nb_renditions;
}

/* The caller's frame in today's layout. */
typedef struct WholeFrame {
    VmafxFrame frame;
    VmafxInput description;
} WholeFrame;

static int copy_frame(const VmafxPipeline *pipeline, WholeFrame *copy, const VmafxFrame *frame)
{
    VxError error;
    int ret = VX_COPY_SIZED(VmafxFrame, &copy->frame, frame, pts, &error);

    if (ret >= 0 && copy->frame.description) {
        ret =
            VX_COPY_SIZED(VmafxInput, &copy->description, copy->frame.description, format, &error);
        copy->frame.description = &copy->description;
    }
    return vx_log_error(&pipeline->shared.logger, ret, &error);
}

/* A NULL frame is the input's end. */
static int enqueue(VmafxPipeline *pipeline, int input, VxFrame *frame)
{
    const bool is_reference = input == pipeline->shared.nb_renditions;
    int ret = 0;

    for (int i = 0; i < pipeline->shared.nb_renditions && ret >= 0; i++) {
        VxRendition *rendition = &pipeline->renditions[i];

        if (rendition->state == VX_FINISHED || (!is_reference && i != input))
            continue;
        if (vx_frame_queue_add(is_reference ? &rendition->reference_queue
                                            : &rendition->distorted_queue,
                               frame) < 0)
            return vx_log_out_of_memory(&pipeline->shared.logger);
        ret = advance(pipeline, rendition);
    }
    return ret;
}

static int push(VmafxPipeline *pipeline, VxPipelineInput *input, VmafxFrame *given)
{
    VxShared *shared = &pipeline->shared;
    const bool is_preroll = given && vx_part_is_preroll(&shared->part, input->index, given);
    VxFrame *frame = NULL;
    VxError error;
    int ret = vx_part_check_frame(&shared->part, input, given, &error);

    if (ret < 0 || is_preroll) {
        if (given)
            vx_picture_release(&given->picture);
        return vx_log_error(&shared->logger, ret, &error);
    }
    if (given && !(frame = vx_input_take_frame(input, given)))
        return vx_log_out_of_memory(&shared->logger);
    ret = enqueue(pipeline, input->index, frame);
    vx_frame_unref(frame);
    return ret;
}

int vmafx_pipeline_push(VmafxPipeline *pipeline, int input, const VmafxFrame *frame)
{
    WholeFrame copy = { 0 };

    VX_REQUIRE_PHASE(pipeline, VX_PHASE_FRAMES);
    VX_REQUIRE(&pipeline->shared.logger, input >= 0 && input < vmafx_pipeline_nb_inputs(pipeline));
    VX_REQUIRE(&pipeline->shared.logger, !pipeline->renditions->given.is_used);
    if (frame && copy_frame(pipeline, &copy, frame) < 0)
        return -EINVAL;
    if (pipeline->failure) {
        vx_picture_release(&copy.frame.picture);
        return pipeline->failure;
    }
    if (!vmafx_pipeline_wants(pipeline, input))
        return -EAGAIN;
    return remember_failure(pipeline,
                            push(pipeline, &pipeline->inputs[input], frame ? &copy.frame : NULL));
}

static int check_given_pair(const VmafxPipeline *pipeline, const VmafxFrame *distorted,
                            const VmafxFrame *reference, VxError *error)
{
    const VxRendition *rendition = pipeline->renditions;
    const VxShared *shared = &pipeline->shared;

    if (shared->nb_renditions > 1 || shared->options.offset || shared->part.is_part)
        return vx_fail(error, "vmafx_pipeline_push_pair() takes one rendition, and neither the "
                              "option offset nor part");
    if (!rendition->given.is_used && pipeline->inputs->nb_frames)
        return vx_fail(error, "vmafx_pipeline_push_pair() cannot follow vmafx_pipeline_push()");
    if (reference && !distorted)
        return vx_fail(error, "a pair has a reference frame but no distorted one");
    if (reference && (reference->number < 0 || reference->number < rendition->given.last_reference))
        return vx_fail(error,
                       "reference frame %" PRId64 " comes after frame %" PRId64
                       "; the numbers start at 0, and must not fall",
                       reference->number, rendition->given.last_reference);
    return 0;
}

static int push_pair(VmafxPipeline *pipeline, const VmafxFrame *distorted,
                     const VmafxFrame *reference)
{
    VxRendition *rendition = pipeline->renditions;
    VxGivenPair pair = { .distorted_number = distorted->number, .reference_number = -1 };
    int ret;

    pair.distorted = vx_input_take_frame(&pipeline->inputs[0], distorted);
    if (reference) {
        pair.reference = vx_input_take_frame(&pipeline->inputs[1], reference);
        pair.reference_number = reference->number;
    }
    if (!pair.distorted || (reference && !pair.reference))
        ret = vx_log_out_of_memory(&pipeline->shared.logger);
    else
        ret = vx_advance_given_pair(rendition, &pair);
    vx_frame_unref(pair.reference);
    if (ret < 0) {
        vx_frame_unref(pair.distorted);
        return ret;
    }
    return pass_on(pipeline, rendition, (VxPlacedFrame){ pair.distorted, pair.reference_number });
}

int vmafx_pipeline_push_pair(VmafxPipeline *pipeline, const VmafxFrame *distorted,
                             const VmafxFrame *reference)
{
    WholeFrame dis = { 0 }, ref = { 0 };
    VxError error;
    int ret;

    VX_REQUIRE_PHASE(pipeline, VX_PHASE_FRAMES);
    if ((distorted && copy_frame(pipeline, &dis, distorted) < 0) ||
        (reference && copy_frame(pipeline, &ref, reference) < 0))
        return -EINVAL;
    distorted = distorted ? &dis.frame : NULL;
    reference = reference ? &ref.frame : NULL;
    if ((ret = check_given_pair(pipeline, distorted, reference, &error)) < 0)
        return vx_log_error(&pipeline->shared.logger, ret, &error);
    if (pipeline->failure) {
        vx_picture_release(&dis.frame.picture);
        vx_picture_release(&ref.frame.picture);
        return pipeline->failure;
    }
    if (distorted && !vmafx_pipeline_wants(pipeline, 0))
        return -EAGAIN;

    pipeline->renditions->given.is_used = true;
    if (distorted)
        ret = push_pair(pipeline, distorted, reference);
    else
        pipeline->renditions->distorted_queue.ended = true;
    if (ret >= 0)
        ret = advance(pipeline, pipeline->renditions);
    return remember_failure(pipeline, ret);
}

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
    if (!rendition->given.is_used && (ret = vx_warn_about_mismatch(rendition)) < 0)
        return ret;

    if (rendition->index)
        vx_output_skip_to(&pipeline->output, rendition->index, first_needed(pipeline));
    if (vx_output_add_scores(&pipeline->output, rendition->index, &scores,
                             rendition->scorer->results.nb_metrics) < 0)
        return vx_log_out_of_memory(&pipeline->shared.logger);
    return advance(pipeline, rendition);
}

static bool is_overdue(const VmafxPipeline *pipeline)
{
    return pipeline->output.scores[0].count >
           (pipeline->renditions->has_scarce_frames ? MAX_OVERDUE_SCARCE : MAX_OVERDUE);
}

/* Returns 0 once the rendition has given all that it will for this reference frame, else -EAGAIN.
 */
static int await_scores(VmafxPipeline *pipeline, VxRendition *rendition, int64_t reference_frame,
                        bool wait)
{
    while (!vx_output_skip_to(&pipeline->output, rendition->index, reference_frame)) {
        const bool is_last_try = vx_advance_is_draining(rendition) || is_overdue(pipeline);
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
    if (ret == -EAGAIN && count_in_state(pipeline, VX_FINISHED) == pipeline->shared.nb_renditions) {
        pipeline->is_pulled = true;
        return VMAFX_EOF;
    }
    if (ret < 0)
        return remember_failure(pipeline, ret);

    *frame = vx_output_take(&pipeline->output);
    /* The frame is the caller's already, so an error from here on shows in the next call. */
    if ((*frame)->reference_frame < 0)
        remember_failure(pipeline, advance(pipeline, pipeline->renditions));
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
