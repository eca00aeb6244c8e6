/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/mem.h"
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
static int init_scaler(VmafxConverter *converter, const VmafxInput *input)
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
        { "dst_format", converter->pix_fmt },
        { "dst_range", converter->full_range },
        { "sws_flags", SWS_BICUBIC | SWS_ACCURATE_RND | SWS_BITEXACT },
    };
    const int *coefficients = sws_getCoefficients(converter->matrix);
    const int unchanged = 1 << 16;
    int ret;

    if (!(converter->scaler = sws_alloc_context()))
        return AVERROR(ENOMEM);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(settings); i++)
        if ((ret = av_opt_set_int(converter->scaler, settings[i].name, settings[i].value, 0)) < 0)
            return ret;
    if ((ret = sws_init_context(converter->scaler, NULL, NULL)) < 0)
        return ret;
    return sws_setColorspaceDetails(converter->scaler, coefficients, 0, coefficients,
                                    converter->full_range, 0, unchanged, unchanged);
}

int ff_vmafx_rgb_open(VmafxInput *input, const VmafxInput *other)
{
    VmafxConverter *converter = input->converter = av_malloc(sizeof(*converter));
    int ret;

    if (!converter)
        return AVERROR(ENOMEM);
    *converter = (VmafxConverter){
        .pix_fmt = choose_conversion(input, other),
        .matrix = choose_matrix(other),
        .full_range = !ff_vmafx_is_rgb(other->pix_fmt) && ff_vmafx_input_is_full_range(other),
        .rgb = av_frame_alloc(),
        .yuv = av_frame_alloc(),
        .nb_users = 1,
    };
    ret = converter->rgb && converter->yuv ? init_scaler(converter, input) : AVERROR(ENOMEM);
    av_log(input->link->dst, ret < 0 ? AV_LOG_ERROR : AV_LOG_INFO,
           "%s the %s input from RGB (%s) to %s with the %s matrix and %s range\n",
           ret < 0 ? "cannot convert" : "converting", input->role,
           av_get_pix_fmt_name(input->pix_fmt), av_get_pix_fmt_name(converter->pix_fmt),
           av_color_space_name(converter->matrix), converter->full_range ? "full" : "limited");
    return ret;
}

bool ff_vmafx_rgb_agree(const VmafxInput *a, const VmafxInput *b)
{
    const VmafxConverter *first = a->converter, *second = b->converter;

    return !first || (first->pix_fmt == second->pix_fmt && first->matrix == second->matrix &&
                      first->full_range == second->full_range);
}

void ff_vmafx_rgb_share(VmafxInput *input, const VmafxInput *other)
{
    if (input->converter == other->converter || !ff_vmafx_rgb_agree(input, other))
        return;
    ff_vmafx_rgb_close(&input->converter);
    input->converter = other->converter;
    input->converter->nb_users++;
}

static int convert(VmafxConverter *converter, const AVFrame *rgb)
{
    AVFrame *yuv = converter->yuv;
    int ret;

    av_frame_unref(converter->rgb);
    av_frame_unref(yuv);
    yuv->format = converter->pix_fmt;
    yuv->width = rgb->width;
    yuv->height = rgb->height;
    if ((ret = av_frame_get_buffer(yuv, 0)) < 0 ||
        (ret = sws_scale(converter->scaler, (const uint8_t *const *)rgb->data, rgb->linesize, 0,
                         rgb->height, yuv->data, yuv->linesize)) < 0)
        return ret;
    return av_frame_ref(converter->rgb, rgb);
}

int ff_vmafx_rgb_convert(VmafxConverter *converter, AVFrame *yuv, const AVFrame *rgb)
{
    /* While we hold a frame, nobody writes to its memory. */
    const bool is_known = !memcmp(converter->rgb->data, rgb->data, sizeof(rgb->data)) &&
                          !memcmp(converter->rgb->linesize, rgb->linesize, sizeof(rgb->linesize));
    const int ret = is_known ? 0 : convert(converter, rgb);

    return ret < 0 ? ret : av_frame_ref(yuv, converter->yuv);
}

void ff_vmafx_rgb_close(VmafxConverter **handle)
{
    VmafxConverter *converter = *handle;

    *handle = NULL;
    if (!converter || --converter->nb_users)
        return;
    sws_freeContext(converter->scaler);
    av_frame_free(&converter->rgb);
    av_frame_free(&converter->yuv);
    av_free(converter);
}
