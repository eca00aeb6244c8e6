/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Motion in vectors. Compiled once per instruction set. */

#include "kernels/simd/vec.h"
#include "kernels/motion/motion.h"

void VEC_NAME(vx_motion_subtract)(int32_t *dst, const uint16_t *older, const uint16_t *newer,
                                  int width)
{
    for (int x = 0; x < width; x += VEC_LANES)
        vec_store(dst + x, vec_load_widen16(older + x) - vec_load_widen16(newer + x));
}

VX_INLINE VecI32 blur(const int32_t *a, const int32_t *b, const int32_t *c, const int32_t *d,
                      const int32_t *e)
{
    return MOTION_BLUR(vec_load(a), vec_load(b), vec_load(c), vec_load(d), vec_load(e));
}

uint64_t VEC_NAME(vx_motion_sum)(const int32_t *const rows[MOTION_TAPS], int32_t *temp, int width)
{
    const int32_t *a = rows[0], *b = rows[1], *c = rows[2], *d = rows[3], *e = rows[4];
    VecI32 sum = { 0 };

    for (int x = -VEC_LANES; x < width + MOTION_RADIUS; x += VEC_LANES)
        vec_store(temp + x, blur(a + x, b + x, c + x, d + x, e + x));
    for (int x = 0; x < width; x += VEC_LANES)
        sum += vec_abs(blur(temp + x - 2, temp + x - 1, temp + x, temp + x + 1, temp + x + 2)) &
               vec_first_lanes(width - x);
    return vec_total(sum);
}
