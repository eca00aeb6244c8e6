/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "libavutil/avstring.h"
#include "libavutil/film_grain_params.h"
#include "libavutil/hwcontext.h"
#if CONFIG_CUDA
#include "libavutil/hwcontext_cuda_internal.h"
#endif

#include "filters.h"
#include "version.h"
#include "vmafx_formats.h"
#include "vmafx_input.h"
#include "vmafx_rgb.h"

static void find_cuda(const AVBufferRef *device, void **context, void **stream)
{
    *context = *stream = NULL;
#if CONFIG_CUDA
    if (device && ((const AVHWDeviceContext *)device->data)->type == AV_HWDEVICE_TYPE_CUDA) {
        const AVCUDADeviceContext *cuda = ((const AVHWDeviceContext *)device->data)->hwctx;

        *context = cuda->cuda_ctx;
        *stream = cuda->stream;
    }
#else
    (void)device;
#endif
}

void *ff_vmafx_cuda_context(const AVBufferRef *device)
{
    void *context, *stream;

    find_cuda(device, &context, &stream);
    return context;
}

static const AVHWFramesContext *frames_context(const AVBufferRef *ref)
{
    return ref ? (const AVHWFramesContext *)ref->data : NULL;
}

static int open_device(VmafxFilterInput *input, AVFilterLink *link)
{
    const AVHWFramesContext *frames = frames_context(ff_filter_link(link)->hw_frames_ctx);

    if (!frames) {
        av_log(link->dst, AV_LOG_ERROR, "the %s input has CUDA frames without a context\n",
               input->name);
        return AVERROR(EINVAL);
    }
    input->pix_fmt = frames->sw_format;
    if (!ff_vmafx_is_native(input->pix_fmt)) {
        const char *name = av_get_pix_fmt_name(input->pix_fmt);

        av_log(link->dst, AV_LOG_ERROR,
               "the %s input has CUDA frames in %s, which is not YUV; put hwdownload,format=%s "
               "before the filter\n",
               input->name, name, name);
        return AVERROR(EINVAL);
    }
    return (input->device = av_buffer_ref(frames->device_ref)) ? 0 : AVERROR(ENOMEM);
}

static unsigned flags_of(const VmafxFilterInput *input)
{
    switch (input->pix_fmt) {
    case AV_PIX_FMT_P016LE:
    case AV_PIX_FMT_P216LE:
    case AV_PIX_FMT_P416LE:
    case AV_PIX_FMT_YUV444P16LE:
        /* From FFmpeg 9 on, NVDEC has a format for each depth. */
        if (input->device && LIBAVFILTER_VERSION_MAJOR < 12)
            return VMAFX_INPUT_PADDED_DEPTH | VMAFX_INPUT_HIDDEN_DEPTH;
        return VMAFX_INPUT_PADDED_DEPTH;
    default:
        return ff_vmafx_is_rgb(input->pix_fmt) ? VMAFX_INPUT_RGB : 0;
    }
}

static VmafxRange range_of(const VmafxFilterInput *input, enum AVColorRange tag)
{
    if (tag == AVCOL_RANGE_JPEG || av_strstart(av_get_pix_fmt_name(input->pix_fmt), "yuvj", NULL))
        return VMAFX_RANGE_FULL;
    return tag == AVCOL_RANGE_MPEG ? VMAFX_RANGE_LIMITED : VMAFX_RANGE_UNKNOWN;
}

static VmafxRational rational(AVRational value)
{
    return (VmafxRational){ value.num, value.den };
}

int ff_vmafx_input_open(VmafxFilterInput *input, AVFilterLink *link, const char *name)
{
    int ret;

    input->name = name;
    input->pix_fmt = link->format;
    if (link->format == AV_PIX_FMT_CUDA && (ret = open_device(input, link)) < 0)
        return ret;
    input->converter = ff_vmafx_rgb_converter(link);
    input->description = (VmafxInput){
        .size = sizeof(VmafxInput),
        .format = ff_vmafx_describe_format(input->pix_fmt, link->w, link->h),
        .flags = flags_of(input),
        .frame_rate = rational(ff_filter_link(link)->frame_rate),
        .time_base = rational(link->time_base),
        .sample_aspect_ratio = rational(link->sample_aspect_ratio),
        .range = range_of(input, link->color_range),
        .matrix = link->colorspace,
        .cuda_context = ff_vmafx_cuda_context(input->device),
        .rgb_converter = &input->converter,
    };
    return 0;
}

static void free_frame(void *opaque)
{
    AVFrame *frame = opaque;

    av_frame_free(&frame);
}

