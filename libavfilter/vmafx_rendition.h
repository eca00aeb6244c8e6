/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes the frames of one distorted input and of the reference, and sends its run their pairs. */

#ifndef AVFILTER_VMAFX_RENDITION_H
#define AVFILTER_VMAFX_RENDITION_H

#include "vmafx_search.h"

typedef struct VmafxRendition {
    VmafxRun *run;
    VmafxFeed distorted, reference;
    VmafxSearch *search; /* until offset=auto has its answer */
    VmafxPairing pairing;
    bool is_reference_used; /* the first in its feed */
    bool is_reference_cut;
} VmafxRendition;

/* Why a rendition has stopped. */
typedef enum VmafxRenditionState {
    VMAFX_WANTS_DISTORTED, /* add a frame to that feed, or end it */
    VMAFX_WANTS_REFERENCE,
    VMAFX_WANTS_ROOM, /* its run is full */
    VMAFX_HAS_FRAME,  /* that it is done with */
    VMAFX_FINISHED,
} VmafxRenditionState;

typedef struct VmafxPlaced {
    AVFrame *frame;
    int64_t reference_frame; /* or -1 if it has none */
} VmafxPlaced;

/* Once the run has started. The origins are those of an earlier segment, or NULL. */
int ff_vmafx_rendition_init(VmafxRendition *rendition, VmafxRun *run, const int64_t *origins);

/* For the next segment. */
void ff_vmafx_rendition_get_origins(const VmafxRendition *rendition, int64_t origins[2]);

/* Goes on as far as it can. Returns its state or an error. The caller takes the frame it has. */
int ff_vmafx_rendition_advance(VmafxRendition *rendition, VmafxPlaced *placed);

/* Whether no pair follows. */
bool ff_vmafx_rendition_is_draining(const VmafxRendition *rendition);

/* As ff_vmafx_run_receive(). */
int ff_vmafx_rendition_receive(VmafxRendition *rendition, VmafxScores *scores, bool wait);

/* Gives the last warnings, and completes the run's report. */
int ff_vmafx_rendition_conclude(VmafxRendition *rendition);

void ff_vmafx_rendition_uninit(VmafxRendition *rendition);

#endif /* AVFILTER_VMAFX_RENDITION_H */
