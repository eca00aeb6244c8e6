/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The frames of the first input on their way out. Each waits for its own scores, and for those that
 * the other renditions get against the same reference frame.
 */

#ifndef VMAFX_HOST_PIPELINE_OUTPUT_H
#define VMAFX_HOST_PIPELINE_OUTPUT_H

#include "host/pipeline/rendition.h"

typedef struct VxOutputQueue {
    VxFifo frames;   /* of VxPlacedFrame */
    int nb_unpaired; /* among them */
    VxFifo scores[VMAFX_MAX_RENDITIONS];
    int nb_renditions;
    VmafxScoredFrame taken;
} VxOutputQueue;

void vx_output_init(VxOutputQueue *output, int nb_renditions);

/* Takes the frame, also if it fails. Returns 0 or -ENOMEM. */
int vx_output_add_frame(VxOutputQueue *output, VxPlacedFrame placed);

/* Copies a rendition's next scores. Returns 0 or -ENOMEM. */
int vx_output_add_scores(VxOutputQueue *output, int rendition, const VmafxScores *scores,
                         int nb_values);

/*
 * Forgets the rendition's scores against the reference frames before this one. Returns whether any
 * are left, which shows that no scores against this frame are still to come.
 */
bool vx_output_skip_to(VxOutputQueue *output, int rendition, int64_t reference_frame);

/* The next frame to leave, or NULL. */
static inline const VxPlacedFrame *vx_output_next(const VxOutputQueue *output)
{
    return vx_fifo_at(&output->frames, 0);
}

/* Takes that frame, whose own scores must have come. The result is valid until scores are added. */
const VmafxScoredFrame *vx_output_take(VxOutputQueue *output);

void vx_output_free(VxOutputQueue *output);

#endif /* VMAFX_HOST_PIPELINE_OUTPUT_H */
