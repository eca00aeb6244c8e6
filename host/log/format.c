/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/log/format.h"

#include <math.h>
#include <string.h>

#define LIBVMAF_PRECISION 6

const VxLoggedPool vx_logged_pools[VX_NB_MODEL_POOLS] = {
    { "min", { VMAFX_POOL_MIN, 0 } },       { "max", { VMAFX_POOL_MAX, 0 } },
    { "mean", { VMAFX_POOL_MEAN, 0 } },     { "harmonic_mean", { VMAFX_POOL_HARMONIC_MEAN, 0 } },
    { "median", { VMAFX_POOL_MEDIAN, 0 } }, { "p1", { VMAFX_POOL_PERCENTILE, 1 } },
    { "p5", { VMAFX_POOL_PERCENTILE, 5 } },
};

/* Whether the value has a fraction that begins only after the sixth decimal. */
static bool has_hidden_fraction(double value)
{
    double fraction = fabs(value - trunc(value));

    for (int i = 0; i < LIBVMAF_PRECISION; i++)
        fraction *= 10;
    return fraction > 0 && fraction < 1;
}

const char *vx_score_text(VxWriter *writer, double value)
{
    /* libvmaf gives such values 16 decimals. */
    const bool longer = writer->precision == LIBVMAF_PRECISION && has_hidden_fraction(value);

    if (isnan(value))
        return "nan";
    return vx_format_fixed(&writer->number, value, longer ? 16 : writer->precision);
}

void vmafx_score_text(char text[VMAFX_SCORE_TEXT_SIZE], double score)
{
    VxNumberText number;
    const char *digits = isnan(score) ? "nan" : vx_format_fixed(&number, score, LIBVMAF_PRECISION);

    _Static_assert(sizeof(number) <= VMAFX_SCORE_TEXT_SIZE, "the text must fit");
    if (text)
        memcpy(text, digits, strlen(digits) + 1);
}

int vx_utf8_length(const char *text)
{
    static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
    const uint8_t *bytes = (const uint8_t *)text;
    const int length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & 0xff >> length;

    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0)
        return 0;
    for (int i = 1; i < length; i++) {
        if (bytes[i] >> 6 != 2)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    /* Overlong forms, codes beyond Unicode and surrogates are invalid. */
    if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return 0;
    return length;
}
