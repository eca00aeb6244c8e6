/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/opt.h"
#include "libswscale/swscale.h"

#include "vmafx_formats.h"
#include "vmafx_rgb.h"

/* Planar, with the other input's chroma and depth; 4:4:4 if that is RGB too. */
static enum AVPixelFormat choose_conversion(const VmafxInput *input, const VmafxInput *other)
{
    const AVPixFmtDescriptor *own = av_pix_fmt_desc_get(input->pix_fmt);
    const AVPixFmtDescriptor *model = av_pix_fmt_desc_get(other->pix_fmt);
    const AVPixFmtDescriptor *desc = NULL;

    if (ff_vmafx_is_rgb(other->pix_fmt)) {
        const int depth = FFMAX(own->comp[0].depth, model->comp[0].depth);

        return depth <= 8    ? AV_PIX_FMT_YUV444P
               : depth <= 10 ? AV_PIX_FMT_YUV444P10LE
               : depth <= 12 ? AV_PIX_FMT_YUV444P12LE
                             : AV_PIX_FMT_YUV444P16LE;
    }
    while ((desc = av_pix_fmt_desc_next(desc))) {
        const enum AVPixelFormat pix_fmt = av_pix_fmt_desc_get_id(desc);

        if (ff_vmafx_is_native(pix_fmt) && sws_isSupportedOutput(pix_fmt) &&
            av_pix_fmt_count_planes(pix_fmt) == ff_vmafx_count_components(model) &&
            desc->nb_components == ff_vmafx_count_components(model) &&
            desc->comp[0].depth == model->comp[0].depth &&
            desc->log2_chroma_w == model->log2_chroma_w &&
            desc->log2_chroma_h == model->log2_chroma_h)
            return pix_fmt;
    }
    return AV_PIX_FMT_YUV444P16LE;
}

static enum AVColorSpace choose_matrix(const VmafxInput *other)
{
    switch (ff_vmafx_is_rgb(other->pix_fmt) ? AVCOL_SPC_RGB : other->link->colorspace) {
    case AVCOL_SPC_FCC:
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M:
    case AVCOL_SPC_SMPTE240M:
    case AVCOL_SPC_BT2020_NCL:
        return other->link->colorspace;
    default:
        return AVCOL_SPC_BT709;
    }
}

/* Not sws_getContext(): swscale adds a range conversion only if it knows the range at set-up. */
static int init_converter(VmafxInput *input, enum AVColorSpace matrix, bool full_range)
{
    const struct {
        const char *name;
        int value;
    } settings[] = {
        { "srcw", input->link->w },
        { "srch", input->link->h },
        { "src_format", input->pix_fmt },
        { "dstw", input->link->w },
        { "dsth", input->link->h },
        { "dst_format", input->converted_fmt },
        { "dst_range", full_range },
        { "sws_flags", SWS_BICUBIC | SWS_ACCURATE_RND | SWS_BITEXACT },
    };
    const int *coefficients = sws_getCoefficients(matrix);
    const int unchanged = 1 << 16;
    int ret;

    if (!(input->converter = sws_alloc_context()))
        return AVERROR(ENOMEM);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(settings); i++)
        if ((ret = av_opt_set_int(input->converter, settings[i].name, settings[i].value, 0)) < 0)
            return ret;
    if ((ret = sws_init_context(input->converter, NULL, NULL)) < 0)
        return ret;
    return sws_setColorspaceDetails(input->converter, coefficients, 0, coefficients, full_range, 0,
                                    unchanged, unchanged);
}

int ff_vmafx_rgb_open(VmafxInput *input, const VmafxInput *other)
{
    const enum AVColorSpace matrix = choose_matrix(other);
    const bool full_range = !ff_vmafx_is_rgb(other->pix_fmt) && ff_vmafx_input_is_full_range(other);
    int ret;

    input->converted_fmt = choose_conversion(input, other);
    ret = init_converter(input, matrix, full_range);
    av_log(input->link->dst, ret < 0 ? AV_LOG_ERROR : AV_LOG_INFO,
           "%s the %s input from RGB (%s) to %s with the %s matrix and %s range\n",
           ret < 0 ? "cannot convert" : "converting", input->role,
           av_get_pix_fmt_name(input->pix_fmt), av_get_pix_fmt_name(input->converted_fmt),
           av_color_space_name(matrix), full_range ? "full" : "limited");
    return ret;
}

int ff_vmafx_rgb_convert(const VmafxInput *input, AVFrame *yuv, const AVFrame *rgb)
{
    int ret;

    yuv->format = input->converted_fmt;
    yuv->width = rgb->width;
    yuv->height = rgb->height;
    if ((ret = av_frame_get_buffer(yuv, 0)) < 0)
        return ret;
    return sws_scale(input->converter, (const uint8_t *const *)rgb->data, rgb->linesize, 0,
                     rgb->height, yuv->data, yuv->linesize);
}
