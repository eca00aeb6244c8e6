/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * What pushing and pulling share. After each push, and each time that scores are received, the
 * renditions advance as far as they can. So their states always say what the pipeline needs next.
 */

#ifndef VMAFX_HOST_PIPELINE_FLOW_H
#define VMAFX_HOST_PIPELINE_FLOW_H

#include "host/pipeline/pipeline.h"

/* Keeps an error other than -EAGAIN for all later calls. Returns the status. */
int vx_flow_note(VmafxPipeline *pipeline, int status);

/* Takes a frame that pairing is done with. Only the first input's go on to the output. */
int vx_flow_pass_on(VmafxPipeline *pipeline, const VxRendition *rendition, VxPlacedFrame placed);

int vx_flow_advance(VmafxPipeline *pipeline, VxRendition *rendition);

/* The renditions that are in this state. */
int vx_flow_count(const VmafxPipeline *pipeline, VxRenditionState state);

#endif /* VMAFX_HOST_PIPELINE_FLOW_H */
