/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* PSNR-HVS on the GPU. Both blocks of a thread stay in its registers. */

#include "kernels/cuda/warp.cuh"
#include "kernels/simd/scalar.h"
#include "kernels/psnr_hvs/psnr_hvs_block.h"

template <int BYTES>
__device__ __forceinline__ void load_block(HvsBlock &block, const VxPlane &plane,
                                           const uint8_t *corner, int shift)
{
    VxPlane view = plane;

    view.bytes = BYTES;
#pragma unroll
    for (int i = 0; i < HVS_SIDE; i++)
#pragma unroll
        for (int j = 0; j < HVS_SIDE; j++)
            block.at[i][j] =
                vx_plane_scaled(&view, corner + i * plane.pitch + j * plane.step) >> shift;
}

KERNEL(psnr_hvs, HvsKernelArgs, HVS_THREADS, 4)
{
    const int component = blockIdx.y, index = blockIdx.x * HVS_THREADS + threadIdx.x;
    const VxPlane &shape = args.ref[component].frame[blockIdx.z];
    const HvsTables *tables = args.tables + component;
    const int columns = hvs_count_blocks(shape.width);
    const int x = index % columns * HVS_STEP, y = index / columns * HVS_STEP;
    int32_t parts[HVS_NB_SUMS] = {};

    if (y + HVS_SIDE <= shape.height) {
        HvsBlock ref, dis = {};
        float strength = 0;

#pragma unroll 1
        for (int side = 0; side < 2; side++) {
            const VxPlane &plane = (side ? args.dis : args.ref)[component].frame[blockIdx.z];
            const uint8_t *corner = plane.data + y * plane.pitch + x * plane.step;

            ref = dis;
            if (plane.bytes == 1)
                load_block<1>(dis, plane, corner, args.shift);
            else
                load_block<2>(dis, plane, corner, args.shift);
            strength = vec_max_float(strength, hvs_transform(&dis, tables));
        }
        hvs_error(parts, &ref, &dis, strength, tables);
    }
#pragma unroll
    for (int i = 0; i < HVS_NB_SUMS; i++)
        add_to_total(args.sums.frame[blockIdx.z] + component * HVS_NB_SUMS + i, (uint64_t)parts[i]);
}
