/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What all kernels share: their signature, and sums over a warp. */

#ifndef VMAFX_KERNELS_CUDA_WARP_CUH
#define VMAFX_KERNELS_CUDA_WARP_CUH

#include "kernels/batch.h"

#define ALL_LANES 0xffffffffu

/* min_blocks is the number of blocks that must fit a multiprocessor, which limits the registers. */
#define KERNEL(name, Args, threads, min_blocks)                                                    \
    extern "C" __global__ __launch_bounds__(threads, min_blocks) void name(                        \
        const __grid_constant__ Args args)

__device__ __forceinline__ int lane_index()
{
    return threadIdx.x % VX_WARP;
}

/* The index is broadcast from lane 0, so that the compiler knows that all lanes have the same. */
__device__ __forceinline__ int warp_index()
{
    return __shfl_sync(ALL_LANES, (int)threadIdx.x / VX_WARP, 0);
}

template <typename T> __device__ __forceinline__ T from_left(T value)
{
    return __shfl_up_sync(ALL_LANES, value, 1);
}

template <typename T> __device__ __forceinline__ T from_right(T value)
{
    return __shfl_down_sync(ALL_LANES, value, 1);
}

/* Adds the lanes' values, whose sum must fit T, to a total. Integer sums agree in any order. */
template <typename T> __device__ __forceinline__ void add_to_total(uint64_t *total, T value)
{
#pragma unroll
    for (int distance = VX_WARP / 2; distance; distance /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    if (lane_index() == 0 && value)
        atomicAdd((unsigned long long *)total, (unsigned long long)value);
}

#endif /* VMAFX_KERNELS_CUDA_WARP_CUH */
