/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Motion on the GPU. A warp walks down the picture with four columns in each lane; its first and
 * last lanes only lend their columns to their neighbours.
 */

#include "kernels/cuda/reader.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/motion/motion.h"

constexpr int COLUMNS = 4;

static_assert(MOTION_WARP_COLUMNS == COLUMNS * (VX_WARP - 2));
static_assert((MOTION_WARP_ROWS + 2 * MOTION_RADIUS) % MOTION_TAPS == 0);

using Window = int[MOTION_TAPS][COLUMNS];

/* Adds the blurred magnitudes of the middle row. The window is a ring whose top row is `top`. */
__device__ __forceinline__ void add_row(uint32_t (&sums)[COLUMNS], const Window &window, int top)
{
    int row[COLUMNS + 2 * MOTION_RADIUS];
    int *own = row + MOTION_RADIUS;

#pragma unroll
    for (int i = 0; i < COLUMNS; i++) {
        const auto at = [&](int k) { return window[(top + k) % MOTION_TAPS][i]; };

        own[i] = MOTION_BLUR(at(0), at(1), at(2), at(3), at(4));
    }
#pragma unroll
    for (int i = 0; i < MOTION_RADIUS; i++) {
        own[-1 - i] = from_left(own[COLUMNS - 1 - i]);
        own[COLUMNS + i] = from_right(own[i]);
    }
#pragma unroll
    for (int i = 0; i < COLUMNS; i++)
        sums[i] += abs(MOTION_BLUR(row[i], row[i + 1], row[i + 2], row[i + 3], row[i + 4]));
}

/* The rows from `top` up to `end` are read, in whole turns of the ring. */
template <bool EASY, int BYTES>
__device__ __forceinline__ void add_rows(uint32_t (&sums)[COLUMNS],
                                         const Reader<BYTES, COLUMNS> &older,
                                         const Reader<BYTES, COLUMNS> &newer, int top, int end)
{
    Window window = {};

    for (int y = top; y < end; y += MOTION_TAPS) {
        Samples<BYTES, COLUMNS> p[MOTION_TAPS], q[MOTION_TAPS];

#pragma unroll
        for (int k = 0; k < MOTION_TAPS; k++) {
            p[k] = older.template read<EASY>(y + k);
            q[k] = newer.template read<EASY>(y + k);
        }
#pragma unroll
        for (int k = 0; k < MOTION_TAPS; k++) {
#pragma unroll
            for (int i = 0; i < COLUMNS; i++)
                window[k][i] = p[k].scaled(i) - q[k].scaled(i);
            if ((y > top || k == MOTION_TAPS - 1) && (EASY || y + k < end))
                add_row(sums, window, k + 1);
        }
    }
}

template <int BYTES> __device__ __forceinline__ void measure(const MotionKernelArgs &args)
{
    const VxPlane &plane = args.newer.frame[blockIdx.z];
    const int lane = lane_index(), x = blockIdx.x * MOTION_WARP_COLUMNS + COLUMNS * (lane - 1);
    const int first = (blockIdx.y * (MOTION_THREADS / VX_WARP) + warp_index()) * MOTION_WARP_ROWS;
    const int top = first - MOTION_RADIUS;
    const int end = min(first + MOTION_WARP_ROWS, plane.height) + MOTION_RADIUS;
    const Reader<BYTES, COLUMNS> older(args.older.frame[blockIdx.z], x, VX_MIRROR_PLAIN);
    const Reader<BYTES, COLUMNS> newer(plane, x, VX_MIRROR_PLAIN);
    uint32_t sums[COLUMNS] = {}, sum = 0;

    if (first >= plane.height)
        return;
    if (older.is_easy(top, end - 1) && newer.is_easy(top, end - 1))
        add_rows<true>(sums, older, newer, top, end);
    else
        add_rows<false>(sums, older, newer, top, end);
#pragma unroll
    for (int i = 0; i < COLUMNS; i++)
        sum += lane > 0 && lane < VX_WARP - 1 && x + i < plane.width ? sums[i] : 0;
    add_to_total(args.sums.frame[blockIdx.z], sum);
}

KERNEL(motion_8bit, MotionKernelArgs, MOTION_THREADS, 6)
{
    measure<1>(args);
}

KERNEL(motion_16bit, MotionKernelArgs, MOTION_THREADS, 6)
{
    measure<2>(args);
}
