/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/number.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Puts a point for the locale's separator, which may take several bytes. */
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

const char *vx_format_fixed(VxNumberText *buffer, double value, int decimals)
{
    snprintf(buffer->text, sizeof(buffer->text), "%.*f", decimals, value);
    return restore_point(buffer->text, value);
}

const char *vx_format_general(VxNumberText *buffer, double value)
{
    snprintf(buffer->text, sizeof(buffer->text), "%g", value);
    return restore_point(buffer->text, value);
}

bool vx_read_number(const char **text, double *value)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *end;

    if (!plain)
        return false;
    *value = strtod_l(*text, &end, plain);
    freelocale(plain);
    if (end == *text || !isfinite(*value))
        return false;
    *text = end;
    return true;
}

bool vx_parse_number(const char *text, double *value)
{
    return vx_read_number(&text, value) && !*text;
}
