/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/mathematics.h"

#include "vmafx_feed.h"

static const AVRational nanosecond = { 1, 1000000000 };

int ff_vmafx_feed_init(VmafxFeed *feed, const VmafxInput *input)
{
    feed->input = input;
    feed->frames = av_fifo_alloc2(4, sizeof(AVFrame *), AV_FIFO_FLAG_AUTO_GROW);
    return feed->frames ? 0 : AVERROR(ENOMEM);
}

static int64_t to_nanoseconds(const VmafxFeed *feed, int64_t ticks)
{
    return av_rescale_q(ticks, feed->input->link->time_base, nanosecond);
}

VmafxClock ff_vmafx_feed_clock(const VmafxFeed *feed)
{
    return (VmafxClock){ to_nanoseconds(feed, 1), ff_vmafx_input_rate(feed->input) };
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

static int64_t timestamp_of(const VmafxFeed *feed, const AVFrame *frame)
{
    return frame->pts == AV_NOPTS_VALUE ? VMAFX_NO_TIME : to_nanoseconds(feed, frame->pts);
}

static int64_t duration_of(const VmafxFeed *feed, const AVFrame *frame)
{
    const double rate = ff_vmafx_input_rate(feed->input);

    return rate ? llround(nanosecond.den / rate) : to_nanoseconds(feed, frame->duration);
}

bool ff_vmafx_feed_distorted(const VmafxFeed *feed, size_t index, VmafxPairing *pairing)
{
    const AVFrame *frame = ff_vmafx_feed_peek(feed, index);

    if (frame)
        ff_vmafx_pairing_add_distorted(pairing, timestamp_of(feed, frame),
                                       duration_of(feed, frame));
    pairing->distorted.ended = !frame && feed->ended;
    return frame || feed->ended;
}

bool ff_vmafx_feed_reference(const VmafxFeed *feed, size_t index, VmafxPairing *pairing)
{
    const AVFrame *frame = ff_vmafx_feed_peek(feed, index);

    if (frame)
        ff_vmafx_pairing_add_reference(pairing, timestamp_of(feed, frame),
                                       duration_of(feed, frame));
    pairing->reference.ended = !frame && feed->ended;
    return frame || feed->ended;
}

VmafxOrigin ff_vmafx_origin_of(const VmafxPairing *pairing)
{
    return (VmafxOrigin){
        .frame = pairing->distorted.nb_frames - 1,
        .reference_frame = pairing->reference_frame,
        .time = (double)pairing->distorted.time / nanosecond.den,
    };
}

void ff_vmafx_feed_uninit(VmafxFeed *feed)
{
    AVFrame *frame;

    while (feed->frames && (frame = ff_vmafx_feed_take(feed)))
        av_frame_free(&frame);
    av_fifo_freep2(&feed->frames);
}
