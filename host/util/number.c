/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/util/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/system/runtime.h"

/* Replaces the locale's decimal separator, which may take several bytes, with a point. */
static const char *restore_point(char *text, double value)
{
    char *separator = text + strspn(text, "-0123456789");

    if (isfinite(value) && *separator && *separator != '.' && *separator != 'e') {
        const char *decimals = separator + strcspn(separator, "0123456789");

        *separator = '.';
        memmove(separator + 1, decimals, strlen(decimals) + 1);
    }
    return text;
}

/*
 * Writes the same six decimals as printf(), many times faster. Returns false for a value that is
 * large or close to a rounding tie.
 */
static bool format_millionths(char *text, double value)
{
    const double scaled = fabs(value) * 1e6; /* off by less than 2^-13 */
    char digits[16];
    int count = 0;

    if (!(scaled < 0x1p40) || fabs(scaled - floor(scaled) - 0.5) < 0x1p-10)
        return false;
    for (uint64_t whole = (uint64_t)llrint(scaled); whole || count <= 6; whole /= 10)
        digits[count++] = (char)('0' + whole % 10);
    if (signbit(value))
        *text++ = '-';
    while (count--) {
        *text++ = digits[count];
        if (count == 6)
            *text++ = '.';
    }
    *text = 0;
    return true;
}

const char *vx_format_fixed(VxNumberText *buffer, double value, int decimals)
{
    if (decimals == 6 && format_millionths(buffer->text, value))
        return buffer->text;
    snprintf(buffer->text, sizeof(buffer->text), "%.*f", decimals, value);
    return restore_point(buffer->text, value);
}

const char *vx_format_general(VxNumberText *buffer, double value)
{
    snprintf(buffer->text, sizeof(buffer->text), "%g", value);
    return restore_point(buffer->text, value);
}

const char *vx_format_exact(VxNumberText *buffer, double value)
{
    snprintf(buffer->text, sizeof(buffer->text), "%.17g", value);
    return restore_point(buffer->text, value);
}

const char *vx_format_time(VxNumberText *buffer, double seconds)
{
    const long long ms = llround(1000 * fmax(seconds, 0));

    snprintf(buffer->text, sizeof(buffer->text), "%02lld:%02lld:%02lld.%03lld", ms / 3600000,
             ms / 60000 % 60, ms / 1000 % 60, ms % 1000);
    return buffer->text;
}

bool vx_read_number(const char **text, double *value)
{
    const char *end;

    if (!vx_strtod(*text, &end, value) || end == *text || !isfinite(*value))
        return false;
    *text = end;
    return true;
}

bool vx_parse_number(const char *text, double *value)
{
    return vx_read_number(&text, value) && !*text;
}

/* -0 comes before 0. They are printed differently, and qsort() may order equal values either way.
 */
static int compare_doubles(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;

    if (a == b)
        return (signbit(b) != 0) - (signbit(a) != 0);
    return a < b ? -1 : 1;
}

void vx_sort_doubles(double *values, size_t count)
{
    qsort(values, count, sizeof(*values), compare_doubles);
}
