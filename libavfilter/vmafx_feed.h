/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The frames of one input that a rendition holds, oldest first, and how pairing gets their times.
 */

#ifndef AVFILTER_VMAFX_FEED_H
#define AVFILTER_VMAFX_FEED_H

#include "libavutil/fifo.h"

#include "vmafx_input.h"
#include "vmafx_pairing.h"

typedef struct VmafxFeed {
    const VmafxInput *input;
    AVFifo *frames;
    bool ended;
} VmafxFeed;

int ff_vmafx_feed_init(VmafxFeed *feed, const VmafxInput *input);

VmafxClock ff_vmafx_feed_clock(const VmafxFeed *feed);

/* Takes the frame, even if it fails. A null one is a failed allocation. */
int ff_vmafx_feed_add(VmafxFeed *feed, AVFrame *frame);

/* They return NULL if there is no such frame. */
AVFrame *ff_vmafx_feed_peek(const VmafxFeed *feed, size_t index);
AVFrame *ff_vmafx_feed_take(VmafxFeed *feed);

/* Tells one of pairing's lines of a frame, or of the end. Returns false if neither has come yet. */
bool ff_vmafx_feed_tell(const VmafxFeed *feed, size_t index, VmafxPairing *pairing,
                        VmafxTimeline *line);

/* Of the pair that has just been made. */
VmafxOrigin ff_vmafx_origin_of(const VmafxPairing *pairing);

void ff_vmafx_feed_uninit(VmafxFeed *feed);

#endif /* AVFILTER_VMAFX_FEED_H */
