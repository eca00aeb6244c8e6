/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The elementary functions of CIEDE2000, good to a few units in the last place of binary32. libm's
 * are not used, since they differ from machine to machine. Include simd/vec.h or simd/scalar.h
 * first.
 */

#ifndef VMAFX_KERNELS_CIEDE_MATH_H
#define VMAFX_KERNELS_CIEDE_MATH_H

#include "kernels/common.h"

#define PI_F ((float)VX_PI)

/* a * x + b, fused. */
VX_INLINE VecF32 affine(float a, VecF32 x, float b)
{
    return vec_fma(vec_splat_float(a), x, vec_splat_float(b));
}

/* Evaluates a polynomial whose terms begin with the highest power. */
VX_INLINE VecF32 horner(VecF32 x, const float *terms, int count)
{
    VecF32 sum = vec_splat_float(terms[0]);

    VX_UNROLL
    for (int i = 1; i < count; i++)
        sum = vec_fma(sum, x, vec_splat_float(terms[i]));
    return sum;
}

/* x^(-1/n) within 4%, since a float's bits are nearly its logarithm. */
VX_INLINE VecF32 guess_inverse_root(VecF32 x, float n)
{
    const float one = (127 - 0.05f) * 0x1p23f;

    return vec_from_bits(
        vec_truncate(affine(-1 / n, vec_to_float(vec_float_bits(x)), one + one / n)));
}

/* Both roots need a positive x. They refine a guess r by the binomial series in e = 1 - x r^n. */

VX_INLINE VecF32 cube_root(VecF32 x)
{
    const float inverse_third[] = { 14.0f / 81, 2.0f / 9, 1.0f / 3, 1 };
    VecF32 r = guess_inverse_root(x, 3), root, e;

    r *= horner(vec_fma(-x * r, r * r, vec_splat_float(1)), inverse_third, 4);
    root = x * (r * r);
    e = vec_fma(-root, r, vec_splat_float(1));
    return vec_fma(root * e, affine(5.0f / 9, e, 2.0f / 3), root);
}

VX_INLINE VecF32 power_2_4(VecF32 x)
{
    const float inverse_fifth[] = { 11.0f / 125, 3.0f / 25, 1.0f / 5, 1 };
    VecF32 r = guess_inverse_root(x, 5), square = r * r, two_fifths, power, e;

    r *= horner(vec_fma(-x * r, square * square, vec_splat_float(1)), inverse_fifth, 4);
    square = r * r;
    two_fifths = x * r * square;
    power = two_fifths * (x * x);
    e = vec_fma(-two_fifths, square, vec_splat_float(1));
    return vec_fma(power * e, affine(12.0f / 25, e, 3.0f / 5), power);
}

/* The remaining functions are Taylor series. Sine and cosine take angles up to 90 degrees. */

VX_INLINE VecF32 sine(VecF32 x)
{
    const float terms[] = { 1.0f / 6227020800.0f,
                            -1.0f / 39916800,
                            1.0f / 362880,
                            -1.0f / 5040,
                            1.0f / 120,
                            -1.0f / 6,
                            1 };

    return x * horner(x * x, terms, VX_COUNT(terms));
}

VX_INLINE VecF32 cosine(VecF32 x)
{
    const float terms[] = {
        1.0f / 479001600, -1.0f / 3628800, 1.0f / 40320, -1.0f / 720, 1.0f / 24, -1.0f / 2, 1
    };

    return horner(x * x, terms, VX_COUNT(terms));
}

/* The direction of (x, y), from 0 to 2 pi; 0 for the origin. */
VX_INLINE VecF32 direction(VecF32 x, VecF32 y)
{
    const float terms[] = { 1.0f / 17, -1.0f / 15, 1.0f / 13, -1.0f / 11, 1.0f / 9,
                            -1.0f / 7, 1.0f / 5,   -1.0f / 3, 1 };
    const VecF32 across = vec_abs_float(x), up = vec_abs_float(y);
    const VecI32 steep = up > across;
    const VecF32 less = vec_select_float(steep, across, up);
    const VecF32 more = vec_max_float(vec_max_float(across, up), vec_splat_float(1e-30f));
    /* Angles of 22.5 degrees and more are measured from the diagonal. */
    const VecI32 diagonal = less > 0.41421356f * more;
    const VecF32 tangent = vec_select_float(diagonal, less - more, less) /
                           vec_select_float(diagonal, less + more, more);
    VecF32 angle = tangent * horner(tangent * tangent, terms, VX_COUNT(terms));

    angle = vec_select_float(diagonal, angle + PI_F / 4, angle);
    angle = vec_select_float(steep, PI_F / 2 - angle, angle);
    angle = vec_select_float(x < 0, PI_F - angle, angle);
    return vec_select_float(y < 0, 2 * PI_F - angle, angle);
}

/* Returns e^x for x up to 0. x is limited to -30, which avoids denormal numbers. */
VX_INLINE VecF32 exponential(VecF32 x)
{
    const float terms[] = { 1.0f / 720, 1.0f / 120, 1.0f / 24, 1.0f / 6, 1.0f / 2, 1, 1 };
    const VecF32 bounded = vec_max_float(x, vec_splat_float(-30));
    const VecI32 octaves = vec_round(bounded * 1.44269504f);
    const VecF32 rest = vec_fma(vec_to_float(octaves), vec_splat_float(-0.693147181f), bounded);

    return horner(rest, terms, VX_COUNT(terms)) * vec_from_bits((octaves + 127) << 23);
}

#endif /* VMAFX_KERNELS_CIEDE_MATH_H */
