/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Motion in vectors, as 16-bit dot products. Compiled once per instruction set. */

#include "kernels/simd/vec.h"
#include "kernels/motion/motion.h"

enum { OUTER = MOTION_OUTER, INNER = MOTION_INNER, CENTRE = MOTION_CENTRE };

void VEC_NAME(vx_motion_subtract)(MotionRow dst, const uint16_t *older, const uint16_t *newer,
                                  int width, bool all_even)
{
    for (int x = -VEC_WORDS; x < width + MOTION_RADIUS; x += VEC_WORDS) {
        const VecU16 a = (VecU16)vec_load(older + x), b = (VecU16)vec_load(newer + x);

        vec_store(dst.high + x, (VecI32)((a >> 1) - (b >> 1)));
        if (!all_even)
            vec_store(dst.low + x, (VecI32)((a & 1) - (b & 1)));
    }
}

/* Adds one half of vec_zip() to the sum. */
VX_INLINE VecI32 blur_columns(VecI32 sum, const MotionRow *rows, int x, bool low, int half)
{
    VecU16 in[MOTION_TAPS];

#pragma GCC unroll 5
    for (int k = 0; k < MOTION_TAPS; k++)
        in[k] = (VecU16)vec_load((low ? rows[k].low : rows[k].high) + x);
    sum = vec_dot2(sum, vec_zip(in[0], in[1], half), vec_taps(OUTER, INNER));
    sum = vec_dot2(sum, vec_zip(in[2], in[3], half), vec_taps(CENTRE, INNER));
    return vec_dot2(sum, vec_zip(in[4], in[4], half), vec_taps(OUTER, 0));
}

/* Blurs the even or the odd columns horizontally, and adds them to the sum. */
VX_INLINE VecI32 blur_row(VecI32 sum, const int16_t *row, bool odd)
{
    sum = vec_dot2(sum, vec_load(row - 2), odd ? vec_taps(0, OUTER) : vec_taps(OUTER, INNER));
    sum = vec_dot2(sum, vec_load(row), odd ? vec_taps(INNER, CENTRE) : vec_taps(CENTRE, INNER));
    return vec_dot2(sum, vec_load(row + 2), odd ? vec_taps(INNER, OUTER) : vec_taps(OUTER, 0));
}

/* A sum over the high parts starts from half of the rounded sum over the low ones. */
#define ROUNDING 32768

VX_INLINE void blur_vertically(MotionRow dst, const MotionRow *src, int width, bool all_even)
{
    const MotionRow rows[MOTION_TAPS] = { src[0], src[1], src[2], src[3], src[4] };

    for (int x = -VEC_WORDS; x < width + MOTION_RADIUS; x += VEC_WORDS) {
        VecI32 halves[2] = { vec_splat(ROUNDING), vec_splat(ROUNDING) }, low, high;

#pragma GCC unroll 2
        for (int half = 0; half < 2; half++) {
            if (!all_even)
                halves[half] = blur_columns(halves[half], rows, x, true, half);
            halves[half] = blur_columns(halves[half] >> 1, rows, x, false, half);
        }
        vec_unzip_words(halves[0], halves[1], &low, &high);
        vec_store(dst.high + x, high);
        vec_store(dst.low + x, (VecI32)((VecU16)low >> 15));
    }
}

VX_INLINE VecI32 magnitudes(MotionRow row, int x, bool odd)
{
    const VecI32 low = blur_row(vec_splat(ROUNDING), row.low + x, odd);

    return vec_abs(blur_row(low >> 1, row.high + x, odd) >> 15);
}

uint64_t VEC_NAME(vx_motion_sum)(const MotionRow rows[MOTION_TAPS], MotionRow temp, int width,
                                 bool all_even)
{
    VecI32 sum = { 0 };
    int x = 0;

    if (all_even)
        blur_vertically(temp, rows, width, true);
    else
        blur_vertically(temp, rows, width, false);
    for (; x + VEC_WORDS <= width; x += VEC_WORDS)
        sum += magnitudes(temp, x, false) + magnitudes(temp, x, true);
    sum += (magnitudes(temp, x, false) & vec_first_lanes((width - x + 1) / 2)) +
           (magnitudes(temp, x, true) & vec_first_lanes((width - x) / 2));
    return vec_total(sum);
}
