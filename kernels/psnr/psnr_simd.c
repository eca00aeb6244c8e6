/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* PSNR in vectors. Compiled once per instruction set. */

#include "kernels/simd/vec.h"
#include "kernels/psnr/psnr.h"

/* Errors are split into bytes, so that a lane's 32-bit sums cannot overflow in any row. */
uint64_t VEC_NAME(vx_psnr_error)(const uint16_t *ref, const uint16_t *dis, int width)
{
    VecI32 highs = { 0 }, mixed = { 0 }, lows = { 0 };
    int x = 0;

    for (; x + VEC_WORDS <= width; x += VEC_WORDS) {
        const VecU16 error =
            vec_distance_words((VecU16)vec_load(ref + x), (VecU16)vec_load(dis + x));
        const VecI32 high = (VecI32)(error >> 8), low = (VecI32)(error & 0xff);

        highs = vec_dot2(highs, high, high);
        mixed = vec_dot2(mixed, high, low);
        lows = vec_dot2(lows, low, low);
    }
    return 65536 * vec_total(highs) + 512 * vec_total(mixed) + vec_total(lows) +
           vx_psnr_error_c(ref + x, dis + x, width - x);
}
