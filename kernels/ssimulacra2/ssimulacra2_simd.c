/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SSIMULACRA2 in vectors. Compiled once per instruction set. */

#include "kernels/simd/vec.h"
#include "kernels/ssimulacra2/ssimulacra2_pixel.h"

/* Vectors that go through the cube roots together; one long chain would stall the processor. */
#define INTERLEAVED 2

/* The columns that are blurred vertically at a time, so that the results stay in the L1 cache. */
#define SSIMU_CHUNK 240

/* A chunk's vertical blurs by row and moment, from SSIMU_RADIUS columns before it. */
typedef struct Chunk {
    _Alignas(VEC_BYTES) float columns[SSIMU_GROUP][SSIMU_MOMENTS][SSIMU_CHUNK + 16];
} Chunk;

VX_INLINE VecF32 load(const float *src)
{
    return (VecF32)vec_load(src);
}

VX_INLINE VecF32 load_even(const float *src)
{
    return (VecF32)vec_even_lanes(vec_load(src), vec_load(src + VEC_LANES));
}

void VEC_NAME(vx_ssimu_halve)(float *dst, const float *upper, const float *lower, int width)
{
    for (int x = 0; x < width; x += VEC_LANES) {
        const float *a = upper + (ptrdiff_t)2 * x, *b = lower + (ptrdiff_t)2 * x;

        vec_store(dst + x, (VecI32)ssimu_mean(load_even(a), load_even(b), load_even(a + 1),
                                              load_even(b + 1)));
    }
}

VX_INLINE void convert_row(float *const *xyb, float *const *rgb, int width, bool needs_b)
{
    float *const out[SSIMU_CHANNELS] = { xyb[0], xyb[1], xyb[2] };
    const float *const red = rgb[0], *const green = rgb[1], *const blue = rgb[2];

    for (int left = 0; left < width; left += INTERLEAVED * VEC_LANES) {
        VecF32 pixels[INTERLEAVED][SSIMU_CHANNELS];

        for (int k = 0, x = left; k < INTERLEAVED; k++, x += VEC_LANES)
            ssimu_xyb(pixels[k], (const VecF32[]){ load(red + x), load(green + x), load(blue + x) },
                      needs_b);
        for (int i = 0; i < SSIMU_CHANNELS; i++)
            for (int k = 0, x = left; out[i] && k < INTERLEAVED; k++, x += VEC_LANES)
                vec_store(out[i] + x, (VecI32)pixels[k][i]);
    }
}

void VEC_NAME(vx_ssimu_xyb)(float *const *xyb, float *const *rgb, int width)
{
    if (xyb[2])
        convert_row(xyb, rgb, width, true);
    else
        convert_row(xyb, rgb, width, false);
}

/* A window of one moment fills the registers of AVX2, so each moment has a loop of its own. */
VX_INLINE void blur_columns(Chunk *chunk, const SsimuGroups *groups, VxRange columns, int moment)
{
    for (int x = columns.begin - SSIMU_RADIUS, i = 0; x < columns.end + SSIMU_RADIUS;
         x += VEC_LANES, i += VEC_LANES) {
        VecF32 window[SSIMU_WINDOW];

        VX_UNROLL
        for (int k = 0; k < SSIMU_WINDOW; k++)
            window[k] =
                ssimu_moment(moment, load(groups->rows[0][k] + x), load(groups->rows[1][k] + x));
        VX_UNROLL
        for (int row = 0; row < SSIMU_GROUP; row++)
            vec_store(&chunk->columns[row][moment][i], (VecI32)ssimu_blur(window + row));
    }
}

VX_INLINE VecF32 blur_row(const float *columns)
{
    VecF32 window[SSIMU_TAPS];

    VX_UNROLL
    for (int k = 0; k < SSIMU_TAPS; k++)
        window[k] = load(columns + k);
    return ssimu_blur(window);
}

VX_INLINE void add_chunk(VecU64 *sums, const Chunk *chunk, const SsimuGroups *groups,
                         VxRange columns)
{
    for (int x = columns.begin; x < columns.end; x += VEC_LANES) {
        const VecI32 is_inside = vec_first_lanes(columns.end - x);
        VecF32 totals[SSIMU_NORMS] = { 0 };
        VecI32 terms[SSIMU_BAND_SUMS];

        for (int row = 0; row < groups->height; row++) {
            VecF32 blurred[SSIMU_MOMENTS];

            VX_UNROLL
            for (int moment = 0; moment < SSIMU_MOMENTS; moment++)
                blurred[moment] = blur_row(&chunk->columns[row][moment][x - columns.begin]);
            ssimu_add_pixel(totals, load(groups->rows[0][SSIMU_RADIUS + row] + x),
                            load(groups->rows[1][SSIMU_RADIUS + row] + x), blurred);
        }
        ssimu_terms(terms, totals, groups->norms);
        VX_UNROLL
        for (int i = 0; i < SSIMU_BAND_SUMS; i++)
            sums[i] += vec_widen_pairs(terms[i] & is_inside);
    }
}

void VEC_NAME(vx_ssimu_compare)(uint64_t *sums, const SsimuGroups *groups)
{
    VecU64 lanes[SSIMU_BAND_SUMS] = { 0 };
    Chunk chunk;

    for (int left = 0; left < groups->width; left += SSIMU_CHUNK) {
        const VxRange columns = vx_range(left, vx_min(left + SSIMU_CHUNK, groups->width));

        VX_UNROLL
        for (int moment = 0; moment < SSIMU_MOMENTS; moment++)
            blur_columns(&chunk, groups, columns, moment);
        add_chunk(lanes, &chunk, groups, columns);
    }
    for (int i = 0; i < SSIMU_BAND_SUMS; i++)
        sums[i] += vec_total64(lanes[i]);
}
