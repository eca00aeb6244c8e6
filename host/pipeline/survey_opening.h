/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The survey's looks at the frames that wait in a rendition's queues, before any is scored. */

#ifndef VMAFX_HOST_PIPELINE_SURVEY_OPENING_H
#define VMAFX_HOST_PIPELINE_SURVEY_OPENING_H

#include "host/pipeline/rendition.h"

typedef enum VxOpening {
    VX_OPENING_WAITS, /* for the input that the rendition's state names */
    VX_OPENING_DONE,
    VX_OPENING_SAW_ALL, /* it is done, and has looked as far as the encode's last frame */
} VxOpening;

/* Both queues must hold a frame. */
int vx_survey_advance_opening(VxRendition *rendition, VxOpening *opening);

#endif /* VMAFX_HOST_PIPELINE_SURVEY_OPENING_H */
