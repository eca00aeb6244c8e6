/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The conversion in plain C, which defines its results. */

#include "kernels/convert/convert.h"

void vx_convert_widen_c(uint16_t *dst, const uint16_t *src, int width)
{
    for (int x = 0; x < 2 * width; x++)
        dst[x] = src[x / 2];
}

void vx_convert_row_c(void *dst, const uint16_t *const rows[CONVERT_TERMS],
                      const ConvertWeights *weights, int width, int depth)
{
    for (int x = 0; x < width; x++) {
        const unsigned sample = convert_sample(weights, rows[0][x], rows[1][x], rows[2][x]);

        if (depth == 8)
            ((uint8_t *)dst)[x] = (uint8_t)(sample >> 8);
        else
            ((uint16_t *)dst)[x] = (uint16_t)sample;
    }
}
