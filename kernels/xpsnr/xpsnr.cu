/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* XPSNR on the GPU. "Block" means XPSNR's here, and not CUDA's. */

#include "kernels/cuda/reader.cuh"
#include "kernels/xpsnr/xpsnr.h"

/* Adds each lane's value to the sum of its column's block. Lanes outside the plane must have 0. */
__device__ __forceinline__ void add_to_block(uint64_t *sums, int x, int per_block, uint64_t value)
{
    const int place = x % per_block, nb_after = min(per_block - place, VX_WARP - lane_index()) - 1;

#pragma unroll
    for (int distance = 1; distance < VX_WARP; distance *= 2) {
        const uint64_t other = __shfl_down_sync(ALL_LANES, value, distance);

        value += distance <= nb_after ? other : 0;
    }
    if (value && (!place || !lane_index()))
        atomicAdd((unsigned long long *)sums + x / per_block, (unsigned long long)value);
}

__device__ __forceinline__ uint64_t *find_sums(const VxBatchSums &sums, const XpsnrGrid &grid,
                                               int run, int block_row)
{
    return sums.frame[blockIdx.z] + (run * grid.rows + block_row) * grid.columns;
}

/* Reads COUNT samples of a row, from column x on. Outside the plane its edge is repeated. */
template <int COUNT>
__device__ __forceinline__ void read_samples(int (&samples)[COUNT], const VxPlane &plane, int x,
                                             int y)
{
    const uint8_t *row = plane_row<uint8_t>(plane, vx_clamp(y, 0, plane.height - 1));

#pragma unroll
    for (int i = 0; i < COUNT; i++)
        samples[i] =
            vx_plane_scaled(&plane, row + vx_clamp(x + i, 0, plane.width - 1) * plane.step);
}

/* The samples of a cell and of the eight around it. */
template <int CELL> struct Window {
    static constexpr int SIDE = 3 * CELL;

    int rows[SIDE][SIDE];

    /* Moves down by a cell, so that it ends with the rows from `top` on. */
    __device__ __forceinline__ void advance(const VxPlane &plane, int left, int top)
    {
#pragma unroll
        for (int i = 0; i < (SIDE - CELL) * SIDE; i++)
            rows[i / SIDE][i % SIDE] = rows[i / SIDE + CELL][i % SIDE];
#pragma unroll
        for (int i = 0; i < CELL; i++)
            read_samples(rows[SIDE - CELL + i], plane, left - CELL, top + i);
    }

    __device__ __forceinline__ int filter() const
    {
        int response = 0;

#pragma unroll
        for (int i = 0; i < SIDE * SIDE; i++)
            response += xpsnr_tap(CELL, i / SIDE, i % SIDE) * rows[i / SIDE][i % SIDE];
        return response;
    }

    __device__ __forceinline__ int own_sum() const
    {
        int sum = 0;

#pragma unroll
        for (int i = 0; i < CELL * CELL; i++)
            sum += rows[CELL + i / CELL][CELL + i % CELL];
        return sum;
    }
};

template <int CELL> __device__ __forceinline__ int sum_cell(const VxPlane &plane, int left, int top)
{
    int sum = 0;

#pragma unroll
    for (int row = 0; row < CELL; row++) {
        int samples[CELL];

        read_samples(samples, plane, left, top + row);
#pragma unroll
        for (int i = 0; i < CELL; i++)
            sum += samples[i];
    }
    return sum;
}

template <int CELL> __device__ __forceinline__ void measure_activity(const XpsnrActivityArgs &args)
{
    const XpsnrGrid &grid = args.grid;
    const VxPlane &luma = args.frames[0].frame[blockIdx.z];
    const int x = blockIdx.x * XPSNR_THREADS + threadIdx.x, left = x * CELL;
    const int top = blockIdx.y * grid.block_height;
    const int bottom = left < grid.width ? min(top + grid.block_height, grid.height) : top;
    const bool is_inner_column = left > 0 && left + CELL < grid.width;
    uint32_t spatial = 0, temporal = 0;
    Window<CELL> window = {};

    window.advance(luma, left, top - CELL);
    window.advance(luma, left, top);
#pragma unroll 4
    for (int y = top; y < bottom; y += CELL) {
        int change;

        window.advance(luma, left, y + CELL);
        if (is_inner_column && y > 0 && y + CELL < grid.height)
            spatial += abs(window.filter());
        change = window.own_sum();
#pragma unroll
        for (int age = 1; age <= VX_MAX_LAG; age++) {
            const VxPlane &earlier = args.frames[age].frame[blockIdx.z];

            if (earlier.data)
                change += xpsnr_frame_tap(args.order, age) * sum_cell<CELL>(earlier, left, y);
        }
        temporal += abs(change);
    }
    add_to_block(find_sums(args.sums, grid, XPSNR_SPATIAL, blockIdx.y), x, grid.block_width / CELL,
                 spatial);
    add_to_block(find_sums(args.sums, grid, XPSNR_TEMPORAL, blockIdx.y), x, grid.block_width / CELL,
                 temporal);
}

KERNEL(xpsnr_activity_1, XpsnrActivityArgs, XPSNR_THREADS, 8)
{
    measure_activity<1>(args);
}

KERNEL(xpsnr_activity_2, XpsnrActivityArgs, XPSNR_THREADS, 4)
{
    measure_activity<2>(args);
}

KERNEL(xpsnr_error, XpsnrErrorArgs, XPSNR_THREADS, 8)
{
    const int plane = blockIdx.y / args.grids->rows, block_row = blockIdx.y % args.grids->rows;
    const VxPlane &ref = args.ref[plane].frame[blockIdx.z],
                  &dis = args.dis[plane].frame[blockIdx.z];
    const XpsnrGrid &grid = args.grids[plane];
    const int x = blockIdx.x * XPSNR_THREADS + threadIdx.x, top = block_row * grid.block_height;
    const int bottom = x < grid.width ? min(top + grid.block_height, grid.height) : top;
    uint64_t sum = 0;

#pragma unroll 8
    for (int y = top; y < bottom; y++) {
        const int error = (int)vx_plane_sample(&ref, x, y) - (int)vx_plane_sample(&dis, x, y);

        sum += (int64_t)error * error;
    }
    add_to_block(find_sums(args.sums, grid, XPSNR_ERRORS + plane, block_row), x, grid.block_width,
                 sum);
}
