/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SSIM and MS-SSIM on the GPU. */

#include "kernels/cuda/reader.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/ssim/ssim.h"

constexpr int WARPS = SSIM_THREADS / VX_WARP;
constexpr int SPAN = SSIM_TILE + SSIM_TAPS - 1;

static_assert(SSIM_TILE == VX_WARP);

/*
 * A block makes some samples of one row, of one picture. Each thread first adds up a few columns of
 * the boxes, and then one box.
 */
template <int BYTES> __device__ __forceinline__ void reduce(const SsimKernelArgs &args)
{
    constexpr int COLUMNS = SSIM_REDUCE_SPAN / SSIM_REDUCE_THREADS;
    alignas(16) __shared__ int32_t columns[SSIM_REDUCE_SPAN];
    const SsimReduction &reduction = args.reduction;
    const int y = blockIdx.y, distorted = blockIdx.x % 2, count = ssim_block_boxes(&reduction);
    const int first = blockIdx.x / 2 * count, end = min(first + count, reduction.width);
    const int left = ssim_box_start(&reduction, first) & -COLUMNS;
    const Reader<BYTES, COLUMNS> reader((distorted ? args.dis : args.ref).frame[blockIdx.z],
                                        left + COLUMNS * threadIdx.x, SSIM_MIRROR);
    const VxPlane &reduced = (distorted ? args.reduced_dis : args.reduced_ref).frame[blockIdx.z];
    int32_t sums[COLUMNS] = {};

    if (reader.x < ssim_box_start(&reduction, end)) {
#pragma unroll 4
        for (int k = 0; k < reduction.factor; k++) {
            const auto row = reader.read(ssim_box_start(&reduction, y) + k);

#pragma unroll
            for (int i = 0; i < COLUMNS; i++)
                sums[i] += row.scaled(i);
        }
    }
#pragma unroll
    for (int i = 0; i < COLUMNS; i++)
        columns[COLUMNS * threadIdx.x + i] = sums[i];
    __syncthreads();

    for (int x = first + threadIdx.x; x < end; x += SSIM_REDUCE_THREADS) {
        int32_t sum = 0;

        for (int k = 0; k < reduction.factor; k++)
            sum += columns[ssim_box_start(&reduction, x) - left + k];
        plane_row<float>(reduced, y)[x] = (float)sum * reduction.unit;
    }
}

KERNEL(ssim_reduce_8bit, SsimKernelArgs, SSIM_REDUCE_THREADS, 8)
{
    reduce<1>(args);
}

KERNEL(ssim_reduce_16bit, SsimKernelArgs, SSIM_REDUCE_THREADS, 8)
{
    reduce<2>(args);
}

/* In both passes a thread makes a run of positions, whose windows share most of their values. */
constexpr int RUN = 4, RUN_SPAN = RUN + SSIM_TAPS - 1;

static_assert(SSIM_TILE == RUN * WARPS);

using Filtered = float[SSIM_MOMENTS][SPAN][SSIM_TILE];

/* Rows are padded, so a run that starts inside may read whole vectors. */
__device__ __forceinline__ void filter_run(Filtered &filtered, const float *ref, const float *dis,
                                           int row, int column)
{
    constexpr int VECTORS = (RUN_SPAN + 3) / 4;
    float samples[2][4 * VECTORS];

#pragma unroll
    for (int i = 0; i < 2 * VECTORS; i++) {
        const float4 vector = __ldg((const float4 *)(i % 2 ? dis : ref) + i / 2);

        memcpy(samples[i % 2] + i / 2 * 4, &vector, sizeof(vector));
    }
#pragma unroll
    for (int moment = 0; moment < SSIM_MOMENTS; moment++) {
        const auto at = [&](int i) { return ssim_moment(moment, samples[0] + i, samples[1] + i); };

        *(float4 *)&filtered[moment][row][column] = make_float4(at(0), at(1), at(2), at(3));
    }
}

__device__ __forceinline__ void compare_run(int64_t (&sums)[SSIM_NB_SUMS], const Filtered &filtered,
                                            int row, int column, int count)
{
    float moments[RUN][SSIM_MOMENTS];

#pragma unroll
    for (int moment = 0; moment < SSIM_MOMENTS; moment++) {
        float values[RUN_SPAN];

#pragma unroll
        for (int k = 0; k < RUN_SPAN; k++)
            values[k] = filtered[moment][row + k][column];
#pragma unroll
        for (int i = 0; i < RUN; i++)
            moments[i][moment] = ssim_window(values + i);
    }
#pragma unroll
    for (int i = 0; i < RUN; i++)
        if (i < count)
            ssim_add_position(sums, moments[i]);
}

/* A block takes a tile of positions. The horizontal pass goes to shared memory. */
KERNEL(ssim_compare, SsimKernelArgs, SSIM_THREADS, 4)
{
    alignas(16) __shared__ Filtered filtered;
    const int left = blockIdx.x * SSIM_TILE, top = blockIdx.y * SSIM_TILE;
    const int columns = args.reduction.width - (SSIM_TAPS - 1) - left;
    const int rows = min(args.reduction.height - top, SPAN);
    const int x = threadIdx.x * RUN % SSIM_TILE, first = RUN * warp_index();
    int64_t sums[SSIM_NB_SUMS] = {};

    for (int y = threadIdx.x * RUN / SSIM_TILE; x < columns && y < rows; y += SSIM_TILE)
        filter_run(filtered,
                   plane_row<float>(args.reduced_ref.frame[blockIdx.z], top + y) + left + x,
                   plane_row<float>(args.reduced_dis.frame[blockIdx.z], top + y) + left + x, y, x);
    __syncthreads();

    if (first + SSIM_TAPS > rows)
        return;
    if (lane_index() < columns)
        compare_run(sums, filtered, first, lane_index(), rows - (SSIM_TAPS - 1) - first);
#pragma unroll
    for (int i = 0; i < SSIM_NB_SUMS; i++)
        add_to_total(args.sums.frame[blockIdx.z] + i, sums[i]);
}

/* A block makes a tile of one picture's next level. The vertical pass goes to shared memory. */
KERNEL(ssim_halve, SsimKernelArgs, SSIM_THREADS, 4)
{
    constexpr int COLUMNS = 2 * SSIM_TILE + SSIM_HALVING_TAPS - 2;
    __shared__ float filtered[SSIM_HALVE_ROWS][COLUMNS];
    const int distorted = blockIdx.x % 2, left = blockIdx.x / 2 * SSIM_TILE;
    const int y = blockIdx.y * SSIM_HALVE_ROWS + warp_index();
    const VxPlane &src = (distorted ? args.dis : args.ref).frame[blockIdx.z];
    const VxPlane &dst = (distorted ? args.reduced_dis : args.reduced_ref).frame[blockIdx.z];
    float *const row = filtered[warp_index()];

    if (y >= dst.height)
        return;
    for (int i = lane_index(); i < COLUMNS; i += VX_WARP) {
        const int x = vx_mirror(2 * left - SSIM_HALVING_RADIUS + i, src.width, SSIM_MIRROR);
        float column[SSIM_HALVING_TAPS];

#pragma unroll
        for (int k = 0; k < SSIM_HALVING_TAPS; k++)
            column[k] = plane_row<float>(
                src, vx_mirror(2 * y - SSIM_HALVING_RADIUS + k, src.height, SSIM_MIRROR))[x];
        row[i] = ssim_halving(column);
    }
    __syncwarp();
    if (left + lane_index() < dst.width)
        plane_row<float>(dst, y)[left + lane_index()] = ssim_halving(row + 2 * lane_index());
}
