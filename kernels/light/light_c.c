/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Linear RGB in plain C. */

#include "kernels/simd/scalar.h"
#include "kernels/light/light_pixel.h"

void vx_light_mix_c(int32_t *dst, const uint16_t *const *rows, const int *taps, int width)
{
    for (int x = 0; x < width; x++) {
        dst[x] = 0;
        for (int k = 0; k < LIGHT_TAPS; k++)
            dst[x] += taps[k] * (rows[k][x] - LIGHT_NEUTRAL);
    }
}

void vx_light_widen_c(int32_t *dst, const int32_t *src, int width)
{
    for (int x = 0; x < width; x++) {
        *dst++ = LIGHT_ROW_GAIN * src[x];
        *dst++ = light_between(src[x - 1], src[x], src[x + 1], src[x + 2]);
    }
}

void vx_light_convert_c(float *const *rgb, const LightRow *row, const LightSource *source)
{
    for (int x = 0; x < row->width; x++) {
        float pixel[VX_MAX_PLANES];

        light_convert(pixel, source, row->luma[x], row->chroma[0][x], row->chroma[1][x]);
        for (int i = 0; i < VX_MAX_PLANES; i++)
            rgb[i][x] = pixel[i];
    }
}
