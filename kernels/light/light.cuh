/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Gives a GPU thread 2x2 pixels of a picture in linear RGB. */

#ifndef VMAFX_KERNELS_LIGHT_CUH
#define VMAFX_KERNELS_LIGHT_CUH

#include "kernels/cuda/reader.cuh"
#include "kernels/simd/scalar.h"
#include "kernels/light/light_pixel.h"

/* By row, column and component. Pixels past an odd edge hold any colour. */
struct LightQuad {
    float rgb[2][2][VX_MAX_PLANES];
};

/* Gives the chroma of columns x and x + 1, from one row of its plane. x is even. */
__device__ __forceinline__ void widen_chroma(int (&pair)[2], const LightSource &source,
                                             const VxPlane &plane, int x, int row)
{
    const uint8_t *samples = plane_row<uint8_t>(plane, vx_clamp(row, 0, source.chroma_height - 1));
    const auto at = [&](int column) {
        const int offset = vx_clamp(column, 0, source.chroma_width - 1) * plane.step;

        return (int)vx_plane_scaled(&plane, samples + offset) - LIGHT_NEUTRAL;
    };
    const int column = x >> source.log2_chroma_w, own = at(column), next = at(column + 1);

    pair[0] = LIGHT_ROW_GAIN * own;
    pair[1] = source.log2_chroma_w ? light_between(at(column - 1), own, next, at(column + 2))
                                   : LIGHT_ROW_GAIN * next;
}

/* Adds to a quad that starts as zeros. */
__device__ __forceinline__ void upsample_chroma(int (&quad)[2][2], const LightSource &source,
                                                const VxPlane &plane, int x, int y)
{
    int pair[2];

    if (!source.log2_chroma_h) {
#pragma unroll
        for (int row = 0; row < 2; row++) {
            widen_chroma(pair, source, plane, x, y + row);
            quad[row][0] = LIGHT_COLUMN_GAIN * pair[0];
            quad[row][1] = LIGHT_COLUMN_GAIN * pair[1];
        }
        return;
    }
    /* The taps of the odd row start one chroma row after those of the even row. */
#pragma unroll
    for (int k = 0; k <= LIGHT_TAPS; k++) {
        widen_chroma(pair, source, plane, x, light_first_chroma_row(y) + k);
#pragma unroll
        for (int row = 0; row < 2; row++) {
            const int tap = k >= row && k - row < LIGHT_TAPS ? light_column_tap(row, k - row) : 0;

            quad[row][0] += tap * pair[0];
            quad[row][1] += tap * pair[1];
        }
    }
}

/* x and y are even, and inside the picture. */
__device__ __forceinline__ LightQuad read_light(const LightSource &source,
                                                const VxBatchPlanes *planes, int x, int y)
{
    const VxPlane &luma = planes[0].frame[blockIdx.z];
    int chroma[2][2][2] = {};
    LightQuad quad;

    if (source.components != VX_GREY) {
        upsample_chroma(chroma[0], source, planes[1].frame[blockIdx.z], x, y);
        upsample_chroma(chroma[1], source, planes[2].frame[blockIdx.z], x, y);
    }
#pragma unroll
    for (int i = 0; i < 4; i++) {
        const int row = i / 2, column = i % 2;
        const int sample =
            vx_plane_sample(&luma, min(x + column, luma.width - 1), min(y + row, luma.height - 1));

        light_convert(quad.rgb[row][column], &source, sample, chroma[0][row][column],
                      chroma[1][row][column]);
    }
    return quad;
}

#endif /* VMAFX_KERNELS_LIGHT_CUH */
