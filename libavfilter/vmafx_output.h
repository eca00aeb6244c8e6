/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The frames of the first input on their way out. Each waits for its own scores, and for those that
 * the other renditions get against the same reference frame.
 */

#ifndef AVFILTER_VMAFX_OUTPUT_H
#define AVFILTER_VMAFX_OUTPUT_H

#include "vmafx_ladder.h"
#include "vmafx_rendition.h"

typedef struct VmafxOutput {
    VmafxRendition *renditions;
    int nb_renditions;
    AVFifo *frames;
    int nb_unpaired; /* among them */
    AVFifo *results[VMAFX_MAX_RENDITIONS];
    struct VmafxResult *result; /* room for one */
} VmafxOutput;

int ff_vmafx_output_init(VmafxOutput *output, VmafxRendition *renditions, int count);

/* Takes the frame, even if it fails. */
int ff_vmafx_output_add(VmafxOutput *output, VmafxPlaced placed);

/* Receives a rendition's next scores, and keeps them for the frames. As ff_vmafx_run_receive(). */
int ff_vmafx_output_collect(VmafxOutput *output, int rendition, bool wait);

/* Returns 1 if the next frame has all that it will get, else 0 or an error. */
int ff_vmafx_output_is_ready(VmafxOutput *output);

/* Takes a frame that is ready, with its metadata. */
int ff_vmafx_output_take(VmafxOutput *output, AVFrame **frame);

void ff_vmafx_output_uninit(VmafxOutput *output);

#endif /* AVFILTER_VMAFX_OUTPUT_H */
