/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The pixel formats that the filter takes. */

#ifndef AVFILTER_VMAFX_FORMATS_H
#define AVFILTER_VMAFX_FORMATS_H

#include <vmafx_engine.h>

#include "libavutil/pixdesc.h"

#include "avfilter.h"

/* Whether the format is YUV or grey, in a layout that the engine reads without a conversion. */
bool ff_vmafx_is_native(enum AVPixelFormat pix_fmt);

bool ff_vmafx_is_rgb(enum AVPixelFormat pix_fmt);

/* Alpha is left out. A layout that the engine cannot express gets no components. */
VmafxFormat ff_vmafx_describe_format(enum AVPixelFormat pix_fmt, int width, int height);

/* Lets each input keep its own format, matrix and range. The output is the first input. */
int ff_vmafx_query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                           AVFilterFormatsConfig **cfg_out);

#endif /* AVFILTER_VMAFX_FORMATS_H */
