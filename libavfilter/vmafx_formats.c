/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "libswscale/swscale.h"

#include "formats.h"
#include "version.h"
#include "vmafx_formats.h"

#define HAVE_ALPHA_MODES (LIBAVFILTER_VERSION_INT >= AV_VERSION_INT(11, 8, 100))

bool ff_vmafx_is_rgb(enum AVPixelFormat pix_fmt)
{
    return av_pix_fmt_desc_get(pix_fmt)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL);
}

int ff_vmafx_count_components(const AVPixFmtDescriptor *desc)
{
    return desc->nb_components >= 3 ? 3 : 1;
}

bool ff_vmafx_is_native(enum AVPixelFormat pix_fmt)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(pix_fmt);
    const AVComponentDescriptor *luma = desc->comp;

    if (desc->flags & ~(uint64_t)(AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_ALPHA) ||
        pix_fmt == AV_PIX_FMT_UYYVYY411 || luma->depth < 8 || luma->depth + luma->shift > 16)
        return false;
    for (int i = 1; i < ff_vmafx_count_components(desc); i++)
        if (desc->comp[i].depth != luma->depth || desc->comp[i].shift != luma->shift)
            return false;
    return true;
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
