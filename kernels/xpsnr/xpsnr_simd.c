/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * XPSNR in vectors. Compiled once per instruction set. A vector goes down its columns of the slab,
 * and keeps their sums in registers.
 */

#include "kernels/simd/vec.h"
#include "kernels/xpsnr/xpsnr.h"

/*
 * Up to this depth a sample has four spare bits, so that means of means are exact. The activity of
 * single samples then needs only words.
 */
#define DEEPEST_IN_WORDS 12

VX_INLINE VecU16 load(const uint16_t *src)
{
    return (VecU16)vec_load(src);
}

VX_INLINE void add_to(uint32_t *sums, VecI32 terms)
{
    vec_store(sums, vec_load(sums) + terms);
}

/* A 32-bit sum for each word. The even words' sums are what the odd ones leave of `lanes`. */
typedef struct WordSums {
    VecU32 lanes, odd;
} WordSums;

VX_INLINE void add_words(WordSums *sums, VecU16 words)
{
    sums->lanes += (VecU32)words;
    sums->odd += (VecU32)words >> 16;
}

VX_INLINE void flush_words(uint32_t *columns, WordSums sums, int shift)
{
    const VecU32 even = sums.lanes - (sums.odd << 16);

    for (int half = 0; half < 2; half++, columns += VEC_LANES)
        add_to(columns, vec_interleave((VecI32)even, (VecI32)sums.odd, half) << shift);
}

/* (a + 2b + c) / 4 */
VX_INLINE VecU16 blur(VecU16 a, VecU16 b, VecU16 c)
{
    return vec_mean_words(vec_mean_words(a, c), b);
}

VX_INLINE VecU16 blur_row(const uint16_t *src)
{
    return blur(load(src - 1), load(src), load(src + 1));
}

/* The filter is 16 times the sample's distance from its blur. */
static void add_spatial_words(uint32_t *columns, const XpsnrSlab slab)
{
    for (int x = 0; x < slab.width; x += VEC_WORDS) {
        const uint16_t *src = slab.ref[0] + x;
        VecU16 above = blur_row(src - slab.pitch), own = blur_row(src);
        WordSums sums = { 0 };

        for (int y = 0; y < slab.height; y++, src += slab.pitch) {
            const VecU16 below = blur_row(src + slab.pitch);

            add_words(&sums, vec_distance_words(load(src), blur(above, own, below)));
            above = own;
            own = below;
        }
        flush_words(columns + x, sums, 4);
    }
}

/* A difference of the second order is twice the middle frame's distance from the others' mean. */
VX_INLINE void add_temporal_words(uint32_t *columns, const XpsnrSlab slab, int order)
{
    for (int x = 0; x < slab.width; x += VEC_WORDS) {
        WordSums sums = { 0 };

        for (ptrdiff_t i = x; i < slab.height * slab.pitch; i += slab.pitch) {
            VecU16 outer = load(slab.ref[0] + i);

            if (order == 2)
                outer = vec_mean_words(outer, load(slab.ref[2] + i));
            add_words(&sums, vec_distance_words(outer, load(slab.ref[1] + i)));
        }
        flush_words(columns + x, sums, order - 1);
    }
}

/*
 * Adds one row of a cell in each lane, with a tap for each of its columns. A dot takes signed
 * words, so two columns are read less 32768. That cancels, since each filter's taps add up to 0.
 */
VX_INLINE VecI32 weigh(VecI32 sum, const uint16_t *src, int cell, int left_tap, int right_tap)
{
    if (cell == 1)
        return sum + left_tap * vec_load_widen16(src);
    return vec_dot2(sum, (VecI32)(load(src) ^ 0x8000), vec_taps(left_tap, right_tap));
}

VX_INLINE void add_spatial(uint32_t *columns, const XpsnrSlab slab, int cell)
{
    for (int x = 0; x < slab.width; x += VEC_LANES) {
        VecI32 sums = { 0 };

        for (int y = 0; y < slab.height; y++) {
            const uint16_t *corner = slab.ref[0] + ((y - 1) * slab.pitch + x - 1) * cell;
            VecI32 response = { 0 };

            VX_UNROLL
            for (int row = 0; row < 3 * cell; row++) {
                VX_UNROLL
                for (int left = 0; left < 3 * cell; left += cell)
                    response =
                        weigh(response, corner + row * slab.pitch + left, cell,
                              xpsnr_tap(cell, row, left), xpsnr_tap(cell, row, left + cell - 1));
            }
            sums += vec_abs(response);
        }
        add_to(columns + x, sums);
    }
}

VX_INLINE void add_temporal(uint32_t *columns, const XpsnrSlab slab, int cell, int order)
{
    for (int x = 0; x < slab.width; x += VEC_LANES) {
        VecI32 sums = { 0 };

        for (int y = 0; y < slab.height; y++) {
            const ptrdiff_t corner = (y * slab.pitch + x) * cell;
            VecI32 change = { 0 };

            VX_UNROLL
            for (int i = 0; i < (1 + order) * cell; i++) {
                const int age = i / cell, tap = xpsnr_frame_tap(order, age);

                change =
                    weigh(change, slab.ref[age] + corner + i % cell * slab.pitch, cell, tap, tap);
            }
            sums += vec_abs(change);
        }
        add_to(columns + x, sums);
    }
}

