/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One pixel's way to linear RGB. Include kernels/simd/vec.h or scalar.h first. */

#ifndef VMAFX_KERNELS_LIGHT_PIXEL_H
#define VMAFX_KERNELS_LIGHT_PIXEL_H

#include "kernels/light/light.h"

/* Catmull-Rom midway between b and c. Chroma lies on the even columns, so this gives odd ones. */
VX_INLINE VecI32 light_between(VecI32 a, VecI32 b, VecI32 c, VecI32 d)
{
    return 9 * (b + c) - (a + d);
}

VX_INLINE VecF32 light_polynomial(const LightCurve *curve, VecF32 x)
{
    VecF32 sum = vec_splat_float(curve->coefficients[LIGHT_COEFFICIENTS - 1]);

    VX_UNROLL
    for (int i = LIGHT_COEFFICIENTS - 2; i >= 0; i--)
        sum = vec_fma(sum, x, vec_splat_float(curve->coefficients[i]));
    return sum;
}

VX_INLINE VecF32 light_decode(const LightCurve *curve, VecF32 coded)
{
    const VecF32 t = vec_min_float(vec_max_float(coded, vec_splat_float(0)), vec_splat_float(1));

    if (curve->is_of_root)
        return t * t * light_polynomial(curve, vec_sqrt(t));
    return vec_select_float(t <= curve->knee, t * curve->slope, light_polynomial(curve, t));
}

VX_INLINE void light_convert(VecF32 *rgb, const LightSource *source, VecI32 luma, VecI32 u,
                             VecI32 v)
{
    const VecF32 y = vec_to_float(luma - source->black) * source->scale;

    if (source->components == VX_RGB) {
        rgb[0] = y;
        rgb[1] = vec_to_float(u / LIGHT_GAIN + LIGHT_NEUTRAL) * source->scale;
        rgb[2] = vec_to_float(v / LIGHT_GAIN + LIGHT_NEUTRAL) * source->scale;
    } else {
        const VecF32 cb = vec_to_float(u), cr = vec_to_float(v);

        rgb[0] = vec_fma(vec_splat_float(source->red_v), cr, y);
        rgb[1] = vec_fma(vec_splat_float(source->green_v), cr,
                         vec_fma(vec_splat_float(source->green_u), cb, y));
        rgb[2] = vec_fma(vec_splat_float(source->blue_u), cb, y);
    }
    VX_UNROLL
    for (int i = 0; i < VX_MAX_PLANES; i++)
        rgb[i] = light_decode(&source->curve, rgb[i]);
}

#endif /* VMAFX_KERNELS_LIGHT_PIXEL_H */
