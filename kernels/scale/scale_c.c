/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The scaler in plain C, which defines its results. */

#include "kernels/scale/scale.h"

void vx_scale_row_c(int16_t *dst, const uint16_t *src, const ScaleAxis *axis)
{
    for (int x = 0; x < axis->length; x++) {
        const uint16_t *window = src + axis->table[x];
        int sum = 0;

        for (int k = 0; k < axis->nb_pairs; k++, window += 2)
            sum += scale_weigh(scale_pair(axis, x, k), window[0], window[1]);
        dst[x] = (int16_t)scale_finish_row(sum);
    }
}

void vx_scale_columns_c(void *dst, const int16_t *const *rows, const ScaleAxis *axis, int y,
                        int width, int depth)
{
    for (int x = 0; x < width; x++) {
        int sum = scale_rounding(depth, axis->nb_pairs);

        for (int k = 0; k < 2 * axis->nb_pairs; k += 2)
            sum +=
                scale_weigh_column(scale_pair(axis, y, k / 2), rows[k][x], rows[k + 1][x], depth);
        if (depth == 8)
            ((uint8_t *)dst)[x] = (uint8_t)(scale_finish_column(sum) >> 8);
        else
            ((uint16_t *)dst)[x] = (uint16_t)scale_finish_column(sum);
    }
}
