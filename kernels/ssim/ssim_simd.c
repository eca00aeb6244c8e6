/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SSIM in vectors, operation for operation as in ssim.h. Compiled once per instruction set. */

#include "kernels/simd/vec.h"
#include "kernels/ssim/ssim.h"

void VEC_NAME(vx_ssim_accumulate)(int32_t *columns, const uint16_t *samples, int width)
{
    for (int x = 0; x < width; x += VEC_LANES)
        vec_store(columns + x, vec_load(columns + x) + vec_load_widen16(samples + x));
}

/* Neighbours are added in pairs for as long as the factor is even, as the usual ones are. */
void VEC_NAME(vx_ssim_add_boxes)(float *dst, int32_t *columns, const SsimReduction *reduction)
{
    SsimReduction rest = *reduction;

    for (; rest.factor % 2 == 0; rest.factor /= 2)
        for (int x = 0; x < rest.width * rest.factor; x += 2 * VEC_LANES)
            vec_store(columns + x / 2,
                      vec_add_pairs(vec_load(columns + x), vec_load(columns + x + VEC_LANES)));
    if (rest.factor > 1) {
        vx_ssim_add_boxes_c(dst, columns, &rest);
        return;
    }
    for (int x = 0; x < rest.width; x += VEC_LANES)
        vec_store(dst + x, (VecI32)(vec_to_float(vec_load(columns + x)) * rest.unit));
}

VX_INLINE VecF32 window(const VecF32 values[SSIM_TAPS])
{
    VecF32 sum = ssim_tap(0) * (values[0] + values[SSIM_TAPS - 1]);

#pragma GCC unroll 4
    for (int k = 1; k < SSIM_TAPS / 2; k++)
        sum = vec_fma(vec_splat_float(ssim_tap(k)), values[k] + values[SSIM_TAPS - 1 - k], sum);
    return vec_fma(vec_splat_float(ssim_tap(SSIM_TAPS / 2)), values[SSIM_TAPS / 2], sum);
}

/* Filters the products of p and q horizontally, or p alone if q is NULL. */
VX_INLINE void filter(float *dst, const float *p, const float *q, int count)
{
    for (int x = 0; x < count; x += VEC_LANES) {
        VecF32 values[SSIM_TAPS];

#pragma GCC unroll 11
        for (int k = 0; k < SSIM_TAPS; k++)
            values[k] = q ? (VecF32)vec_load(p + x + k) * (VecF32)vec_load(q + x + k)
                          : (VecF32)vec_load(p + x + k);
        vec_store(dst + x, (VecI32)window(values));
    }
}

__attribute__((nonnull)) void VEC_NAME(vx_ssim_filter)(const SsimMoments *dst, const float *ref,
                                                       const float *dis, int count)
{
    filter(dst->moment[SSIM_X], ref, NULL, count);
    filter(dst->moment[SSIM_Y], dis, NULL, count);
    filter(dst->moment[SSIM_XX], ref, ref, count);
    filter(dst->moment[SSIM_YY], dis, dis, count);
    filter(dst->moment[SSIM_XY], ref, dis, count);
}

VX_INLINE void add_positions(VecSum sums[SSIM_NB_SUMS], const VecF32 m[SSIM_MOMENTS], VecI32 inside)
{
    const VecF32 xx = m[SSIM_X] * m[SSIM_X], yy = m[SSIM_Y] * m[SSIM_Y], xy = m[SSIM_X] * m[SSIM_Y];
    const VecF32 var_x = vec_max_float(m[SSIM_XX] - xx, vec_splat_float(0));
    const VecF32 var_y = vec_max_float(m[SSIM_YY] - yy, vec_splat_float(0));
    const VecF32 spread = vec_sqrt(var_x * var_y), covariance = m[SSIM_XY] - xy;
    const VecF32 l = (2 * xy + SSIM_C1) / (xx + yy + SSIM_C1);
    const VecF32 c = (2 * spread + SSIM_C2) / (var_x + var_y + SSIM_C2);
    const VecF32 kept = (VecF32)((VecI32)covariance & ~((covariance < 0) & (spread == 0)));
    const VecF32 s = (kept + SSIM_C3) / (spread + SSIM_C3);

    vec_sum_add(&sums[SSIM_INDEX], vec_round(l * c * s * SSIM_ONE) & inside);
    vec_sum_add(&sums[SSIM_LUMINANCE], vec_round(l * SSIM_ONE) & inside);
    vec_sum_add(&sums[SSIM_CONTRAST], vec_round(c * SSIM_ONE) & inside);
    vec_sum_add(&sums[SSIM_STRUCTURE], vec_round(s * SSIM_ONE) & inside);
}

void VEC_NAME(vx_ssim_compare)(int64_t sums[SSIM_NB_SUMS], const SsimMoments *const rows[SSIM_TAPS],
                               int count)
{
    VecSum totals[SSIM_NB_SUMS] = { 0 };

    for (int x = 0; x < count; x += VEC_LANES) {
        VecF32 moments[SSIM_MOMENTS], column[SSIM_TAPS];

        for (int moment = 0; moment < SSIM_MOMENTS; moment++) {
#pragma GCC unroll 11
            for (int k = 0; k < SSIM_TAPS; k++)
                column[k] = (VecF32)vec_load(rows[k]->moment[moment] + x);
            moments[moment] = window(column);
        }
        add_positions(totals, moments, vec_first_lanes(count - x));
    }
    for (int i = 0; i < SSIM_NB_SUMS; i++)
        sums[i] += vec_sum_total(totals[i]);
}

VX_INLINE VecI32 halving(const float *const sources[SSIM_HALVING_TAPS], int x)
{
    VecF32 sum =
        ssim_halving_tap(SSIM_HALVING_RADIUS) * (VecF32)vec_load(sources[SSIM_HALVING_RADIUS] + x);

#pragma GCC unroll 4
    for (int k = 0; k < SSIM_HALVING_RADIUS; k++)
        sum = vec_fma(vec_splat_float(ssim_halving_tap(k)),
                      (VecF32)vec_load(sources[k] + x) +
                          (VecF32)vec_load(sources[SSIM_HALVING_TAPS - 1 - k] + x),
                      sum);
    return (VecI32)sum;
}

void VEC_NAME(vx_ssim_halve)(float *dst, const float *const rows[SSIM_HALVING_TAPS], float *temp,
                             int count)
{
    const float *shifted[SSIM_HALVING_TAPS];

    for (int k = 0; k < SSIM_HALVING_TAPS; k++)
        shifted[k] = temp + k - SSIM_HALVING_RADIUS;
    for (int x = -SSIM_HALVING_RADIUS; x < 2 * count - 1 + SSIM_HALVING_RADIUS; x += VEC_LANES)
        vec_store(temp + x, halving(rows, x));
    for (int x = 0; x < count; x += VEC_LANES)
        vec_store(dst + x,
                  vec_even_lanes(halving(shifted, 2 * x), halving(shifted, 2 * x + VEC_LANES)));
}
