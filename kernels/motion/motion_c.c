/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Motion in plain C: the definition. */

#include "kernels/motion/motion.h"

void vx_motion_subtract_c(MotionRow dst, const uint16_t *older, const uint16_t *newer, int width,
                          bool all_even)
{
    (void)all_even;
    for (int x = -MOTION_RADIUS; x < width + MOTION_RADIUS; x++) {
        dst.high[x] = (int16_t)((older[x] >> 1) - (newer[x] >> 1));
        dst.low[x] = (int16_t)((older[x] & 1) - (newer[x] & 1));
    }
}

static int32_t at(MotionRow row, int x)
{
    return 2 * row.high[x] + row.low[x];
}

uint64_t vx_motion_sum_c(const MotionRow rows[MOTION_TAPS], MotionRow temp, int width,
                         bool all_even)
{
    uint64_t sum = 0;

    (void)all_even;
    for (int x = -MOTION_RADIUS; x < width + MOTION_RADIUS; x++) {
        const int32_t column = MOTION_BLUR(at(rows[0], x), at(rows[1], x), at(rows[2], x),
                                           at(rows[3], x), at(rows[4], x));

        temp.high[x] = (int16_t)(column >> 1);
        temp.low[x] = (int16_t)(column & 1);
    }
    for (int x = 0; x < width; x++)
        sum += vx_abs(MOTION_BLUR(at(temp, x - 2), at(temp, x - 1), at(temp, x), at(temp, x + 1),
                                  at(temp, x + 2)));
    return sum;
}
