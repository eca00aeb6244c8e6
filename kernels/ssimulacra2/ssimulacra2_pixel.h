/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * SSIMULACRA2's arithmetic, whose order of operations is part of its definition. Include
 * kernels/simd/vec.h or scalar.h first.
 */

#ifndef VMAFX_KERNELS_SSIMULACRA2_PIXEL_H
#define VMAFX_KERNELS_SSIMULACRA2_PIXEL_H

#include "kernels/ssimulacra2/ssimulacra2.h"

#define SSIMU_BIAS      0.0037930732552754493
#define SSIMU_BIAS_ROOT 0.15595420054924863
#define SSIMU_STABILITY 0.0009f

/*
 * The least value of a map, in place of 0. It is too small to reach a sum, and its fourth power is
 * not subnormal, which would be slow.
 */
#define SSIMU_LEAST 0x1p-31f

VX_INLINE VecF32 ssimu_scale_add(VecF32 value, double factor, VecF32 addend)
{
    return vec_fma(value, vec_splat_float((float)factor), addend);
}

VX_INLINE VecF32 ssimu_mean(VecF32 top_left, VecF32 bottom_left, VecF32 top_right,
                            VecF32 bottom_right)
{
    return ((top_left + bottom_left) + (top_right + bottom_right)) * 0.25f;
}

/* From 0.003 to 1.1 the relative error is below 1e-7. r estimates w^(-1/3), first from its bits. */
VX_INLINE VecF32 ssimu_cube_root(VecF32 w)
{
    const VecF32 one = vec_splat_float(1);
    const VecF32 rough = vec_from_bits(vec_truncate(
        ssimu_scale_add(vec_to_float(vec_float_bits(w)), -1.0 / 3, vec_splat_float(1419915264.f))));
    const VecF32 h = vec_fma(-(w * rough), rough * rough, one);
    const VecF32 series = vec_fma(h, ssimu_scale_add(h, 14.0 / 81, vec_splat_float(2.f / 9)),
                                  vec_splat_float(1.f / 3));
    const VecF32 r = vec_fma(rough * h, series, rough), root = w * r * r;

    return ssimu_scale_add(root * vec_fma(-root, r, one), 2.0 / 3, root);
}

/* The response of one kind of cone. */
VX_INLINE VecF32 ssimu_cone(const VecF32 *rgb, double red, double green, double blue)
{
    const VecF32 of_blue = ssimu_scale_add(rgb[2], blue, vec_splat_float((float)SSIMU_BIAS));

    return ssimu_cube_root(ssimu_scale_add(rgb[0], red, ssimu_scale_add(rgb[1], green, of_blue)));
}

/* The B channel costs a third cube root, and the large scales do not need it. */
VX_INLINE void ssimu_xyb(VecF32 *xyb, const VecF32 *rgb, bool needs_b)
{
    const VecF32 l = ssimu_cone(rgb, 0.30, 0.622, 0.078), m = ssimu_cone(rgb, 0.23, 0.692, 0.078);
    const VecF32 s =
        needs_b ? ssimu_cone(rgb, 0.24342268924547819, 0.20476744424496821, 0.5518098665095536) : m;

    xyb[0] = ssimu_scale_add(l - m, 7, vec_splat_float(0.42f));
    xyb[1] = ssimu_scale_add(l + m, 0.5, vec_splat_float((float)(0.01 - SSIMU_BIAS_ROOT)));
    xyb[2] = ssimu_scale_add(l + m, -0.5, s) + 0.55f;
}

VX_INLINE VecF32 ssimu_moment(int moment, VecF32 x, VecF32 y)
{
    switch (moment) {
    case SSIMU_X:
        return x;
    case SSIMU_Y:
        return y;
    case SSIMU_PRODUCT:
        return x * y;
    default:
        return (x - y) * (x - y);
    }
}

/* Blurs SSIMU_TAPS values along either axis. */
VX_INLINE VecF32 ssimu_blur(const VecF32 *p)
{
    VecF32 sum = (p[0] + p[8]) * 0.0094143678096537f;

    sum = ssimu_scale_add(p[1] + p[7], 0.036011114658364374, sum);
    sum = ssimu_scale_add(p[2] + p[6], 0.10933537277746032, sum);
    sum = ssimu_scale_add(p[3] + p[5], 0.2129285920104222, sum);
    return ssimu_scale_add(p[4], 0.26462110548819856, sum);
}

/*
 * Adds one pixel's maps to its group's totals, which are in the order of the norms. The structure
 * map goes by the variance of x - y, since SSIM's usual form subtracts nearly equal numbers.
 */
VX_INLINE void ssimu_add_pixel(VecF32 *totals, VecF32 x, VecF32 y, const VecF32 *blurred)
{
    const VecF32 mx = blurred[SSIMU_X], my = blurred[SSIMU_Y], shift = (mx - my) * (mx - my);
    const VecF32 variance = vec_max_float(blurred[SSIMU_SQUARED_ERROR] - shift, vec_splat_float(0));
    const VecF32 covariance = vec_fma(-mx, my, blurred[SSIMU_PRODUCT]);
    const VecF32 contrast =
        ssimu_scale_add(covariance, 2, vec_splat_float(SSIMU_STABILITY)) + variance;
    const VecF32 edge = vec_abs_float(x - mx);
    const VecF32 growth = (vec_abs_float(y - my) - edge) / (1.f + edge);
    const VecF32 maps[SSIMU_MAPS] = { vec_fma(1.f - shift, variance / contrast, shift), growth,
                                      -growth };

    VX_UNROLL
    for (int i = 0; i < SSIMU_MAPS; i++) {
        const VecF32 value = vec_max_float(maps[i], vec_splat_float(SSIMU_LEAST));

        totals[i] += value;
        totals[SSIMU_MAPS + i] += (value * value) * (value * value);
    }
}

/* Turns a group's totals into its terms of the band's sums. Those of other norms become 0. */
VX_INLINE void ssimu_terms(VecI32 *terms, const VecF32 *totals, unsigned norms)
{
    VX_UNROLL
    for (int i = 0; i < SSIMU_MAPS; i++, terms += SSIMU_MAP_SUMS) {
        const bool has_mean = norms >> i & 1, has_powers = norms >> (SSIMU_MAPS + i) & 1;
        VecF32 rest = totals[SSIMU_MAPS + i] * SSIMU_POWER_ONE;

        terms[0] = has_mean ? vec_round(totals[i] * SSIMU_MEAN_ONE) : vec_splat(0);
        VX_UNROLL
        for (int part = 1; part <= SSIMU_POWER_PARTS; part++) {
            terms[part] = has_powers ? vec_truncate(rest) : vec_splat(0);
            rest = (rest - vec_to_float(terms[part])) * SSIMU_PART_RATIO;
        }
    }
}

#endif /* VMAFX_KERNELS_SSIMULACRA2_PIXEL_H */
