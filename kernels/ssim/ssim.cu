/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SSIM on the GPU. */

#include "kernels/cuda/reader.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/ssim/ssim.h"

constexpr int WARPS = SSIM_THREADS / VX_WARP;
constexpr int SPAN = SSIM_TILE + SSIM_TAPS - 1;

static_assert(SSIM_TILE == VX_WARP);

__device__ __forceinline__ float reduce(const VxPlane &plane, const SsimReduction &reduction, int x,
                                        int y)
{
    const int left = ssim_box_start(&reduction, x), top = ssim_box_start(&reduction, y);
    int32_t sum = 0;

    for (int i = 0; i < reduction.factor; i++) {
        const int row = vx_mirror(top + i, plane.height, SSIM_MIRROR);

        for (int k = 0; k < reduction.factor; k++)
            sum += vx_plane_sample(&plane, vx_mirror(left + k, plane.width, SSIM_MIRROR), row);
    }
    return (float)sum * reduction.unit;
}

/* A thread makes one sample of both pictures. */
KERNEL(ssim_reduce, SsimKernelArgs, SSIM_THREADS, 4)
{
    const int x = blockIdx.x * VX_WARP + lane_index(), y = blockIdx.y * WARPS + warp_index();

    if (x >= args.reduction.width || y >= args.reduction.height)
        return;
    plane_row<float>(args.reduced_ref.frame[blockIdx.z], y)[x] =
        reduce(args.ref.frame[blockIdx.z], args.reduction, x, y);
    plane_row<float>(args.reduced_dis.frame[blockIdx.z], y)[x] =
        reduce(args.dis.frame[blockIdx.z], args.reduction, x, y);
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
