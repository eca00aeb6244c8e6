/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SSIMULACRA2 on the GPU. The lowest digit of blockIdx.x is the side, or else the channel. */

#include "kernels/light/light.cuh"
#include "kernels/ssimulacra2/ssimulacra2_pixel.h"

/* Returns the address of a sample in this block's frame. */
__device__ __forceinline__ float *sample_at(const SsimuScaleArgs &args, const SsimuPlanes &planes,
                                            int side, int channel, int x, int y)
{
    return planes.data[side][channel] + blockIdx.z * args.frame_stride + (y * planes.pitch + x);
}

/* The top left pixel of a thread's quad. */
struct Place {
    const int side = blockIdx.x % VX_NB_SIDES;
    const int x =
        2 * (blockIdx.x / VX_NB_SIDES * SSIMU_QUAD_COLUMNS + threadIdx.x % SSIMU_QUAD_COLUMNS);
    const int y = 2 * (blockIdx.y * SSIMU_QUAD_ROWS + threadIdx.x / SSIMU_QUAD_COLUMNS);

    __device__ __forceinline__ bool is_inside(const SsimuScale &scale) const
    {
        return x < scale.width && y < scale.height;
    }
};

__device__ __forceinline__ void repeat_odd_edges(LightQuad &quad, const SsimuScale &scale,
                                                 const Place &place)
{
#pragma unroll
    for (int i = 0; i < VX_MAX_PLANES; i++) {
        if (place.x + 1 == scale.width) {
            quad.rgb[0][1][i] = quad.rgb[0][0][i];
            quad.rgb[1][1][i] = quad.rgb[1][0][i];
        }
        if (place.y + 1 == scale.height) {
            quad.rgb[1][0][i] = quad.rgb[0][0][i];
            quad.rgb[1][1][i] = quad.rgb[0][1][i];
        }
    }
}

__device__ __forceinline__ void write_quad(const SsimuScaleArgs &args, const Place &place,
                                           LightQuad quad)
{
    const auto &rgb = quad.rgb;

    repeat_odd_edges(quad, args.scale, place);
#pragma unroll
    for (int i = 0; i < VX_MAX_PLANES; i++)
        if (args.next_rgb.pitch)
            *sample_at(args, args.next_rgb, place.side, i, place.x / 2, place.y / 2) =
                ssimu_mean(rgb[0][0][i], rgb[1][0][i], rgb[0][1][i], rgb[1][1][i]);
#pragma unroll
    for (int row = 0; row < 2; row++) {
        float left[SSIMU_CHANNELS], right[SSIMU_CHANNELS];

        ssimu_xyb(left, rgb[row][0], args.scale.norms[2]);
        ssimu_xyb(right, rgb[row][1], args.scale.norms[2]);
#pragma unroll
        for (int i = 0; i < SSIMU_CHANNELS; i++)
            if (args.scale.norms[i] && place.y + row < args.scale.height)
                *(float2 *)sample_at(args, args.xyb, place.side, i, place.x, place.y + row) =
                    make_float2(left[i], right[i]);
    }
}

KERNEL(ssimulacra2_input, SsimuInputArgs, SSIMU_THREADS, 6)
{
    const Place place;

    if (place.is_inside(args.first.scale))
        write_quad(args.first, place,
                   read_light(args.sources[place.side], args.planes[place.side], place.x, place.y));
}

KERNEL(ssimulacra2_scale, SsimuScaleArgs, SSIMU_THREADS, 8)
{
    const Place place;
    LightQuad quad;

    if (!place.is_inside(args.scale))
        return;
#pragma unroll
    for (int row = 0; row < 2; row++) {
        const int y = min(place.y + row, args.scale.height - 1);

#pragma unroll
        for (int i = 0; i < VX_MAX_PLANES; i++) {
            const float2 pair = *(float2 *)sample_at(args, args.rgb, place.side, i, place.x, y);

            quad.rgb[row][0][i] = pair.x;
            quad.rgb[row][1][i] = pair.y;
        }
    }
    write_quad(args, place, quad);
}

/* The rows of one column that a group reads, by side. */
struct Window {
    float rows[VX_NB_SIDES][SSIMU_WINDOW];

