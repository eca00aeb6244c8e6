/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the filters' definitions share: their tables of options, and FFmpeg's changing structs. */

#ifndef AVFILTER_VMAFX_OPTIONS_H
#define AVFILTER_VMAFX_OPTIONS_H

#include "libavutil/opt.h"

#include "version.h"
#include "vmafx_ladder.h"

/* The including file defines CONTEXT, a struct with a member `options`. */
#define FLAGS        (AV_OPT_FLAG_FILTERING_PARAM | AV_OPT_FLAG_VIDEO_PARAM)
#define FIELD(field) .name = #field, .offset = offsetof(CONTEXT, options.field), .flags = FLAGS
/* clang-format off */
#define STRING(field, fallback, text) \
    { FIELD(field), .help = (text), .type = AV_OPT_TYPE_STRING, .default_val.str = (fallback) }
#define NUMBER(field, fallback, low, high, text) \
    { FIELD(field), .help = (text), .type = AV_OPT_TYPE_INT, .default_val.i64 = (fallback), \
      .min = (low), .max = (high) }
#define WORD(field, fallback, text) \
    { .name = #field, .offset = offsetof(CONTEXT, options.words.field), .flags = FLAGS, \
      .help = (text), .type = AV_OPT_TYPE_STRING, .default_val.str = (fallback), .unit = #field }
#define CHOICE(field, word, value, text) \
    { word, text, 0, AV_OPT_TYPE_CONST, { .i64 = (value) }, .flags = FLAGS, .unit = #field }
#define BACKEND_OPTIONS \
    WORD(backend, "auto", "where to score"), \
    CHOICE(backend, "auto", VMAFX_BACKEND_AUTO, "on the GPU once one is ready, else on the CPU"), \
    CHOICE(backend, "cpu", VMAFX_BACKEND_CPU, "on the CPU"), \
    CHOICE(backend, "cuda", VMAFX_BACKEND_CUDA, "on the GPU, or fail"), \
    NUMBER(device, -1, -1, INT_MAX, "GPU for software frames, or -1 for the filter device, else 0")
/* clang-format on */

/* Sets the options that are words. FFmpeg's own constants would be refused in another case. */
int ff_vmafx_read_words(AVFilterContext *ctx, VmafxOptions *options);

/* FFmpeg 8 moved the public fields into a struct of their own. */
#if LIBAVFILTER_VERSION_MAJOR < 11
#define FFFilter      AVFilter
#define PUBLIC(field) .field
#else
#define PUBLIC(field) .p.field
#endif

#endif /* AVFILTER_VMAFX_OPTIONS_H */
