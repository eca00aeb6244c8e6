/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* CIEDE2000 on the GPU. */

#include "kernels/cuda/warp.cuh"
#include "kernels/simd/scalar.h"
#include "kernels/ciede/ciede_pixel.h"

__device__ __forceinline__ CiedeLab colour_at(const CiedeKernelArgs &args,
                                              const VxBatchPlanes *planes, int x, int y)
{
    const int chroma_x = min(x >> args.log2_chroma_w, args.last_chroma_x);
    const int chroma_y = min(y >> args.log2_chroma_h, args.last_chroma_y);
    int32_t samples[VX_MAX_PLANES];

#pragma unroll
    for (int i = 0; i < VX_MAX_PLANES; i++)
        samples[i] =
            vx_plane_sample(&planes[i].frame[blockIdx.z], i ? chroma_x : x, i ? chroma_y : y);
    return ciede_lab(samples);
}

KERNEL(ciede, CiedeKernelArgs, CIEDE_THREADS, 8)
{
    const VxPlane &luma = args.ref[0].frame[blockIdx.z];
    const int x = blockIdx.x * CIEDE_THREADS + threadIdx.x, top = blockIdx.y * CIEDE_BLOCK_ROWS;
    uint64_t sum = 0;

    for (int y = top; x < luma.width && y < min(top + CIEDE_BLOCK_ROWS, luma.height); y++)
        sum += ciede_difference(colour_at(args, args.ref, x, y), colour_at(args, args.dis, x, y));
    add_to_total(args.sums.frame[blockIdx.z], sum);
}