    /* Moves down by a group, so that it ends with the group's worth of rows from `top` on. */
    __device__ __forceinline__ void advance(const SsimuScaleArgs &args, int channel, int x, int top)
    {
        const bool has_column = x >= 0 && x < args.scale.width;

#pragma unroll
        for (int side = 0; side < VX_NB_SIDES; side++) {
#pragma unroll
            for (int i = 0; i < SSIMU_WINDOW - SSIMU_GROUP; i++)
                rows[side][i] = rows[side][i + SSIMU_GROUP];
#pragma unroll
            for (int i = 0, y = top; i < SSIMU_GROUP; i++, y++)
                rows[side][SSIMU_WINDOW - SSIMU_GROUP + i] =
                    has_column && y >= 0 && y < args.scale.height
                        ? __ldg(sample_at(args, args.xyb, side, channel, x, y))
                        : 0;
        }
    }
};

/* One pixel's moments, which a thread reads from shared memory in one load. */
struct alignas(16) Moments {
    float of[SSIMU_MOMENTS];
};

__device__ __forceinline__ Moments blur_column(const Window &window, int row)
{
    Moments blurred;

#pragma unroll
    for (int moment = 0; moment < SSIMU_MOMENTS; moment++) {
        float taps[SSIMU_TAPS];

#pragma unroll
        for (int k = 0; k < SSIMU_TAPS; k++)
            taps[k] = ssimu_moment(moment, window.rows[0][row + k], window.rows[1][row + k]);
        blurred.of[moment] = ssimu_blur(taps);
    }
    return blurred;
}

__device__ __forceinline__ Moments blur_row(const Moments *columns)
{
    float taps[SSIMU_MOMENTS][SSIMU_TAPS];
    Moments blurred;

#pragma unroll
    for (int k = 0; k < SSIMU_TAPS; k++) {
        const Moments column = columns[k];

#pragma unroll
        for (int moment = 0; moment < SSIMU_MOMENTS; moment++)
            taps[moment][k] = column.of[moment];
    }
#pragma unroll
    for (int moment = 0; moment < SSIMU_MOMENTS; moment++)
        blurred.of[moment] = ssimu_blur(taps[moment]);
    return blurred;
}

/* A thread goes down one column. The outer ones only blur it vertically, for their neighbours. */
KERNEL(ssimulacra2_compare, SsimuScaleArgs, SSIMU_THREADS, 5)
{
    __shared__ Moments columns[SSIMU_GROUP][SSIMU_THREADS];
    const int channel = blockIdx.x % SSIMU_CHANNELS, place = (int)threadIdx.x - SSIMU_RADIUS;
    const int x = blockIdx.x / SSIMU_CHANNELS * SSIMU_TILE_WIDTH + place;
    const int first = blockIdx.y * SSIMU_TILE_HEIGHT;
    const int end = min(first + SSIMU_TILE_HEIGHT, args.scale.height);
    const bool has_pixels = place >= 0 && place < SSIMU_TILE_WIDTH && x < args.scale.width;
    const unsigned norms = args.scale.norms[channel];
    uint64_t sums[SSIMU_BAND_SUMS] = {};
    Window window = {};

    if (!norms)
        return;
    window.advance(args, channel, x, first - SSIMU_RADIUS);
    window.advance(args, channel, x, first);
    for (int top = first; top < end; top += SSIMU_GROUP) {
        float totals[SSIMU_NORMS] = {};
        int32_t terms[SSIMU_BAND_SUMS];

        window.advance(args, channel, x, top + SSIMU_GROUP);
#pragma unroll
        for (int row = 0; row < SSIMU_GROUP; row++)
            columns[row][threadIdx.x] = blur_column(window, row);
        __syncthreads();
#pragma unroll
        for (int row = 0; row < SSIMU_GROUP; row++)
            if (has_pixels && top + row < end)
                ssimu_add_pixel(totals, window.rows[0][SSIMU_RADIUS + row],
                                window.rows[1][SSIMU_RADIUS + row],
                                blur_row(&columns[row][place]).of);
        __syncthreads();
        ssimu_terms(terms, totals, norms);
#pragma unroll
        for (int i = 0; i < SSIMU_BAND_SUMS; i++)
            sums[i] += terms[i];
    }
#pragma unroll
    for (int i = 0; i < SSIMU_BAND_SUMS; i++)
        if (__any_sync(ALL_LANES, sums[i] != 0))
            add_to_total(args.sums.frame[blockIdx.z] + args.first_sum + channel * SSIMU_BAND_SUMS +
                             i,
                         sums[i]);
}
