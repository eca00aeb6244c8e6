/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * VIF on the GPU. A block stages a tile of both pictures in shared memory. Each warp then walks
 * along 16 of its rows, 16 columns a step, and leaves only the next level and its sums.
 */

#include "kernels/vif/vif_filter.cuh"
#include "kernels/vif/vif_information.cuh"
#include "kernels/vif/vif_tile.cuh"

constexpr int STEP = 16;

static_assert(VIF_TILE_HEIGHT == STEP * VIF_THREADS / VX_WARP);

enum { XX, YY, XY, PRODUCTS };

/* The sums contain their rounding term, so dropping their low bytes rounds them. */
template <int BYTES, int ROUND, int SKIP, int N, int M>
__device__ __forceinline__ void filter_down(Pairs<M> (&out)[2], const Window &window,
                                            const Patch<N> &in)
{
    const Quad first = window.filter<ROUND>(in.part[0][0], in.part[0][1]);
    const Quad second = window.filter<ROUND>(in.part[1][0], in.part[1][1]);

#pragma unroll
    for (int half = 0; half < 2; half++)
        out[half] = regroup<BYTES, M, SKIP>({ first.word[2 * half], first.word[2 * half + 1] },
                                            { second.word[2 * half], second.word[2 * half + 1] });
}

/*
 * The filtered values of 16 x 16 pixels. In each half of the rows, a lane has columns g and g + 8
 * of rows 2t and 2t + 1.
 */
struct Filtered {
    Statistics half[2];
    uint2 reduced[2]; /* of each picture: column g of rows 2t and 2t + 1, in the high words */
};

/*
 * Filters 16 more columns downwards, and then those with the 16 before them sideways. It finishes
 * one signal before it starts the next, which keeps few values alive.
 */
template <int BYTES> struct Walker {
    Window window;
    Reducer reducer;

    /*
     * The last 16 x 16 results of the vertical pass, by upper and lower eight rows. They are not
     * kept as Bytes: when operands of the tensor cores live on into the next step, ptxas (13.0
     * and 13.5) spills half of such a register pair, and may then take it from the wrong register.
     */
    Pairs<2> mean[2][2];
    Pairs<4> product[PRODUCTS][2];
    Pairs<2> reduced[2]; /* every other row */

    /* The FIRST step only fills the window, and has no result. */
    template <bool FIRST>
    __device__ __forceinline__ Filtered step(const uint8_t *ref, const uint8_t *dis)
    {
        const LaneSamples<BYTES> samples[2] = { ref, dis };
        Quad means[2][2];
        Filtered out = {};

#pragma unroll
        for (int side = 0; side < 2; side++) {
            const Patch<BYTES> patch = as_patch(samples[side]);
            const Bytes<2> before[2] = { mean[side][0].bytes(), mean[side][1].bytes() };
            const Bytes<2> earlier = reduced[side].bytes();

            reduced[side] =
                regroup<BYTES, 2, BYTES>(reducer.filter(patch.part[0][0], patch.part[0][1]),
                                         reducer.filter(patch.part[1][0], patch.part[1][1]));
            filter_down<BYTES, BYTES, BYTES>(mean[side], window, patch);
            if (!FIRST)
                out.reduced[side] = reducer.filter(earlier, reduced[side].bytes());
#pragma unroll
            for (int half = 0; half < 2 && !FIRST; half++)
                means[side][half] = window.filter<0>(before[half], mean[side][half].bytes());
        }
#pragma unroll
        for (int k = XX; k < PRODUCTS; k++) {
            const int p = k == YY, q = k != XX;
            const Bytes<4> before[2] = { product[k][0].bytes(), product[k][1].bytes() };

            filter_down<BYTES, BYTES == 1 ? 0 : 2, 0>(product[k], window,
                                                      multiply(samples[p], samples[q]));
#pragma unroll
            for (int half = 0; half < 2 && !FIRST; half++) {
                const Quad moments = window.filter<2>(before[half], product[k][half].bytes());
                Statistics &to = out.half[half];

#pragma unroll
                for (int i = 0; i < 4; i++)
                    (k == XX   ? to.a
                     : k == YY ? to.t
                               : to.c)[i] = vif_covariance(moments.word[i], means[p][half].word[i],
                                                           means[q][half].word[i]);
            }
        }
        return out;
    }
};

