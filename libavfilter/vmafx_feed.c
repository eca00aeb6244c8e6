/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>

#include "vmafx_feed.h"

int ff_vmafx_feed_init(VmafxFeed *feed, const VmafxInput *input)
{
    feed->input = input;
    feed->frames = av_fifo_alloc2(4, sizeof(AVFrame *), AV_FIFO_FLAG_AUTO_GROW);
    return feed->frames ? 0 : AVERROR(ENOMEM);
}

VmafxClock ff_vmafx_feed_clock(const VmafxFeed *feed)
{
    return (VmafxClock){ ff_vmafx_input_nanoseconds(feed->input, 1),
                         ff_vmafx_input_rate(feed->input) };
}

int ff_vmafx_feed_add(VmafxFeed *feed, AVFrame *frame)
{
    if (frame && av_fifo_write(feed->frames, &frame, 1) >= 0)
        return 0;
    av_frame_free(&frame);
    return AVERROR(ENOMEM);
}

AVFrame *ff_vmafx_feed_peek(const VmafxFeed *feed, size_t index)
{
    AVFrame *frame;

    return av_fifo_peek(feed->frames, &frame, 1, index) < 0 ? NULL : frame;
}

AVFrame *ff_vmafx_feed_take(VmafxFeed *feed)
{
    AVFrame *frame;

    return av_fifo_read(feed->frames, &frame, 1) < 0 ? NULL : frame;
}

static int64_t duration_of(const VmafxInput *input, const AVFrame *frame)
{
    const double rate = ff_vmafx_input_rate(input);

    return rate ? llround(1e9 / rate) : ff_vmafx_input_nanoseconds(input, frame->duration);
}

bool ff_vmafx_feed_tell(const VmafxFeed *feed, size_t index, VmafxPairing *pairing,
                        VmafxTimeline *line)
{
    const AVFrame *frame = ff_vmafx_feed_peek(feed, index);

    if (frame)
        ff_vmafx_pairing_add(pairing, line, ff_vmafx_input_nanoseconds(feed->input, frame->pts),
                             duration_of(feed->input, frame));
    line->ended = !frame && feed->ended;
    return frame || feed->ended;
}

VmafxOrigin ff_vmafx_origin_of(const VmafxPairing *pairing)
{
    return (VmafxOrigin){
        .frame = pairing->distorted.nb_frames - 1,
        .reference_frame = pairing->reference_frame,
        .time = (double)pairing->distorted.time / 1e9,
    };
}

void ff_vmafx_feed_uninit(VmafxFeed *feed)
{
    AVFrame *frame;

    while (feed->frames && (frame = ff_vmafx_feed_take(feed)))
        av_frame_free(&frame);
    av_fifo_freep2(&feed->frames);
}
