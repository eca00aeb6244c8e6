/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/log/format.h"

#include <math.h>
#include <string.h>

#include "config.h"

const VxLoggedPool vx_logged_pools[VX_NB_MODEL_POOLS] = {
    { "min", { VMAFX_POOL_MIN, 0 } },       { "max", { VMAFX_POOL_MAX, 0 } },
    { "mean", { VMAFX_POOL_MEAN, 0 } },     { "harmonic_mean", { VMAFX_POOL_HARMONIC_MEAN, 0 } },
    { "median", { VMAFX_POOL_MEDIAN, 0 } }, { "p1", { VMAFX_POOL_PERCENTILE, 1 } },
    { "p5", { VMAFX_POOL_PERCENTILE, 5 } },
};

const char *vx_log_version(const VxLogEnd *end)
{
    return end->libvmaf_version ? end->libvmaf_version : "vmafx " PACKAGE_VERSION;
}

/* Whether the value has a fraction that begins only after the sixth decimal. */
static bool has_hidden_fraction(double value)
{
    double fraction = fabs(value - trunc(value));

    for (int i = 0; i < VX_LIBVMAF_PRECISION; i++)
        fraction *= 10;
    return fraction > 0 && fraction < 1;
}

const char *vx_score_text(VxWriter *writer, double value)
{
    /* libvmaf gives such values 16 decimals. */
    const bool longer = writer->precision == VX_LIBVMAF_PRECISION && has_hidden_fraction(value);

    if (isnan(value))
        return "nan";
    return vx_format_fixed(&writer->number, value, longer ? 16 : writer->precision);
}

void vmafx_score_text(char text[VMAFX_SCORE_TEXT_SIZE], double score)
{
    VxNumberText number;
    const char *digits =
        isnan(score) ? "nan" : vx_format_fixed(&number, score, VX_LIBVMAF_PRECISION);

    _Static_assert(sizeof(number) <= VMAFX_SCORE_TEXT_SIZE, "the text must fit");
    if (text)
        memcpy(text, digits, strlen(digits) + 1);
}
