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

/*
 * Which of the samples that it reads a lane takes for each of its columns. A lane beyond the
 * picture's edge reads the last columns inside, and so mirrors them at no cost.
 */
using Picks = int[COLUMNS];

/* The older frame less the newer, in a lane's columns of the last few rows. Those form a ring. */
template <int BYTES> struct Differences;

template <> struct Differences<1> {
    uint32_t pairs[MOTION_TAPS][COLUMNS / 2]; /* an older and a newer sample, twice */

    __device__ __forceinline__ void set(int k, Samples<1, COLUMNS> older, Samples<1, COLUMNS> newer,
                                        const Picks &picks)
    {
#pragma unroll
        for (int i = 0; i < COLUMNS; i += 2)
            pairs[k][i / 2] = __byte_perm(older.word[0], newer.word[0],
                                          0x4040 + 0x11 * picks[i] + 0x1100 * picks[i + 1]);
    }

    /* The sum is 1/256 of that of 16-bit samples. */
    __device__ __forceinline__ int blur(int top, int i) const
    {
        constexpr int taps[] = { MOTION_OUTER, MOTION_INNER, MOTION_CENTRE, MOTION_INNER,
                                 MOTION_OUTER };
        int32_t sum = 128;

#pragma unroll
        for (int k = 0; k < MOTION_TAPS; k++)
            sum = dot_two(taps[k], -taps[k], pairs[(top + k) % MOTION_TAPS][i / 2], i % 2, sum);
        return sum >> 8;
    }
};

template <> struct Differences<2> {
    int rows[MOTION_TAPS][COLUMNS];

    __device__ __forceinline__ void set(int k, Samples<2, COLUMNS> older, Samples<2, COLUMNS> newer,
                                        const Picks &picks)
    {
#pragma unroll
        for (int i = 0; i < COLUMNS; i += 2) {
            const uint32_t select = 0x1010 + 0x22 * picks[i] + 0x2200 * picks[i + 1];
            const uint32_t p = __byte_perm(older.word[0], older.word[1], select);
            const uint32_t q = __byte_perm(newer.word[0], newer.word[1], select);

            rows[k][i] = (int)(p & 0xffff) - (int)(q & 0xffff);
            rows[k][i + 1] = (int)(p >> 16) - (int)(q >> 16);
        }
    }

    __device__ __forceinline__ int blur(int top, int i) const
    {
        const auto at = [&](int k) { return rows[(top + k) % MOTION_TAPS][i]; };

        return MOTION_BLUR(at(0), at(1), at(2), at(3), at(4));
    }
};

/* Adds the blurred magnitudes of the middle row. The ring's top row is `top`. */
template <int BYTES>
__device__ __forceinline__ void add_row(uint32_t (&sums)[COLUMNS], const Differences<BYTES> &ring,
                                        int top)
{
    int row[COLUMNS + 2 * MOTION_RADIUS];
    int *own = row + MOTION_RADIUS;

#pragma unroll
    for (int i = 0; i < COLUMNS; i++)
        own[i] = ring.blur(top, i);
#pragma unroll
    for (int i = 0; i < MOTION_RADIUS; i++) {
        own[-1 - i] = from_left(own[COLUMNS - 1 - i]);
        own[COLUMNS + i] = from_right(own[i]);
    }
#pragma unroll
    for (int i = 0; i < COLUMNS; i++)
        sums[i] =
            __sad(MOTION_BLUR(row[i], row[i + 1], row[i + 2], row[i + 3], row[i + 4]), 0, sums[i]);
}

/* The rows from `top` up to `end` are read, in whole turns of the ring. */
template <bool EASY, int BYTES>
__device__ __forceinline__ void add_rows(uint32_t (&sums)[COLUMNS],
                                         const Reader<BYTES, COLUMNS> (&frames)[2],
                                         const Picks &picks, int top, int end)
{
    Cursor<BYTES, COLUMNS, EASY> older(frames[0], top), newer(frames[1], top);
    Differences<BYTES> ring = {};

    for (int y = top; y < end; y += MOTION_TAPS) {
        Samples<BYTES, COLUMNS> p[MOTION_TAPS], q[MOTION_TAPS];

#pragma unroll
        for (int k = 0; k < MOTION_TAPS; k++) {
            p[k] = older.next();
            q[k] = newer.next();
        }
#pragma unroll
        for (int k = 0; k < MOTION_TAPS; k++) {
            ring.set(k, p[k], q[k], picks);
            if ((y > top || k == MOTION_TAPS - 1) && (EASY || y + k < end))
                add_row(sums, ring, k + 1);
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
    const int source_x = max(min(x, plane.width - COLUMNS), 0);
    const Reader<BYTES, COLUMNS> frames[2] = {
        { args.older.frame[blockIdx.z], source_x, VX_MIRROR_PLAIN },
        { plane, source_x, VX_MIRROR_PLAIN },
    };
    uint32_t sums[COLUMNS] = {}, sum = 0;
    Picks picks;

    if (first >= plane.height)
        return;
#pragma unroll
    for (int i = 0; i < COLUMNS; i++)
        picks[i] = (vx_mirror(x + i, plane.width, VX_MIRROR_PLAIN) - source_x) & (COLUMNS - 1);
    if (frames[0].is_easy(top, end - 1) && frames[1].is_easy(top, end - 1))
        add_rows<true>(sums, frames, picks, top, end);
    else
        add_rows<false>(sums, frames, picks, top, end);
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
