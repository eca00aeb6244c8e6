/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/compare/limits.h"

#include <stdlib.h>
#include <string.h>

#include "host/util/number.h"

const char *const vx_limit_flags[VX_NB_LIMIT_KINDS] = {
    [VX_LIMIT_MEAN] = "tolerance",
    [VX_LIMIT_FRAME] = "frame-tolerance",
    [VX_LIMIT_BITRATE] = "max-bitrate",
    [VX_LIMIT_BD_RATE] = "max-bd-rate",
};

/* A percentage may have its sign, and may be negative to demand a saving. */
static bool read_amount(VxLimit *limit, const char *text)
{
    if (!vx_read_number(&text, &limit->amount))
        return false;
    if (limit->kind >= VX_LIMIT_BITRATE)
        return !*text || !strcmp(text, "%");
    return !*text && limit->amount >= 0;
}

int vx_limits_add(VxLimits *limits, VxLimitKind kind, const char *text, VxError *error)
{
    static const char *const examples[VX_NB_LIMIT_KINDS] = {
        [VX_LIMIT_MEAN] = "vmaf=0.1, with an amount of 0 or more",
        [VX_LIMIT_FRAME] = "vmaf=2, with an amount of 0 or more",
        [VX_LIMIT_BITRATE] = "1, which is in percent",
        [VX_LIMIT_BD_RATE] = "0.5 or psnr=0.5, which are in percent",
    };
    const char *equals = kind == VX_LIMIT_BITRATE ? NULL : strrchr(text, '=');
    VxLimit limit = { .kind = kind }, *items;

    if (equals == text || !read_amount(&limit, equals ? equals + 1 : text))
        return vx_fail(error, "--%s: '%s' should look like %s", vx_limit_flags[kind], text,
                       examples[kind]);
    if (equals)
        limit.metric = vx_strings_add(&limits->strings, "%.*s", (int)(equals - text), text);
    limit.name = vx_strings_add(&limits->strings, "%s %s", vx_limit_flags[kind], text);
    if (!(items = realloc(limits->items, (limits->count + 1) * sizeof(*items))))
        return vx_fail_memory(error);
    limits->items = items;
    items[limits->count++] = limit;
    return vx_strings_check(&limits->strings, error);
}

void vx_limits_free(VxLimits *limits)
{
    free(limits->items);
    vx_strings_free(&limits->strings);
}
