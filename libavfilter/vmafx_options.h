/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the filters' definitions share: their tables of options, and FFmpeg's changing structs. */

#ifndef AVFILTER_VMAFX_OPTIONS_H
#define AVFILTER_VMAFX_OPTIONS_H

#include "libavutil/opt.h"

#include "version.h"
#include "vmafx_common.h"

#define FLAGS        (AV_OPT_FLAG_FILTERING_PARAM | AV_OPT_FLAG_VIDEO_PARAM)
#define FIELD(field) .name = #field, .offset = offsetof(VmafxFilter, options.field), .flags = FLAGS
/* clang-format off */
#define STRING(field, fallback, text) \
    { FIELD(field), .help = (text), .type = AV_OPT_TYPE_STRING, .default_val.str = (fallback) }
#define NUMBER(field, fallback, low, high, text) \
    { FIELD(field), .help = (text), .type = AV_OPT_TYPE_INT, .default_val.i64 = (fallback), \
      .min = (low), .max = (high) }
/* The pipeline reads these words, in any letter case. The choices are listed for the help only. */
#define WORD(field, fallback, text) \
    { FIELD(field), .help = (text), .type = AV_OPT_TYPE_STRING, .default_val.str = (fallback), \
      .unit = #field }
#define CHOICE(field, word, text) \
    { .name = (word), .help = (text), .type = AV_OPT_TYPE_CONST, .flags = FLAGS, .unit = #field }
#define BACKEND_OPTIONS \
    WORD(backend, "auto", "where to score"), \
    CHOICE(backend, "auto", "on the GPU once one is ready, else on the CPU"), \
    CHOICE(backend, "cpu", "on the CPU"), \
    CHOICE(backend, "cuda", "on the GPU, or fail"), \
    NUMBER(device, -1, -1, INT_MAX, "number of the GPU for software frames; -1 takes -filter_hw_device, or else GPU 0")
/* clang-format on */

/* FFmpeg 8 moved the public fields into a struct of their own. */
#if LIBAVFILTER_VERSION_MAJOR < 11
#define FFFilter      AVFilter
#define PUBLIC(field) .field
#else
#define PUBLIC(field) .p.field
#endif

#endif /* AVFILTER_VMAFX_OPTIONS_H */
