/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A warp's sums of cubes, row by row. */

#ifndef VMAFX_KERNELS_ADM_SUMS_CUH
#define VMAFX_KERNELS_ADM_SUMS_CUH

#include "kernels/adm/adm_wavelet.cuh"

constexpr int WARPS = ADM_THREADS / VX_WARP;

/*
 * adm_cube() of a lane's two values, added. Each product is below 2^63, so the first can be rounded
 * in place and one shift serves both.
 */
__device__ __forceinline__ uint64_t add_cubes(const AdmCube &cube,
                                              const uint32_t (&values)[COLUMNS])
{
    uint64_t sum = cube.term_bias;

#pragma unroll
    for (int i = 0; i < COLUMNS; i++) {
        if (i)
            sum = (sum & ~(uint64_t)cube.term_fraction) | (uint32_t)cube.term_bias;
        sum += (uint64_t)adm_square(cube, values[i]) * values[i];
    }
    return sum >> (cube.term_shift & 31);
}

/*
 * Adds up the lanes' sums of each row. They wait in shared memory until there are enough to give
 * nearly every lane one.
 */
template <int COUNT> struct RowSums {
    static constexpr int LANES = VX_WARP - 2, ROWS = VX_WARP / COUNT;

    uint64_t (*const lines)[LANES];
    const VxRange share;
    uint64_t *const partials; /* of the lane's sum, by row */
    int nb_rows = 0;

    static __device__ __forceinline__ auto warp_lines()
    {
        alignas(16) __shared__ uint64_t all[WARPS][ROWS * COUNT][LANES];

        return all[warp_index()];
    }

    __device__ __forceinline__ RowSums(const AdmKernelArgs &args, VxRange share)
        : lines(warp_lines()), share(share),
          partials(adm_partials(&args.partials, blockIdx.z, lane_index() % COUNT, blockIdx.x) -
                   args.scale.rows.begin)
    {
    }

    /* The masked sums are those of row y - 1, since a threshold needs the row below. */
    __device__ __forceinline__ void add_row(const uint64_t (&sums)[COUNT], int y)
    {
        const int lane = lane_index();

        if (lane > 0 && lane <= LANES)
#pragma unroll
            for (int i = 0; i < COUNT; i++)
                lines[nb_rows * COUNT + i][lane - 1] = sums[i];
        if (++nb_rows < ROWS && y < share.end)
            return;

        const int row = y + 1 - nb_rows + lane / COUNT - (lane % COUNT >= ADM_BANDS);
        uint64_t total = 0;

        __syncwarp();
        if (lane < nb_rows * COUNT && vx_range_has(share, row)) {
#pragma unroll
            for (int i = 0; i < LANES; i++)
                total += lines[lane][i];
            partials[row] = total;
        }
        __syncwarp();
        nb_rows = 0;
    }
};

#endif /* VMAFX_KERNELS_ADM_SUMS_CUH */
