/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Linear RGB in vectors. Compiled once per instruction set. */

#include "kernels/simd/vec.h"
#include "kernels/light/light_pixel.h"

void VEC_NAME(vx_light_mix)(int32_t *dst, const uint16_t *const *rows, const int *taps, int width)
{
    const uint16_t *const a = rows[0], *const b = rows[1], *const c = rows[2], *const d = rows[3];
    const VecI32 upper = vec_taps(taps[0], taps[1]), lower = vec_taps(taps[2], taps[3]);

    /* Flipping a word's top bit subtracts LIGHT_NEUTRAL, and makes it the signed word of a dot. */
    for (int x = 0; x < width; x += VEC_LANES) {
        const VecU16 above = (VecU16)(vec_load_widen16(a + x) | vec_load_widen16(b + x) << 16);
        const VecU16 below = (VecU16)(vec_load_widen16(c + x) | vec_load_widen16(d + x) << 16);
        const VecI32 sum = vec_dot2(vec_splat(0), (VecI32)(above ^ LIGHT_NEUTRAL), upper);

        vec_store(dst + x, vec_dot2(sum, (VecI32)(below ^ LIGHT_NEUTRAL), lower));
    }
}

void VEC_NAME(vx_light_widen)(int32_t *dst, const int32_t *src, int width)
{
    for (int x = 0; x < width; x += VEC_LANES) {
        const VecI32 own = vec_load(src + x);
        const VecI32 odd =
            light_between(vec_load(src + x - 1), own, vec_load(src + x + 1), vec_load(src + x + 2));

        for (int half = 0; half < 2; half++, dst += VEC_LANES)
            vec_store(dst, vec_interleave(LIGHT_ROW_GAIN * own, odd, half));
    }
}

void VEC_NAME(vx_light_convert)(float *const *rgb, const LightRow *row, const LightSource *source)
{
    /* The compiler must see that the stores leave these alone. */
    float *const out[VX_MAX_PLANES] = { rgb[0], rgb[1], rgb[2] };
    const LightSource constants = *source;
    const LightRow in = *row;

    for (int x = 0; x < in.width; x += VEC_LANES) {
        VecF32 pixel[VX_MAX_PLANES];

        light_convert(pixel, &constants, vec_load_widen16(in.luma + x), vec_load(in.chroma[0] + x),
                      vec_load(in.chroma[1] + x));
        for (int i = 0; i < VX_MAX_PLANES; i++)
            vec_store(out[i] + x, (VecI32)pixel[i]);
    }
}
