/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The conversion in vectors. Compiled once per instruction set. */

#include "kernels/convert/convert.h"
#include "kernels/simd/vec.h"

void VEC_NAME(vx_convert_widen)(uint16_t *dst, const uint16_t *src, int width)
{
    for (ptrdiff_t x = 0; x < width; x += VEC_LANES) {
        const VecI32 samples = vec_load_widen16(src + x);

        vec_store(dst + 2 * x, samples | samples << 16);
    }
}

/* Flipping the top bit subtracts or adds CONVERT_MIDDLE. */
VX_INLINE VecU16 load_signed(const uint16_t *src)
{
    return (VecU16)vec_load(src) ^ CONVERT_MIDDLE;
}

VX_INLINE void convert_row(void *restrict dst, const uint16_t *const rows[CONVERT_TERMS],
                           const ConvertWeights *weights, int width, bool to_bytes)
{
    const uint16_t *first = rows[0], *second = rows[1], *third = rows[2];
    const VecI32 offset = vec_splat(weights->offset);
    const VecI32 first_taps = vec_taps(weights->of[0], weights->of[1]);
    const VecI32 second_taps = vec_taps(weights->of[2], 0);
    const int limit = CONVERT_MIDDLE << weights->bits, shift = 16 - weights->bits;

    for (ptrdiff_t x = 0; x < width; x += VEC_WORDS) {
        const VecU16 a = load_signed(first + x), b = load_signed(second + x),
                     c = load_signed(third + x);
        VecI32 sums[2];
        VecU16 samples;

        VX_UNROLL
        for (int half = 0; half < 2; half++) {
            const VecI32 sum = vec_dot2(vec_dot2(offset, vec_zip(a, b, half), first_taps),
                                        vec_zip(c, c, half), second_taps);

            sums[half] = vec_min(vec_max(sum, vec_splat(-limit)), vec_splat(limit - 1)) << shift;
        }
        samples = (VecU16)vec_unzip_high_words(sums[0], sums[1]) ^ CONVERT_MIDDLE;
        if (to_bytes)
            vec_store_narrow8((uint8_t *)dst + x, (VecI16)(samples >> 8));
        else
            vec_store((uint16_t *)dst + x, (VecI32)samples);
    }
}

void VEC_NAME(vx_convert_row)(void *dst, const uint16_t *const rows[CONVERT_TERMS],
                              const ConvertWeights *weights, int width, int depth)
{
    if (depth == 8)
        convert_row(dst, rows, weights, width, true);
    else
        convert_row(dst, rows, weights, width, false);
}
