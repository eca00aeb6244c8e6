/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Decodes a list of stretches of one file, for vmafx score --margin. ffmpeg seeks only once in an
 * input, and a process for each stretch would take longer to start than to score.
 *
 * Each line of the list has where to seek to, and the timestamp at which to stop. The frames keep
 * their timestamps, and the vmafx filter checks every one against the file's list of packets.
 */

#include <inttypes.h>
#include <stdio.h>

#include "libavcodec/avcodec.h"
#include "libavformat/avformat.h"
#include "libavutil/file_open.h"

#include "filters.h"
#include "formats.h"
#include "vmafx_options.h"

typedef struct StretchesContext {
    const AVClass *class;
    char *url, *format, *list_path;
    AVDictionary *format_options;
    int nb_threads, uses_nvdec, exports_grain, is_gray, seeks_bytes;

    FILE *list;
    AVFormatContext *demuxer;
    AVStream *stream;
    AVCodecContext *decoder;
    AVPacket *packet;
    AVFrame *first_frame; /* until it is sent; the link is negotiated from it */
    int64_t stop;
    bool has_keyframe, has_intra_frame; /* a packet, and a decoded frame, since the seek */
} StretchesContext;

static int open_demuxer(StretchesContext *s)
{
    const AVInputFormat *format = s->format ? av_find_input_format(s->format) : NULL;
    int ret = avformat_open_input(&s->demuxer, s->url, format, &s->format_options);

    if (ret < 0 || (ret = avformat_find_stream_info(s->demuxer, NULL)) < 0)
        return ret;
    for (unsigned i = 0; i < s->demuxer->nb_streams; i++) {
        AVStream *stream = s->demuxer->streams[i];

        if (!s->stream && stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
            !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC))
            s->stream = stream;
        else
            stream->discard = AVDISCARD_ALL;
    }
    return s->stream ? 0 : AVERROR_STREAM_NOT_FOUND;
}

/* The preferred decoder, such as dav1d, may not be the one that can use NVDEC. */
static const AVCodec *find_decoder(const StretchesContext *s)
{
    const enum AVCodecID id = s->stream->codecpar->codec_id;
    const AVCodecHWConfig *config;
    const AVCodec *codec;
    void *state = NULL;

    while (s->uses_nvdec && (codec = av_codec_iterate(&state)))
        for (int i = 0; (config = avcodec_get_hw_config(codec, i)); i++)
            if (codec->id == id && av_codec_is_decoder(codec) && config->pix_fmt == AV_PIX_FMT_CUDA)
                return codec;
    return avcodec_find_decoder(id);
}

static int open_decoder(StretchesContext *s, AVBufferRef *device)
{
    const AVCodec *codec = find_decoder(s);
    int ret;

    if (!codec)
        return AVERROR_DECODER_NOT_FOUND;
    if (!(s->decoder = avcodec_alloc_context3(codec)))
        return AVERROR(ENOMEM);
    if ((ret = avcodec_parameters_to_context(s->decoder, s->stream->codecpar)) < 0)
        return ret;
    if (s->uses_nvdec && (ret = av_buffer_replace(&s->decoder->hw_device_ctx, device)) < 0)
        return ret;
    s->decoder->pkt_timebase = s->stream->time_base;
    s->decoder->thread_count = s->nb_threads;
    s->decoder->flags |= AV_CODEC_FLAG_UNALIGNED; /* so that a crop is exact */
    s->decoder->flags |= s->is_gray ? AV_CODEC_FLAG_GRAY : 0;
    s->decoder->export_side_data = s->exports_grain ? AV_CODEC_EXPORT_DATA_FILM_GRAIN : 0;
    return avcodec_open2(s->decoder, codec, NULL);
}

/* Only the first stretch can seek to 0, which is where the file stands then. */
static int start_stretch(StretchesContext *s)
{
    char line[64], *rest;
    int64_t seek;

    if (!fgets(line, sizeof(line), s->list))
        return AVERROR_EOF;
    seek = strtoll(line, &rest, 10);
    s->stop = strtoll(rest, NULL, 10);
    s->has_keyframe = s->has_intra_frame = !seek;
    if (!seek)
        return 0;
    avcodec_flush_buffers(s->decoder);
    if (!s->seeks_bytes)
        seek = av_rescale_q(seek, AV_TIME_BASE_Q, s->stream->time_base);
    return avformat_seek_file(s->demuxer, s->stream->index, INT64_MIN, seek, seek,
                              s->seeks_bytes ? AVSEEK_FLAG_BYTE : 0);
}

/* No frame is shown before it is decoded, so a packet's DTS tells when the stretch is complete. */
static int feed_decoder(StretchesContext *s)
{
    AVPacket *packet = s->packet;
    int ret = av_read_frame(s->demuxer, packet);

    if (ret < 0)
        return ret == AVERROR_EOF ? avcodec_send_packet(s->decoder, NULL) : ret;
    if (packet->stream_index == s->stream->index) {
        s->has_keyframe |= packet->flags & AV_PKT_FLAG_KEY;
        if (packet->dts >= s->stop)
            ret = avcodec_send_packet(s->decoder, NULL);
        else if (s->has_keyframe)
            ret = avcodec_send_packet(s->decoder, packet);
    }
    av_packet_unref(packet);
    return ret;
}

/* With intra refresh, a keyframe is a predicted frame, and those after it are not quite exact. */
static void mark_unless_exact(StretchesContext *s, AVFrame *frame)
{
    s->has_intra_frame |=
        frame->pict_type != AV_PICTURE_TYPE_P && frame->pict_type != AV_PICTURE_TYPE_B;
    if (!s->has_intra_frame)
        frame->flags |= AV_FRAME_FLAG_CORRUPT;
}

