/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/output.h"

#include <string.h>

typedef struct Row {
    int64_t reference_frame;
    bool is_scored;
    double values[];
} Row;

void vx_output_init(VxOutputQueue *output, int nb_renditions)
{
    *output = (VxOutputQueue){ .frames.element_size = sizeof(VxPlacedFrame),
                               .nb_renditions = nb_renditions };
}

int vx_output_add_frame(VxOutputQueue *output, VxPlacedFrame placed)
{
    VxPlacedFrame *slot = vx_fifo_push(&output->frames);

    if (!slot) {
        vx_frame_unref(placed.frame);
        return -ENOMEM;
    }
    *slot = placed;
    output->nb_unpaired += placed.reference_frame < 0;
    return 0;
}

int vx_output_add_scores(VxOutputQueue *output, int rendition, const VmafxScores *scores,
                         int nb_values)
{
    VxFifo *rows = &output->scores[rendition];
    Row *row;

    /* The count is the same each time, but known only once the rendition has a scorer. */
    rows->element_size = sizeof(Row) + nb_values * sizeof(double);
    if (!(row = vx_fifo_push(rows)))
        return -ENOMEM;
    row->reference_frame = scores->origin.reference_frame;
    row->is_scored = scores->values;
    if (scores->values)
        memcpy(row->values, scores->values, nb_values * sizeof(double));
    return 0;
}

bool vx_output_skip_to(VxOutputQueue *output, int rendition, int64_t reference_frame)
{
    VxFifo *rows = &output->scores[rendition];
    const Row *row;

    while ((row = vx_fifo_at(rows, 0)) && row->reference_frame < reference_frame)
        vx_fifo_pop(rows);
    return row;
}

const VmafxScoredFrame *vx_output_take(VxOutputQueue *output)
{
    const VxPlacedFrame next = *(VxPlacedFrame *)vx_fifo_pop(&output->frames);
    VmafxScoredFrame *taken = &output->taken;

    *taken =
        (VmafxScoredFrame){ .type = next.frame->type, .reference_frame = next.reference_frame };
    /* A scorer has let go of a distorted frame by the time that it gives the frame's scores. */
    taken->picture = vx_frame_unwrap(next.frame);
    if (next.reference_frame < 0) {
        output->nb_unpaired--;
        return taken;
    }
    for (int i = 0; i < output->nb_renditions; i++) {
        const Row *row = vx_fifo_at(&output->scores[i], 0);

        if (row && row->reference_frame == next.reference_frame && row->is_scored)
            taken->values[i] = row->values;
    }
    vx_fifo_pop(&output->scores[0]);
    return taken;
}

void vx_output_free(VxOutputQueue *output)
{
    while (output->frames.count)
        vx_frame_unref(((VxPlacedFrame *)vx_fifo_pop(&output->frames))->frame);
    vx_fifo_free(&output->frames);
    for (int i = 0; i < output->nb_renditions; i++)
        vx_fifo_free(&output->scores[i]);
}
