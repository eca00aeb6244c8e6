/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/util/utf8.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "host/system/runtime.h"

#define REPLACEMENT "\xef\xbf\xbd"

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

char *vx_mend_utf8(const char *text, size_t length)
{
    const char *const end = text + length;
    char *mended = malloc(length * strlen(REPLACEMENT) + 1), *next = mended;

    if (!mended)
        return NULL;
    while (text < end) {
        const int size = vx_utf8_length(text);

        if (size && size <= end - text) {
            memcpy(next, text, size);
            next += size;
            text += size;
        } else {
            next = stpcpy(next, REPLACEMENT);
            text++;
        }
    }
    *next = 0;
    return mended;
}
