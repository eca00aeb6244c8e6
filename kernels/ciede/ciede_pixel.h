/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A pixel's colour difference, for every backend. Include simd/vec.h or simd/scalar.h first. */

#ifndef VMAFX_KERNELS_CIEDE_PIXEL_H
#define VMAFX_KERNELS_CIEDE_PIXEL_H

#include "kernels/ciede/ciede.h"
#include "kernels/ciede/ciede_math.h"

typedef struct CiedeLab {
    VecF32 l, a, b;
} CiedeLab;

/* The threshold is libvmaf's, not sRGB's. */
VX_INLINE VecF32 to_linear(VecF32 value)
{
    const VecF32 base =
        vec_max_float(affine(1 / 1.055f, value, 0.055f / 1.055f), vec_splat_float(0.01f));

    return vec_select_float(value > 10.0f / 255, power_2_4(base), value * (1 / 12.92f));
}

/* One of X, Y and Z, relative to white's, as the eye sees it. */
VX_INLINE VecF32 to_perceived(const VecF32 rgb[3], double red, double green, double blue,
                              double white)
{
    const float knee = 216.0f / 24389;
    const VecF32 t = vec_fma(
        vec_splat_float((float)(green / white)), rgb[1],
        vec_fma(vec_splat_float((float)(red / white)), rgb[0], (float)(blue / white) * rgb[2]));

    return vec_select_float(t > knee, cube_root(vec_max_float(t, vec_splat_float(knee))),
                            affine(24389.0f / 27 / 116, t, 16.0f / 116));
}

/*
 * Converts 16-bit limited-range YUV to L*a*b*. The matrix is that of analogue YUV, as in libvmaf.
 */
VX_INLINE CiedeLab ciede_lab(const VecI32 samples[VX_MAX_PLANES])
{
    const VecF32 y = vec_to_float(samples[0] - 16 * 256) * (1.0f / (219 * 256));
    const VecF32 u = vec_to_float(samples[1] - 128 * 256) * (1.0f / (224 * 256));
    const VecF32 v = vec_to_float(samples[2] - 128 * 256) * (1.0f / (224 * 256));
    const VecF32 rgb[3] = { to_linear(y + 1.28033f * v),
                            to_linear(y - (0.21482f * u + 0.38059f * v)),
                            to_linear(y + 2.12798f * u) };
    const VecF32 fx =
        to_perceived(rgb, 0.4124564390896921, 0.357576077643909, 0.18043748326639894, 0.95047);
    const VecF32 fy =
        to_perceived(rgb, 0.21267285140562248, 0.715152155287818, 0.07217499330655958, 1);
    const VecF32 fz =
        to_perceived(rgb, 0.019333895582329317, 0.119192025881303, 0.9503040785363677, 1.08883);
    const CiedeLab lab = { affine(116, fy, -16), 500 * (fx - fy), 200 * (fy - fz) };

    return lab;
}

VX_INLINE VecF32 magnitude(VecF32 x, VecF32 y)
{
    return vec_sqrt(vec_fma(x, x, y * y));
}

/* sqrt(C^7 / (C^7 + 25^7)). The floor keeps the power from becoming denormal. */
VX_INLINE VecF32 vividness(VecF32 chroma)
{
    const VecF32 t = vec_max_float(chroma * (1.0f / 25), vec_splat_float(1e-3f));
    const VecF32 cube = t * t * t, seventh = cube * cube * t;

    return vec_sqrt(seventh / (seventh + 1));
}

/* The formula's term T, from the multiples of the mean hue. */
VX_INLINE VecF32 hue_weight(VecF32 hue)
{
    const VecI32 half_turns = vec_round(hue * (1 / PI_F));
    const VecF32 rest = vec_fma(vec_to_float(half_turns), vec_splat_float(-PI_F), hue);
    const VecF32 sign = vec_to_float(1 - 2 * (half_turns & 1));
    const VecF32 c1 = sign * cosine(rest), s1 = sign * sine(rest);
    const VecF32 c2 = c1 * c1 - s1 * s1, s2 = 2 * c1 * s1;
    const VecF32 c3 = c2 * c1 - s2 * s1, s3 = s2 * c1 + c2 * s1;
    const VecF32 c4 = c2 * c2 - s2 * s2, s4 = 2 * c2 * s2;

    /* The phases are -30, 0, 6 and -63 degrees. */
    return 1 - 0.17f * (0.866025404f * c1 + 0.5f * s1) + 0.24f * c2 +
           0.32f * (0.994521895f * c3 - 0.104528463f * s3) -
           0.2f * (0.4539905f * c4 + 0.891006524f * s4);
}

/* The formula's term R_T, which rotates the tolerance ellipses in the blue region. */
VX_INLINE VecF32 rotation(VecF32 hue, VecF32 chroma)
{
    const VecF32 z = affine(180 / PI_F / 25, hue, -275.0f / 25);

    return -2 * vividness(chroma) * sine(PI_F / 3 * exponential(-z * z));
}

/*
 * Returns the colour difference in units of 1 / CIEDE_ONE, with libvmaf's weights of 0.65, 1 and 4.
 * Equal colours give 0.
 */
VX_INLINE VecI32 ciede_difference(CiedeLab p, CiedeLab q)
{
    const VecF32 stretch =
        affine(-0.5f, vividness(0.5f * (magnitude(p.a, p.b) + magnitude(q.a, q.b))), 1.5f);
    const VecF32 p_chroma = magnitude(stretch * p.a, p.b), q_chroma = magnitude(stretch * q.a, q.b);
    const VecF32 p_hue = direction(stretch * p.a, p.b), q_hue = direction(stretch * q.a, q.b);
    const VecF32 chroma = 0.5f * (p_chroma + q_chroma), turn = q_hue - p_hue;

    /* Hues are compared the short way round, but their mean may pass 2 pi, as libvmaf's does. */
    const VecF32 wrap =
        vec_select_float(vec_abs_float(turn) > PI_F, vec_splat_float(PI_F), vec_splat_float(0));
    const VecF32 half_turn = 0.5f * turn + vec_select_float(turn < 0, wrap, -wrap);
    const VecF32 hue = 0.5f * (p_hue + q_hue) + wrap;

    const VecF32 off_grey = affine(0.5f, p.l + q.l, -50), square = off_grey * off_grey;
    const VecF32 l = (q.l - p.l) / affine(0.65f * 0.015f, square / vec_sqrt(20 + square), 0.65f);
    const VecF32 c = (q_chroma - p_chroma) / affine(0.045f, chroma, 1);
    const VecF32 h = vec_sqrt(p_chroma * q_chroma) * sine(half_turn) /
                     affine(2 * 0.015f, chroma * hue_weight(hue), 2);

    return vec_round(vec_sqrt(l * l + c * c + h * h + rotation(hue, chroma) * c * h) * CIEDE_ONE);
}

#endif /* VMAFX_KERNELS_CIEDE_PIXEL_H */
