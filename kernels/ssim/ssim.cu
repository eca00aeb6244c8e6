/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SSIM on the GPU. */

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
    __shared__ alignas(16) int32_t columns[SSIM_REDUCE_SPAN];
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
            const auto row = reader.template read<false>(ssim_box_start(&reduction, y) + k);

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

/* A lane keeps to one column of positions. The horizontal pass goes to shared memory. */
KERNEL(ssim_compare, SsimKernelArgs, SSIM_THREADS, 3)
{
    __shared__ float filtered[SSIM_MOMENTS][SPAN][SSIM_TILE];
    const int lane = lane_index(), warp = warp_index();
    const int x = blockIdx.x * SSIM_TILE + lane, top = blockIdx.y * SSIM_TILE;
    const int rows = min(args.reduction.height - top, SPAN);
    const bool inside = x + SSIM_TAPS <= args.reduction.width;
    int64_t sums[SSIM_NB_SUMS] = {};

    for (int y = warp; inside && y < rows; y += WARPS) {
        float ref[SSIM_TAPS], dis[SSIM_TAPS];

#pragma unroll
        for (int k = 0; k < SSIM_TAPS; k++) {
            ref[k] = plane_row<const float>(args.reduced_ref.frame[blockIdx.z], top + y)[x + k];
            dis[k] = plane_row<const float>(args.reduced_dis.frame[blockIdx.z], top + y)[x + k];
        }
#pragma unroll
        for (int moment = 0; moment < SSIM_MOMENTS; moment++)
            filtered[moment][y][lane] = ssim_moment(moment, ref, dis);
    }
    __syncthreads();

    for (int y = warp; inside && y + SSIM_TAPS <= rows; y += WARPS) {
        float moments[SSIM_MOMENTS], column[SSIM_TAPS];

#pragma unroll
        for (int moment = 0; moment < SSIM_MOMENTS; moment++) {
#pragma unroll
            for (int k = 0; k < SSIM_TAPS; k++)
                column[k] = filtered[moment][y + k][lane];
            moments[moment] = ssim_window(column);
        }
        ssim_add_position(sums, moments);
    }
#pragma unroll
    for (int i = 0; i < SSIM_NB_SUMS; i++)
        add_to_total(args.sums.frame[blockIdx.z] + i, sums[i]);
}