/* Frames that lead a keyframe may be undecodable. If a needed one is, the filter will miss it. */
static int decode_frame(StretchesContext *s, AVFrame *frame)
{
    for (;;) {
        int ret = avcodec_receive_frame(s->decoder, frame);

        if (ret >= 0 && (frame->pts = frame->best_effort_timestamp) < s->stop)
            return 0;
        if (ret == AVERROR(EAGAIN))
            ret = feed_decoder(s);
        else if (ret == AVERROR_EOF)
            ret = start_stretch(s);
        if (ret < 0 && ret != AVERROR_INVALIDDATA)
            return ret;
    }
}

static int open_input(StretchesContext *s, AVBufferRef *device)
{
    int ret;

    if (!s->url || !s->list_path)
        return AVERROR(EINVAL);
    if (!(s->list = avpriv_fopen_utf8(s->list_path, "r")))
        return AVERROR(errno);
    if (!(s->packet = av_packet_alloc()) || !(s->first_frame = av_frame_alloc()))
        return AVERROR(ENOMEM);
    if ((ret = open_demuxer(s)) < 0 || (ret = open_decoder(s, device)) < 0 ||
        (ret = start_stretch(s)) < 0)
        return ret;
    return decode_frame(s, s->first_frame);
}

/* ffmpeg initialises every filter twice, so the file is opened only here. */
static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                         AVFilterFormatsConfig **cfg_out)
{
    StretchesContext *s = ctx->priv;
    int ret = s->list ? 0 : open_input(s, ctx->hw_device_ctx);

    (void)cfg_in;
    if (ret < 0) {
        av_log((void *)ctx, AV_LOG_ERROR, "cannot decode the first stretch: %s\n", av_err2str(ret));
        return ret;
    }
    ret = ff_formats_ref(ff_make_formats_list_singleton(s->first_frame->format),
                         &cfg_out[0]->formats);
    if (ret >= 0)
        ret = ff_formats_ref(ff_make_formats_list_singleton(s->first_frame->colorspace),
                             &cfg_out[0]->color_spaces);
    if (ret >= 0)
        ret = ff_formats_ref(ff_make_formats_list_singleton(s->first_frame->color_range),
                             &cfg_out[0]->color_ranges);
    return ret;
}

static int config_output(AVFilterLink *outlink)
{
    const StretchesContext *s = outlink->src->priv;
    FilterLink *link = ff_filter_link(outlink);
    AVFrame *frame = s->first_frame;

    outlink->w = frame->width;
    outlink->h = frame->height;
    outlink->time_base = s->stream->time_base;
    outlink->sample_aspect_ratio = av_guess_sample_aspect_ratio(s->demuxer, s->stream, frame);
    link->frame_rate = av_guess_frame_rate(s->demuxer, s->stream, NULL);
    return av_buffer_replace(&link->hw_frames_ctx, frame->hw_frames_ctx);
}

static int request_frame(AVFilterLink *outlink)
{
    StretchesContext *s = outlink->src->priv;
    AVFrame *frame = s->first_frame;
    int ret = 0;

    s->first_frame = NULL;
    if (!frame)
        ret = (frame = av_frame_alloc()) ? decode_frame(s, frame) : AVERROR(ENOMEM);
    if (ret < 0) {
        av_frame_free(&frame);
        return ret;
    }
    mark_unless_exact(s, frame);
    frame->sample_aspect_ratio = outlink->sample_aspect_ratio;
    return ff_filter_frame(outlink, frame);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    StretchesContext *s = ctx->priv;

    av_frame_free(&s->first_frame);
    av_packet_free(&s->packet);
    avcodec_free_context(&s->decoder);
    avformat_close_input(&s->demuxer);
    if (s->list)
        fclose(s->list);
}

#define OPTION(name, field, kind, text)                                                            \
    name, text, offsetof(StretchesContext, field), AV_OPT_TYPE_##kind, .flags = FLAGS

static const AVOption vmafx_stretches_options[] = {
    { OPTION("url", url, STRING, "the file") },
    { OPTION("format", format, STRING, "its format") },
    { OPTION("format_options", format_options, DICT, "options for that format") },
    { OPTION("list", list_path, STRING, "the list of stretches") },
    { OPTION("bytes", seeks_bytes, BOOL, "the list seeks in bytes, not microseconds"), .max = 1 },
    { OPTION("n_threads", nb_threads, INT, "decoding threads"), .max = INT_MAX },
    { OPTION("nvdec", uses_nvdec, BOOL, "decode on the graph's CUDA device"), .max = 1 },
    { OPTION("export_grain", exports_grain, BOOL, "export film grain, not apply it"), .max = 1 },
    { OPTION("gray", is_gray, BOOL, "let the decoder leave out chroma"), .max = 1 },
    { NULL },
};

AVFILTER_DEFINE_CLASS(vmafx_stretches);

static const AVFilterPad outputs[] = {
    { .name = "default",
      .type = AVMEDIA_TYPE_VIDEO,
      .config_props = config_output,
      .request_frame = request_frame },
};

const FFFilter ff_vsrc_vmafx_stretches = {
    PUBLIC(name) = "vmafx_stretches",
    PUBLIC(description) = NULL_IF_CONFIG_SMALL("Decode stretches of a file for the vmafx command."),
    PUBLIC(priv_class) = &vmafx_stretches_class,
    PUBLIC(flags) = AVFILTER_FLAG_HWDEVICE,
    .priv_size = sizeof(StretchesContext),
    .flags_internal = FF_FILTER_FLAG_HWFRAME_AWARE,
    .uninit = uninit,
    FILTER_OUTPUTS(outputs),
    FILTER_QUERY_FUNC2(query_formats),
};