VmafxPicture ff_vmafx_picture(AVFrame *frame)
{
    VmafxPicture picture = { .release = free_frame, .opaque = frame };

    for (size_t i = 0; i < FF_ARRAY_ELEMS(picture.data); i++) {
        picture.data[i] = frame->data[i];
        picture.pitch[i] = frame->linesize[i];
    }
    return picture;
}

/* FFmpeg crops software frames by moving their pointers, and leaves CUDA frames to us. */
static void crop(VmafxPicture *picture, VmafxFormat *format, const AVFrame *frame)
{
    format->width -= (int)(frame->crop_left + frame->crop_right);
    format->height -= (int)(frame->crop_top + frame->crop_bottom);
    /* The loop runs backwards, so that luma decides for a plane that it shares. */
    for (int i = format->nb_components - 1; i >= 0; i--) {
        const VmafxComponent *component = &format->components[i];
        const ptrdiff_t x = (ptrdiff_t)(frame->crop_left >> (i ? format->log2_chroma_w : 0));
        const ptrdiff_t y = (ptrdiff_t)(frame->crop_top >> (i ? format->log2_chroma_h : 0));

        picture->data[component->plane] = frame->data[component->plane] +
                                          y * frame->linesize[component->plane] +
                                          x * component->step;
    }
}

static VmafxFieldOrder field_order_of(const AVFrame *frame)
{
    if (!(frame->flags & AV_FRAME_FLAG_INTERLACED))
        return VMAFX_FIELDS_PROGRESSIVE;
    return frame->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST ? VMAFX_FIELDS_TOP_FIRST
                                                        : VMAFX_FIELDS_BOTTOM_FIRST;
}

static VmafxFrameType type_of(const AVFrame *frame)
{
    switch (frame->pict_type) {
    case AV_PICTURE_TYPE_I:
        return VMAFX_FRAME_I;
    case AV_PICTURE_TYPE_P:
        return VMAFX_FRAME_P;
    case AV_PICTURE_TYPE_B:
        return VMAFX_FRAME_B;
    default:
        return VMAFX_FRAME_UNKNOWN;
    }
}

/*
 * Decoders keep the grain's parameters only with -export_side_data film_grain. That option also
 * asks for pictures without grain, so only grain that NVDEC cannot add at all is worth a warning.
 */
static bool has_h274_grain(const AVFrame *frame)
{
    const AVFrameSideData *grain = av_frame_get_side_data(frame, AV_FRAME_DATA_FILM_GRAIN_PARAMS);

    return grain && ((const AVFilmGrainParams *)grain->data)->type == AV_FILM_GRAIN_PARAMS_H274;
}

void ff_vmafx_input_wrap(const VmafxFilterInput *input, AVFrame *frame, VmafxFilterFrame *result)
{
    const AVHWFramesContext *cuda =
        frame->format == AV_PIX_FMT_CUDA ? frames_context(frame->hw_frames_ctx) : NULL;
    const enum AVPixelFormat pix_fmt = cuda ? cuda->sw_format : frame->format;
    VmafxInput *description = &result->description;
    VmafxPicture *picture = &result->frame.picture;

    result->frame = (VmafxFrame){
        .size = sizeof(VmafxFrame),
        .picture = ff_vmafx_picture(frame),
        .pts = frame->pts == AV_NOPTS_VALUE ? VMAFX_NO_TIME : frame->pts,
        .duration = frame->duration,
        .type = type_of(frame),
        .description = description,
    };
    if (frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT)
        result->frame.flags |= VMAFX_FRAME_DAMAGED;
    /* With -hwaccel_flags +unsafe_output, a second buffer unmaps one of NVDEC's few surfaces. */
    if (cuda && frame->buf[1])
        result->frame.flags |= VMAFX_FRAME_SCARCE;
    if (cuda && has_h274_grain(frame))
        result->frame.flags |= VMAFX_FRAME_LACKS_GRAIN;

    /* With -reinit_filter 0, and through the API, a frame need not match its link. */
    *description = input->description;
    if (pix_fmt != input->pix_fmt)
        description->format = ff_vmafx_describe_format(pix_fmt, frame->width, frame->height);
    description->format.width = frame->width;
    description->format.height = frame->height;
    description->sample_aspect_ratio = rational(frame->sample_aspect_ratio);
    description->field_order = field_order_of(frame);
    description->range = range_of(input, frame->color_range);
    description->matrix = frame->colorspace;
    description->transfer = frame->color_trc;
    description->primaries = frame->color_primaries;
    if (cuda) {
        crop(picture, &description->format, frame);
        find_cuda(cuda->device_ref, &picture->cuda_context, &picture->cuda_stream);
    }
    description->cuda_context = picture->cuda_context;
}

void ff_vmafx_input_close(VmafxFilterInput *input)
{
    av_buffer_unref(&input->device);
}
