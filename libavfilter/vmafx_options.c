/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/avstring.h"

#include "vmafx_options.h"

/* The words that an option takes are the constants of its unit. Some take a number instead. */
static int read_word(AVFilterContext *ctx, const char *name, const char *text, int least, int most,
                     int *value)
{
    const AVOption *option = NULL;
    char known[128] = "", *end;
    long number;

    if (!text) /* this filter has no such option */
        return 0;
    while ((option = av_opt_next(ctx->priv, option))) {
        if (option->type != AV_OPT_TYPE_CONST || strcmp(option->unit, name) != 0)
            continue;
        *value = (int)option->default_val.i64;
        if (!av_strcasecmp(option->name, text))
            return 0;
        av_strlcatf(known, sizeof(known), "%s%s", *known ? ", " : "", option->name);
    }

    number = strtol(text, &end, 10);
    *value = (int)number;
    if (*text && !*end && number >= least && number <= most)
        return 0;
    if (least <= most)
        av_strlcatf(known, sizeof(known), " or a whole number from %d to %d", least, most);
    av_log(ctx, AV_LOG_ERROR, "%s is '%s', but must be %s%s\n", name, text,
           least <= most ? "" : "one of ", known);
    return AVERROR(EINVAL);
}

int ff_vmafx_read_words(AVFilterContext *ctx, VmafxOptions *options)
{
    int ret;

    if ((ret = read_word(ctx, "backend", options->words.backend, 1, 0, &options->backend)) < 0 ||
        (ret = read_word(ctx, "pair", options->words.pair, 1, 0, &options->pair)) < 0 ||
        (ret = read_word(ctx, "scale", options->words.scale, 1, 0, &options->scale)) < 0 ||
        (ret = read_word(ctx, "depth", options->words.depth, 8, 16, &options->depth)) < 0)
        return ret;
    return read_word(ctx, "offset", options->words.offset, -INT_MAX, INT_MAX, &options->offset);
}
