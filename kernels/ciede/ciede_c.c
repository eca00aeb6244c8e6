/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* CIEDE2000 in plain C. */

#include "kernels/simd/scalar.h"
#include "kernels/ciede/ciede_pixel.h"

static CiedeLab colour_at(const CiedeRow *row, int side, int x)
{
    uint16_t *const *planes = row->samples[side];
    const int column = x >> row->log2_chroma_w;

    return ciede_lab((const int32_t[]){ planes[0][x], planes[1][column], planes[2][column] });
}

uint64_t vx_ciede_sum_c(const CiedeRow *row)
{
    uint64_t sum = 0;

    for (int x = 0; x < row->width; x++)
        sum += ciede_difference(colour_at(row, 0, x), colour_at(row, 1, x));
    return sum;
}
