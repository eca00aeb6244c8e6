/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "libavutil/avstring.h"
#include "libswscale/swscale.h"

#include "formats.h"
#include "version.h"
#include "vmafx_formats.h"

#define HAVE_ALPHA_MODES (LIBAVFILTER_VERSION_INT >= AV_VERSION_INT(11, 8, 100))

bool ff_vmafx_is_rgb(enum AVPixelFormat pix_fmt)
{
    return av_pix_fmt_desc_get(pix_fmt)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL);
}

static int count_components(const AVPixFmtDescriptor *desc)
{
    return desc->nb_components >= 3 ? 3 : 1;
}

/* Whether all components are little-endian integers in one or two whole bytes, and alike. */
static bool has_plain_samples(enum AVPixelFormat pix_fmt)
{
    const uint64_t allowed = AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_RGB;
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(pix_fmt);
    const AVComponentDescriptor *first = desc->comp;

    if (desc->flags & ~allowed || pix_fmt == AV_PIX_FMT_UYYVYY411 || first->depth < 8 ||
        first->depth + first->shift > 16)
        return false;
    for (int i = 1; i < count_components(desc); i++)
        if (desc->comp[i].depth != first->depth || desc->comp[i].shift != first->shift)
            return false;
    return true;
}

bool ff_vmafx_is_native(enum AVPixelFormat pix_fmt)
{
    return has_plain_samples(pix_fmt) && !ff_vmafx_is_rgb(pix_fmt);
}

VmafxFormat ff_vmafx_describe_format(enum AVPixelFormat pix_fmt, int width, int height)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(pix_fmt);
    VmafxFormat format = {
        .width = width,
        .height = height,
        .depth = desc->comp[0].depth,
        .shift = desc->comp[0].shift,
        .nb_components = has_plain_samples(pix_fmt) ? count_components(desc) : 0,
        .log2_chroma_w = desc->log2_chroma_w,
        .log2_chroma_h = desc->log2_chroma_h,
    };

    av_strlcpy(format.name, desc->name, sizeof(format.name));
    for (int i = 0; i < format.nb_components; i++)
        format.components[i] =
            (VmafxComponent){ desc->comp[i].plane, desc->comp[i].offset, desc->comp[i].step };
    return format;
}

static AVFilterFormats *list_formats(void)
{
    AVFilterFormats *list = NULL;

    for (const AVPixFmtDescriptor *desc = NULL; (desc = av_pix_fmt_desc_next(desc));) {
        const enum AVPixelFormat pix_fmt = av_pix_fmt_desc_get_id(desc);

        if ((ff_vmafx_is_native(pix_fmt) ||
             (ff_vmafx_is_rgb(pix_fmt) && sws_isSupportedInput(pix_fmt)) ||
             (CONFIG_CUDA && pix_fmt == AV_PIX_FMT_CUDA)) &&
            ff_add_format(&list, pix_fmt) < 0)
            return NULL;
    }
    return list;
}

int ff_vmafx_query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                           AVFilterFormatsConfig **cfg_out)
{
    static const struct {
        AVFilterFormats *(*make)(void);
        size_t offset;
    } lists[] = {
        { list_formats, offsetof(AVFilterFormatsConfig, formats) },
        { ff_all_color_spaces, offsetof(AVFilterFormatsConfig, color_spaces) },
        { ff_all_color_ranges, offsetof(AVFilterFormatsConfig, color_ranges) },
#if HAVE_ALPHA_MODES
        { ff_all_alpha_modes, offsetof(AVFilterFormatsConfig, alpha_modes) },
#endif
    };

    for (unsigned i = 0; i < ctx->nb_inputs; i++) {
        for (size_t k = 0; k < FF_ARRAY_ELEMS(lists); k++) {
            AVFilterFormats *list = lists[k].make();
            int ret = ff_formats_ref(list, (void *)((char *)cfg_in[i] + lists[k].offset));

            if (ret >= 0 && i == 0)
                ret = ff_formats_ref(list, (void *)((char *)cfg_out[0] + lists[k].offset));
            if (ret < 0)
                return ret;
        }
    }
    return 0;
}
