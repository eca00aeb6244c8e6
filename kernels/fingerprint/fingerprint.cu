/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fingerprints on the GPU. A block takes a row of cells, and a thread one sampled column. */

#include "kernels/cuda/warp.cuh"
#include "kernels/fingerprint/fingerprint.h"

KERNEL(fingerprint, FingerprintKernelArgs, FINGERPRINT_LINES, 8)
{
    const VxPlane &luma = args.luma.frame[blockIdx.z];
    const int x = fingerprint_position(threadIdx.x, luma.width);
    uint16_t *means = (uint16_t *)args.sums.frame[blockIdx.z] + blockIdx.y * FINGERPRINT_GRID;
    unsigned sum = 0;

#pragma unroll
    for (int i = 0; i < FINGERPRINT_POINTS; i++)
        sum += vx_plane_sample(
            &luma, x, fingerprint_position(blockIdx.y * FINGERPRINT_POINTS + i, luma.height));
#pragma unroll
    for (int distance = FINGERPRINT_POINTS / 2; distance; distance /= 2)
        sum += __shfl_xor_sync(ALL_LANES, sum, distance);
    if (threadIdx.x % FINGERPRINT_POINTS == 0)
        means[threadIdx.x / FINGERPRINT_POINTS] = fingerprint_mean(sum);
}
