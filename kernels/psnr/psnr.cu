/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* PSNR on the GPU. A block takes some rows of one plane, and a warp one row at a time. */

#include "kernels/cuda/reader.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/psnr/psnr.h"

template <int BYTES> __device__ __forceinline__ void measure(const PsnrKernelArgs &args)
{
    const VxPlane &ref = args.ref[blockIdx.x].frame[blockIdx.z];
    const VxPlane &dis = args.dis[blockIdx.x].frame[blockIdx.z];
    const int top = blockIdx.y * PSNR_BLOCK_ROWS, bottom = min(top + PSNR_BLOCK_ROWS, ref.height);
    uint64_t sum = 0;

    for (int y = top + warp_index(); y < bottom; y += PSNR_THREADS / VX_WARP) {
        for (int x = 4 * lane_index(); x < ref.width; x += 4 * VX_WARP) {
            const Samples<BYTES, 4> p = read_maybe_interleaved<BYTES>(ref, x, y);
            const Samples<BYTES, 4> q = read_maybe_interleaved<BYTES>(dis, x, y);

#pragma unroll
            for (int i = 0; i < 4; i++) {
                const int error = x + i < ref.width ? p.scaled(i) - q.scaled(i) : 0;

                sum += (int64_t)error * error;
            }
        }
    }
    add_to_total(args.sums.frame[blockIdx.z] + blockIdx.x, sum);
}

KERNEL(psnr_8bit, PsnrKernelArgs, PSNR_THREADS, 4)
{
    measure<1>(args);
}

KERNEL(psnr_16bit, PsnrKernelArgs, PSNR_THREADS, 4)
{
    measure<2>(args);
}
