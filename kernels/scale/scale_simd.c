/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The scaler in vectors. Compiled once per instruction set. */

#include "kernels/scale/scale.h"
#include "kernels/simd/vec.h"

#define TOP_BITS ((int32_t)0x80008000)

VX_INLINE VecI32 filter_row(const uint16_t *src, const ScaleAxis *axis, int x, int nb_pairs,
                            bool near)
{
    const int32_t *first = axis->table + x, *taps = first;
    /* The start value undoes the 32768 that is subtracted to make samples signed. */
    VecI32 sum = vec_splat(32768 << SCALE_ROW_BITS);

    for (int k = 0; k < nb_pairs; k++, src += 2) {
        const VecI32 pair =
            near ? vec_gather_near(src, first) : vec_gather(src, 2 * vec_load(first));

        taps += axis->stride;
        sum = vec_dot2(sum, pair ^ TOP_BITS, vec_load(taps));
    }
    return vec_min(sum >> 15, vec_splat(INT16_MAX));
}

VX_INLINE void scale_row(int16_t *dst, const uint16_t *src, ScaleAxis axis, int nb_pairs, bool near)
{
    for (int x = 0; x < axis.length; x += VEC_WORDS)
        vec_store(dst + x, vec_narrow(filter_row(src, &axis, x, nb_pairs, near),
                                      filter_row(src, &axis, x + VEC_LANES, nb_pairs, near)));
}

void VEC_NAME(vx_scale_row)(int16_t *dst, const uint16_t *src, const ScaleAxis *axis)
{
    if (axis->source_length >= 2 * axis->length)
        scale_row(dst, src, *axis, axis->nb_pairs, false);
    else if (axis->nb_pairs == 2) /* bicubic enlargement */
        scale_row(dst, src, *axis, 2, true);
    else
        scale_row(dst, src, *axis, axis->nb_pairs, true);
}

/* Sums of eighths of a level fit signed words, so they may wrap on the way. */
VX_INLINE void scale_to_bytes(uint8_t *restrict dst, const int16_t *const *rows,
                              const ScaleAxis *axis, int y, int width, int nb_pairs)
{
    const int start = scale_rounding(8, nb_pairs) >> 16;

    for (ptrdiff_t x = 0; x < width; x += VEC_WORDS) {
        VecU16 sum = (VecU16){ 0 } + (uint16_t)start;

        for (int k = 0; k < 2 * nb_pairs; k++) {
            const uint16_t tap = (uint16_t)(scale_pair(axis, y, k / 2) >> k % 2 * 16);

            sum += vec_mul_high_signed_words((VecU16)vec_load(rows[k] + x), (VecU16){ 0 } + tap);
        }
        vec_store_narrow8(dst + x, (VecI16)sum >> 3);
    }
}

static void scale_to_words(uint16_t *restrict dst, const int16_t *const *rows,
                           const ScaleAxis *axis, int y, int width, int depth)
{
    const VecI32 start = vec_splat(scale_rounding(depth, axis->nb_pairs));
    const int middle = 1 << (SCALE_SUM_BITS - 1);

    for (ptrdiff_t x = 0; x < width; x += VEC_WORDS) {
        VecI32 sums[2] = { start - middle, start - middle };

        for (int k = 0; k < 2 * axis->nb_pairs; k += 2) {
            const VecU16 top = (VecU16)vec_load(rows[k] + x);
            const VecU16 bottom = (VecU16)vec_load(rows[k + 1] + x);

            for (int half = 0; half < 2; half++)
                sums[half] = vec_dot2(sums[half], vec_zip(top, bottom, half),
                                      vec_splat(scale_pair(axis, y, k / 2)));
        }
        for (int half = 0; half < 2; half++)
            sums[half] = vec_min(vec_max(sums[half], vec_splat(-middle)), vec_splat(middle - 1))
                         << (32 - SCALE_SUM_BITS);
        vec_store(dst + x, vec_unzip_high_words(sums[0], sums[1]) ^ TOP_BITS);
    }
}

void VEC_NAME(vx_scale_columns)(void *dst, const int16_t *const *rows, const ScaleAxis *axis, int y,
                                int width, int depth)
{
    if (depth > 8)
        scale_to_words(dst, rows, axis, y, width, depth);
    else if (axis->nb_pairs == 2)
        scale_to_bytes(dst, rows, axis, y, width, 2);
    else
        scale_to_bytes(dst, rows, axis, y, width, axis->nb_pairs);
}
