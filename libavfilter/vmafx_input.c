/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "libavutil/avstring.h"
#include "libavutil/hwcontext.h"
#if CONFIG_CUDA
#include "libavutil/hwcontext_cuda_internal.h"
#endif
#include "libavutil/mathematics.h"
#include "libavutil/pixdesc.h"

#include "filters.h"
#include "version.h"
#include "vmafx_formats.h"
#include "vmafx_input.h"
#include "vmafx_pairing.h"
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

bool ff_vmafx_is_decoder_surface(const AVFrame *frame)
{
    /* The second buffer unmaps the surface; a copy has none. */
    return frame->format == AV_PIX_FMT_CUDA && frame->buf[1];
}

static const AVHWFramesContext *frames_context(const AVBufferRef *ref)
{
    return ref ? (const AVHWFramesContext *)ref->data : NULL;
}

int ff_vmafx_input_open(VmafxInput *input, AVFilterLink *link, const char *role)
{
    const AVHWFramesContext *frames = frames_context(ff_filter_link(link)->hw_frames_ctx);

    *input = (VmafxInput){ .link = link, .role = role, .pix_fmt = link->format };
    if (link->format != AV_PIX_FMT_CUDA)
        return 0;
    if (!frames) {
        av_log(link->dst, AV_LOG_ERROR, "the %s input has CUDA frames without a context\n", role);
        return AVERROR(EINVAL);
    }
    input->pix_fmt = frames->sw_format;
    if (!ff_vmafx_is_native(input->pix_fmt)) {
        const char *name = av_get_pix_fmt_name(input->pix_fmt);

        av_log(link->dst, AV_LOG_ERROR,
               "the %s input has CUDA frames in %s, which is not YUV; put hwdownload,format=%s "
               "before the filter\n",
               role, name, name);
        return AVERROR(EINVAL);
    }
    return (input->device = av_buffer_ref(frames->device_ref)) ? 0 : AVERROR(ENOMEM);
}

double ff_vmafx_input_rate(const VmafxInput *input)
{
    const AVRational rate = ff_filter_link(input->link)->frame_rate;

    return rate.num > 0 && rate.den > 0 ? av_q2d(rate) : 0;
}

int64_t ff_vmafx_input_nanoseconds(const VmafxInput *input, int64_t ticks)
{
    return ticks == AV_NOPTS_VALUE
               ? VMAFX_NO_TIME
               : av_rescale_q(ticks, input->link->time_base, (AVRational){ 1, 1000000000 });
}

void ff_vmafx_input_watch(VmafxInput *input)
{
    if (input->has_begun || !ff_inlink_queued_frames(input->link))
        return;
    input->has_begun = true;
    input->first_time =
        ff_vmafx_input_nanoseconds(input, ff_inlink_peek_frame(input->link, 0)->pts);
}

bool ff_vmafx_input_is_full_range(const VmafxInput *input)
{
    return input->link->color_range == AVCOL_RANGE_JPEG ||
           av_strstart(av_get_pix_fmt_name(input->pix_fmt), "yuvj", NULL);
}

/* Layouts that keep their bits at the top of 16, however many there are. */
static bool is_wide_layout(enum AVPixelFormat pix_fmt)
{
    return pix_fmt == AV_PIX_FMT_P016LE || pix_fmt == AV_PIX_FMT_P216LE ||
           pix_fmt == AV_PIX_FMT_P416LE || pix_fmt == AV_PIX_FMT_YUV444P16LE;
}

bool ff_vmafx_input_hides_depth(const VmafxInput *input)
{
    /* From FFmpeg 9 on, NVDEC has a format for each depth. */
    return LIBAVFILTER_VERSION_MAJOR < 12 && input->device && is_wide_layout(input->pix_fmt);
}

