/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes pairs of a rendition's queued frames, or takes the caller's, and sends them to be scored.
 */

#ifndef VMAFX_HOST_PIPELINE_ADVANCE_H
#define VMAFX_HOST_PIPELINE_ADVANCE_H

#include "host/pipeline/rendition.h"

/* Sets up the queues, the pairing and its steering. */
int vx_advance_start(VxRendition *rendition);

/*
 * Goes on until it is done with a distorted frame, which it then gives to the caller. Otherwise
 * placed->frame is NULL, and the rendition's state says what it needs.
 */
int vx_advance(VxRendition *rendition, VxPlacedFrame *placed);

/* A pair that the caller has made, with the frames' numbers. The reference may be NULL. */
typedef struct VxGivenPair {
    VxFrame *distorted, *reference;
    int64_t distorted_number, reference_number;
} VxGivenPair;

/* The frames stay the caller's. */
int vx_advance_given_pair(VxRendition *rendition, const VxGivenPair *pair);

/* Whether the rendition has sent its last pair. */
bool vx_advance_is_draining(const VxRendition *rendition);

#endif /* VMAFX_HOST_PIPELINE_ADVANCE_H */
