/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Motion in plain C: the definition. */

#include "kernels/motion/motion.h"

void vx_motion_subtract_c(int32_t *dst, const uint16_t *older, const uint16_t *newer, int width)
{
    for (int x = 0; x < width; x++)
        dst[x] = older[x] - newer[x];
}

uint64_t vx_motion_sum_c(const int32_t *const rows[MOTION_TAPS], int32_t *temp, int width)
{
    uint64_t sum = 0;

    for (int x = -MOTION_RADIUS; x < width + MOTION_RADIUS; x++)
        temp[x] = MOTION_BLUR(rows[0][x], rows[1][x], rows[2][x], rows[3][x], rows[4][x]);
    for (int x = 0; x < width; x++)
        sum += vx_abs(MOTION_BLUR(temp[x - 2], temp[x - 1], temp[x], temp[x + 1], temp[x + 2]));
    return sum;
}
