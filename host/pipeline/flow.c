/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/flow.h"

#include "host/pipeline/advance.h"
#include "host/util/message.h"

int vx_flow_note(VmafxPipeline *pipeline, int status)
{
    if (status < 0 && status != -EAGAIN)
        pipeline->failure = status;
    return status;
}

int vx_flow_pass_on(VmafxPipeline *pipeline, const VxRendition *rendition, VxPlacedFrame placed)
{
    if (rendition->index)
        vx_frame_unref(placed.frame);
    else if (vx_output_add_frame(&pipeline->output, placed) < 0)
        return vx_log_out_of_memory(&pipeline->shared.logger);
    return 0;
}

int vx_flow_advance(VmafxPipeline *pipeline, VxRendition *rendition)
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
            ret = vx_flow_pass_on(pipeline, rendition, placed);
    } while (ret >= 0 && placed.frame);
    return ret;
}

int vx_flow_count(const VmafxPipeline *pipeline, VxRenditionState state)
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
    nb_wanting = vx_flow_count(pipeline, VX_WANTS_REFERENCE);
    return input == pipeline->shared.nb_renditions && nb_wanting &&
           nb_wanting + vx_flow_count(pipeline, VX_FINISHED) == pipeline->shared.nb_renditions;
}