/* Clears the pixels outside the picture. `columns` and `rows` of this step lie inside it. */
__device__ __forceinline__ void clear_outside(Filtered &filtered, int columns, int rows)
{
    const int g = lane_index() / 4, t = lane_index() % 4;

#pragma unroll
    for (int k = 0; k < 8; k++) {
        const int half = k / 4, i = k % 4;

        if (g + 8 * (i / 2) >= columns || 8 * half + 2 * t + i % 2 >= rows)
            filtered.half[half].a[i] = filtered.half[half].t[i] = 0;
    }
}

template <int BYTES, int LIMITS> __device__ __forceinline__ void measure(const VifKernelArgs &args)
{
    constexpr int TILE_WIDTH = VIF_TILE_ROW_BYTES / BYTES;
    __shared__ Tile<BYTES> tiles[2];
    alignas(16) __shared__ VifLogSteps steps;
    const int frame = blockIdx.z, lane = lane_index();
    const int width = args.ref.frame[frame].width, height = args.ref.frame[frame].height;
    const int left = blockIdx.x * TILE_WIDTH, end = min(width - left, TILE_WIDTH);
    const int row = STEP * warp_index(), top = blockIdx.y * VIF_TILE_HEIGHT + row;
    Totals<LIMITS> totals = {};
    const Quad *bands = (const Quad *)&args.constants->bands[BYTES - 1][args.level][lane];
    Walker<BYTES> walker = { { bands[0], bands[1], bands[3] }, { bands[2] } };

#pragma unroll
    for (int i = 0; i < sizeof(steps) / sizeof(Quad); i += VIF_THREADS)
        ((Quad *)&steps)[i + threadIdx.x] =
            ((const Quad *)&args.constants->log_steps)[i + threadIdx.x];
    stage_tiles(tiles, args.ref.frame[frame], args.dis.frame[frame], left, top - row);
    if (top >= height)
        return;

    /* The two planes of the next level are alike, and their rows are padded to whole steps. */
    const VxPlane &next = args.next_ref.frame[frame];
    const ptrdiff_t to_distorted = args.next_dis.frame[frame].data - next.data;
    const int next_y = top / 2 + 2 * (lane % 4);
    const int next_rows = args.level < VIF_LEVELS - 1 ? height / 2 - next_y : 0;
    uint8_t *next_sample = (uint8_t *)(plane_row<uint16_t>(next, next_y) + left / 2 + lane / 4);

    const uint8_t *samples = tiles[0].rows[row + LaneSamples<BYTES>::row_of_lane()];

    walker.template step<true>(samples, samples + sizeof(tiles[0]));
#pragma unroll 1
    for (int x = 0; x < end; x += STEP) {
        samples += STEP * BYTES;

        Filtered filtered = walker.template step<false>(samples, samples + sizeof(tiles[0]));

#pragma unroll
        for (int side = 0; side < 2; side++) {
            uint8_t *sample = next_sample + x + side * to_distorted;

            if (next_rows > 0)
                *(uint16_t *)sample = filtered.reduced[side].x >> 16;
            if (next_rows > 1)
                *(uint16_t *)(sample + next.pitch) = filtered.reduced[side].y >> 16;
        }
        if (min(end - x, height - top) < STEP)
            clear_outside(filtered, end - x, height - top);
        add_pixels(totals, filtered.half[0], steps, args);
        add_pixels(totals, filtered.half[1], steps, args);
    }
    add_totals(args.sums.frame[frame] + args.level * VIF_NB_SUMS, totals);
}

#define MEASURE_KERNELS(name, bytes, min_blocks)                                                   \
    KERNEL(name, VifKernelArgs, VIF_THREADS, min_blocks)                                           \
    {                                                                                              \
        measure<bytes, 1>(args);                                                                   \
    }                                                                                              \
    KERNEL(name##_two_limits, VifKernelArgs, VIF_THREADS, min_blocks)                              \
    {                                                                                              \
        measure<bytes, 2>(args);                                                                   \
    }

MEASURE_KERNELS(vif_8bit, 1, 3)
MEASURE_KERNELS(vif_16bit, 2, 3)
