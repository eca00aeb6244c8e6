/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The pixel formats that the filter takes. */

#ifndef AVFILTER_VMAFX_FORMATS_H
#define AVFILTER_VMAFX_FORMATS_H

#include <stdbool.h>

#include "libavutil/pixdesc.h"

#include "avfilter.h"

/* Whether the engine can read it where it lies. */
bool ff_vmafx_is_native(enum AVPixelFormat pix_fmt);

bool ff_vmafx_is_rgb(enum AVPixelFormat pix_fmt);

/* 1 or 3: alpha does not count. */
int ff_vmafx_count_components(const AVPixFmtDescriptor *desc);

/* Lets each input keep its own format, matrix and range. The output is the first input. */
int ff_vmafx_query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                           AVFilterFormatsConfig **cfg_out);

#endif /* AVFILTER_VMAFX_FORMATS_H */