int ff_vmafx_input_describe(VmafxInput *input, const VmafxInput *other, int depth)
{
    VmafxFormat *format = &input->format;
    const AVPixFmtDescriptor *desc;
    int ret;

    if (ff_vmafx_is_rgb(input->pix_fmt) && (ret = ff_vmafx_rgb_open(input, other)) < 0)
        return ret;
    desc = av_pix_fmt_desc_get(input->converter ? input->converter->pix_fmt : input->pix_fmt);

    *format = (VmafxFormat){
        .width = input->link->w,
        .height = input->link->h,
        .depth = desc->comp[0].depth,
        .shift = desc->comp[0].shift,
        .nb_components = ff_vmafx_count_components(desc),
        .log2_chroma_w = desc->log2_chroma_w,
        .log2_chroma_h = desc->log2_chroma_h,
    };
    av_strlcpy(format->name, av_get_pix_fmt_name(input->pix_fmt), sizeof(format->name));
    for (int i = 0; i < format->nb_components; i++)
        format->components[i] =
            (VmafxComponent){ desc->comp[i].plane, desc->comp[i].offset, desc->comp[i].step };
    /* Beside CUDA frames, a software input has not come from NVDEC and means what it says. */
    if (depth && is_wide_layout(input->pix_fmt) && (input->device || !other->device)) {
        format->depth = depth;
        format->shift = 16 - depth;
    }
    return 0;
}

/* FFmpeg crops software frames by moving their pointers, and leaves CUDA frames to us. */
static int visible_width(const VmafxInput *input, const AVFrame *frame)
{
    return frame->width - (input->device ? (int)(frame->crop_left + frame->crop_right) : 0);
}

static int visible_height(const VmafxInput *input, const AVFrame *frame)
{
    return frame->height - (input->device ? (int)(frame->crop_top + frame->crop_bottom) : 0);
}

static void skip_cropped(VmafxPicture *picture, const VmafxFormat *format, const AVFrame *frame)
{
    /* Backwards, so that luma decides for a plane that it shares. */
    for (int i = format->nb_components - 1; i >= 0; i--) {
        const VmafxComponent *component = &format->components[i];
        const ptrdiff_t x = (ptrdiff_t)(frame->crop_left >> (i ? format->log2_chroma_w : 0));
        const ptrdiff_t y = (ptrdiff_t)(frame->crop_top >> (i ? format->log2_chroma_h : 0));

        picture->data[component->plane] = frame->data[component->plane] +
                                          y * frame->linesize[component->plane] +
                                          x * component->step;
    }
}

/* With -reinit_filter 0, and through the API, frames need not match their link. */
static int check_frame(const VmafxInput *input, const AVFrame *frame)
{
    const AVHWFramesContext *frames = frames_context(frame->hw_frames_ctx);
    const enum AVPixelFormat pix_fmt = frames ? frames->sw_format : frame->format;
    const int width = visible_width(input, frame), height = visible_height(input, frame);

    if (frame->format == input->link->format && !frames == !input->device &&
        pix_fmt == input->pix_fmt && width == input->format.width && height == input->format.height)
        return 0;
    av_log(input->link->dst, AV_LOG_ERROR,
           "the %s input changes from %dx%d %s to %dx%d %s; put scale and format before the "
           "filter to keep it constant\n",
           input->role, input->format.width, input->format.height, input->format.name, width,
           height, av_get_pix_fmt_name(pix_fmt));
    return AVERROR(EINVAL);
}

static void release_frame(void *opaque)
{
    AVFrame *frame = opaque;

    av_frame_free(&frame);
}

int ff_vmafx_input_picture(VmafxInput *input, const AVFrame *frame, VmafxPicture *picture)
{
    AVFrame *held;
    int ret;

    if (input->device && !input->has_size) {
        input->format.width = visible_width(input, frame);
        input->format.height = visible_height(input, frame);
        input->has_size = true;
    }
    if ((ret = check_frame(input, frame)) < 0)
        return ret;
    if (!(held = av_frame_alloc()))
        return AVERROR(ENOMEM);
    if ((ret = input->converter ? ff_vmafx_rgb_convert(input->converter, held, frame)
                                : av_frame_ref(held, frame)) < 0) {
        av_frame_free(&held);
        return ret;
    }

    *picture = (VmafxPicture){ .release = release_frame, .opaque = held };
    for (size_t i = 0; i < FF_ARRAY_ELEMS(picture->data); i++) {
        picture->data[i] = held->data[i];
        picture->pitch[i] = held->linesize[i];
    }
    if (input->device) {
        skip_cropped(picture, &input->format, held);
        find_cuda(frames_context(held->hw_frames_ctx)->device_ref, &picture->cuda_context,
                  &picture->cuda_stream);
    }
    return 0;
}

void ff_vmafx_input_close(VmafxInput *input)
{
    ff_vmafx_rgb_close(&input->converter);
    av_buffer_unref(&input->device);
}
