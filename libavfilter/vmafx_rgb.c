/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/mem.h"
#include "libavutil/opt.h"
#include "libswscale/swscale.h"

#include "vmafx_formats.h"
#include "vmafx_input.h"
#include "vmafx_rgb.h"

typedef struct Conversion {
    const AVFilterLink *link;
    enum AVPixelFormat pix_fmt;
    struct SwsContext *scaler;
} Conversion;

static enum AVPixelFormat find_planar_format(const VmafxFormat *wanted)
{
    for (const AVPixFmtDescriptor *desc = NULL; (desc = av_pix_fmt_desc_next(desc));) {
        const enum AVPixelFormat pix_fmt = av_pix_fmt_desc_get_id(desc);

        if (ff_vmafx_is_native(pix_fmt) && sws_isSupportedOutput(pix_fmt) &&
            av_pix_fmt_count_planes(pix_fmt) == wanted->nb_components &&
            desc->nb_components == wanted->nb_components && desc->comp[0].depth == wanted->depth &&
            desc->log2_chroma_w == wanted->log2_chroma_w &&
            desc->log2_chroma_h == wanted->log2_chroma_h)
            return pix_fmt;
    }
    return AV_PIX_FMT_YUV444P16LE;
}

/* swscale takes most other layouts through YUV, even on the way to RGB. */
static enum AVPixelFormat find_plain_rgb(enum AVPixelFormat pix_fmt)
{
    const enum AVPixelFormat swapped = av_pix_fmt_swap_endianness(pix_fmt);

    if (pix_fmt == AV_PIX_FMT_PAL8)
        return AV_PIX_FMT_RGB24;
    if (swapped != AV_PIX_FMT_NONE && ff_vmafx_describe_format(swapped, 0, 0).nb_components)
        return swapped;
    return AV_PIX_FMT_NONE;
}

/* sws_getContext() will not do: swscale converts the range only if it knows of it at set-up. */
static int init_scaler(Conversion *conversion, enum AVColorSpace matrix, bool full_range)
{
    const AVFilterLink *link = conversion->link;
    const struct {
        const char *name;
        int value;
    } settings[] = {
        { "srcw", link->w },
        { "srch", link->h },
        { "src_format", link->format },
        { "dstw", link->w },
        { "dsth", link->h },
        { "dst_format", conversion->pix_fmt },
        { "dst_range", full_range },
        { "sws_flags", SWS_BICUBIC | SWS_ACCURATE_RND | SWS_BITEXACT },
    };
    const int *coefficients = sws_getCoefficients(matrix);
    const int unchanged = 1 << 16; /* contrast and saturation, in 16.16 */
    int ret;

    if (!(conversion->scaler = sws_alloc_context()))
        return AVERROR(ENOMEM);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(settings); i++)
        if ((ret = av_opt_set_int(conversion->scaler, settings[i].name, settings[i].value, 0)) < 0)
            return ret;
    if ((ret = sws_init_context(conversion->scaler, NULL, NULL)) < 0)
        return ret;
    return sws_setColorspaceDetails(conversion->scaler, coefficients, 0, coefficients, full_range,
                                    0, unchanged, unchanged);
}

static int open_conversion(void **state, void *link, VmafxInput *yuv)
{
    Conversion *conversion = *state = av_malloc(sizeof(*conversion));

    if (!conversion)
        return AVERROR(ENOMEM);
    *conversion = (Conversion){ .link = link };
    conversion->pix_fmt = yuv->flags & VMAFX_INPUT_RGB ? find_plain_rgb(conversion->link->format)
                                                       : find_planar_format(&yuv->format);
    if (conversion->pix_fmt == AV_PIX_FMT_NONE)
        return AVERROR(ENOSYS);
    yuv->format =
        ff_vmafx_describe_format(conversion->pix_fmt, yuv->format.width, yuv->format.height);
    return init_scaler(conversion, yuv->matrix, yuv->range == VMAFX_RANGE_FULL);
}

static int convert(void *state, const VmafxPicture *picture, VmafxPicture *result)
{
    const Conversion *conversion = state;
    const AVFrame *rgb = picture->opaque;
    AVFrame *yuv = av_frame_alloc();
    int ret;

    if (!yuv)
        return AVERROR(ENOMEM);
    yuv->format = conversion->pix_fmt;
    yuv->width = rgb->width;
    yuv->height = rgb->height;
    ret = av_frame_get_buffer(yuv, 0);
    if (ret >= 0)
        ret = sws_scale(conversion->scaler, (const uint8_t *const *)rgb->data, rgb->linesize, 0,
                        rgb->height, yuv->data, yuv->linesize);
    if (ret < 0) {
        av_frame_free(&yuv);
        return ret;
    }
    *result = ff_vmafx_picture(yuv);
    return 0;
}

static void close_conversion(void *state)
{
    Conversion *conversion = state;

    if (conversion)
        sws_freeContext(conversion->scaler);
    av_free(conversion);
}

VmafxRgbConverter ff_vmafx_rgb_converter(AVFilterLink *link)
{
    return (VmafxRgbConverter){ sizeof(VmafxRgbConverter), open_conversion, convert,
                                close_conversion, link };
}