void VEC_NAME(vx_xpsnr_spatial)(uint32_t *sums, const XpsnrSlab *slab)
{
    if (slab->cell == 2)
        add_spatial(sums, *slab, 2);
    else if (slab->depth > DEEPEST_IN_WORDS)
        add_spatial(sums, *slab, 1);
    else
        add_spatial_words(sums, *slab);
}

VX_INLINE void add_temporal_of_order(uint32_t *sums, const XpsnrSlab *slab, int order)
{
    if (slab->cell == 2)
        add_temporal(sums, *slab, 2, order);
    else if (slab->depth > DEEPEST_IN_WORDS)
        add_temporal(sums, *slab, 1, order);
    else
        add_temporal_words(sums, *slab, order);
}

void VEC_NAME(vx_xpsnr_temporal)(uint32_t *sums, const XpsnrSlab *slab)
{
    if (slab->order == 1)
        add_temporal_of_order(sums, slab, 1);
    else
        add_temporal_of_order(sums, slab, 2);
}

void VEC_NAME(vx_xpsnr_error)(uint32_t *lows, uint32_t *highs, const XpsnrSlab *given)
{
    const XpsnrSlab slab = *given;

    for (int x = 0; x < slab.width; x += VEC_WORDS) {
        WordSums low = { 0 }, high = { 0 };

        for (ptrdiff_t i = x; i < slab.height * slab.pitch; i += slab.pitch) {
            const VecU16 error = vec_distance_words(load(slab.ref[0] + i), load(slab.dis + i));

            add_words(&low, error * error);
            add_words(&high, vec_mul_high_words(error, error));
        }
        flush_words(lows + x, low, 0);
        flush_words(highs + x, high, 0);
    }
}

/* a + 2b + c */
VX_INLINE VecU16 smooth(VecU16 a, VecU16 b, VecU16 c)
{
    return (a + b) + (b + c);
}

VX_INLINE VecU16 smooth_row(const uint8_t *src)
{
    return smooth(vec_load_widen8(src - 1), vec_load_widen8(src), vec_load_widen8(src + 1));
}

/*
 * The samples stay at 8 bits, so a squared error fits a word, and so does a slab's activity. Memory
 * is slower than this arithmetic, and the CPU cannot foresee a walk down the columns. So each step
 * asks for as many bytes of the next slab, in the order in which they lie.
 */
VX_INLINE void take_shortcut(uint32_t *spatial, uint32_t *temporal, uint32_t *highs,
                             const XpsnrBytes slab, int order)
{
    ptrdiff_t ahead = 0;

    for (int x = 0; x < slab.width; x += VEC_WORDS) {
        const uint8_t *ref = slab.ref[0] + x;
        VecU16 above = smooth_row(ref - slab.ref_pitch[0]), own = smooth_row(ref);
        VecU16 edges = { 0 }, changes = { 0 };
        WordSums errors = { 0 };

        for (int y = 0; y < slab.height; y++, ahead += VEC_WORDS) {
            VecU16 ages[1 + VX_MAX_LAG], below, error;

            VX_UNROLL
            for (int age = 0; age <= order; age++) {
                ages[age] = vec_load_widen8(slab.ref[age] + y * slab.ref_pitch[age] + x);
                __builtin_prefetch(slab.ref[age] + slab.height * slab.ref_pitch[age] + ahead, 0, 2);
            }
            __builtin_prefetch(slab.dis + slab.height * slab.dis_pitch + ahead, 0, 2);
            error = *ages - vec_load_widen8(slab.dis + y * slab.dis_pitch + x);
            add_words(&errors, error * error);
            if (!order)
                continue;
            below = smooth_row(ref + (y + 1) * slab.ref_pitch[0]);
            edges += vec_distance_words(*ages << 4, smooth(above, own, below));
            changes += order == 1 ? vec_distance_words(ages[0], ages[1])
                                  : vec_distance_words(ages[0] + ages[2], ages[1] << 1);
            above = own;
            own = below;
        }
        flush_words(highs + x, errors, 0);
        if (order) {
            flush_words(spatial + x, (WordSums){ (VecU32)edges, (VecU32)edges >> 16 }, 8);
            flush_words(temporal + x, (WordSums){ (VecU32)changes, (VecU32)changes >> 16 }, 8);
        }
    }
}

void VEC_NAME(vx_xpsnr_shortcut)(uint32_t *spatial, uint32_t *temporal, uint32_t *highs,
                                 const XpsnrBytes *slab)
{
    if (slab->order == 2)
        take_shortcut(spatial, temporal, highs, *slab, 2);
    else if (slab->order == 1)
        take_shortcut(spatial, temporal, highs, *slab, 1);
    else
        take_shortcut(spatial, temporal, highs, *slab, 0);
}
