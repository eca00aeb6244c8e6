/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes the caller's frames, one at a time or in pairs. */

#include "host/pipeline/advance.h"
#include "host/pipeline/flow.h"
#include "host/score/picture.h"
#include "host/util/message.h"

/* The caller's frame in today's layout. */
typedef struct WholeFrame {
    VmafxFrame frame;
    VmafxInput description;
} WholeFrame;

/* A NULL frame leaves the copy zeroed. */
static int copy_frame(const VmafxPipeline *pipeline, WholeFrame *copy, const VmafxFrame *frame)
{
    VxError error;
    int ret = frame ? VX_COPY_SIZED(VmafxFrame, &copy->frame, frame, pts, &error) : 0;

    if (ret >= 0 && copy->frame.description) {
        ret =
            VX_COPY_SIZED(VmafxInput, &copy->description, copy->frame.description, format, &error);
        copy->frame.description = &copy->description;
    }
    return vx_log_error(&pipeline->shared.logger, ret, &error);
}

/* Every error but -EAGAIN takes the picture, so that the caller need not tell them apart. */
static void release_refused(const VmafxFrame *frame, int status)
{
    if (status != -EAGAIN && frame && frame->size >= offsetof(VmafxFrame, pts) &&
        frame->picture.release)
        frame->picture.release(frame->picture.opaque);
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
        ret = vx_flow_advance(pipeline, rendition);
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

static int admit_frame(const VmafxPipeline *pipeline, int input, WholeFrame *copy,
                       const VmafxFrame *frame)
{
    VxError error;
    int ret = 0;

    if (!pipeline || vx_pipeline_check_phase(pipeline, VX_PHASE_FRAMES, "vmafx_pipeline_push") < 0)
        return -EINVAL;
    if (input < 0 || input >= vmafx_pipeline_nb_inputs(pipeline))
        ret = vx_fail(&error, "there is no input %d to push to", input);
    else if (pipeline->renditions->given.is_used)
        ret = vx_fail(&error, "vmafx_pipeline_push() cannot follow vmafx_pipeline_push_pair()");
    if (vx_log_error(&pipeline->shared.logger, ret, &error) < 0 ||
        copy_frame(pipeline, copy, frame) < 0)
        return -EINVAL;
    if (pipeline->failure)
        return pipeline->failure;
    return vmafx_pipeline_wants(pipeline, input) ? 0 : -EAGAIN;
}

int vmafx_pipeline_push(VmafxPipeline *pipeline, int input, const VmafxFrame *frame)
{
    WholeFrame copy = { 0 };
    const int ret = admit_frame(pipeline, input, &copy, frame);

    if (ret < 0) {
        release_refused(frame, ret);
        return ret;
    }
    return vx_flow_note(pipeline,
                        push(pipeline, &pipeline->inputs[input], frame ? &copy.frame : NULL));
}

static int check_given_pair(const VmafxPipeline *pipeline, bool has_distorted,
                            const VmafxFrame *reference, VxError *error)
{
    const VxRendition *rendition = pipeline->renditions;
    const VxShared *shared = &pipeline->shared;

    if (shared->nb_renditions > 1 || vx_offset_is_set(shared->options.offset) ||
        shared->options.align || shared->options.score_rate || shared->part.is_part)
        return vx_fail(error, "vmafx_pipeline_push_pair() takes one rendition, and none of the "
                              "options offset, align, score_rate and part");
    if (!rendition->given.is_used && pipeline->inputs->nb_frames)
        return vx_fail(error, "vmafx_pipeline_push_pair() cannot follow vmafx_pipeline_push()");
    if (reference && !has_distorted)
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
    return vx_flow_pass_on(pipeline, rendition,
                           (VxPlacedFrame){ pair.distorted, pair.reference_number });
}

static int admit_pair(const VmafxPipeline *pipeline, WholeFrame copies[2],
                      const VmafxFrame *distorted, const VmafxFrame *reference)
{
    VxError error;
    int ret;

    if (!pipeline ||
        vx_pipeline_check_phase(pipeline, VX_PHASE_FRAMES, "vmafx_pipeline_push_pair") < 0)
        return -EINVAL;
    if (copy_frame(pipeline, &copies[0], distorted) < 0 ||
        copy_frame(pipeline, &copies[1], reference) < 0)
        return -EINVAL;
    ret = check_given_pair(pipeline, distorted, reference ? &copies[1].frame : NULL, &error);
    if (ret < 0)
        return vx_log_error(&pipeline->shared.logger, ret, &error);
    if (pipeline->failure)
        return pipeline->failure;
    return !distorted || vmafx_pipeline_wants(pipeline, 0) ? 0 : -EAGAIN;
}

int vmafx_pipeline_push_pair(VmafxPipeline *pipeline, const VmafxFrame *distorted,
                             const VmafxFrame *reference)
{
    WholeFrame copies[2] = { 0 };
    int ret = admit_pair(pipeline, copies, distorted, reference);

    if (ret < 0) {
        release_refused(distorted, ret);
        release_refused(reference, ret);
        return ret;
    }
    pipeline->renditions->given.is_used = true;
    if (distorted)
        ret = push_pair(pipeline, &copies[0].frame, reference ? &copies[1].frame : NULL);
    else
        pipeline->renditions->distorted_queue.ended = true;
    if (ret >= 0)
        ret = vx_flow_advance(pipeline, pipeline->renditions);
    return vx_flow_note(pipeline, ret);
}
