/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Motion: the mean magnitude of the blurred difference between two frames of the reference. */

#ifndef VMAFX_KERNELS_MOTION_H
#define VMAFX_KERNELS_MOTION_H

#include "kernels/batch.h"
#include "kernels/strip.h"

#define MOTION_RADIUS 2
#define MOTION_TAPS   (2 * MOTION_RADIUS + 1)

/* The blur's taps, which add up to 65536. */
enum { MOTION_OUTER = 3571, MOTION_INNER = 16004, MOTION_CENTRE = 26386 };

/*
 * One pass of the blur, rounded, over 17-bit values. The whole sum would need 33 bits; halved in
 * this way it rounds the same.
 */
#define MOTION_BLUR(a, b, c, d, e)                                                                 \
    ((((MOTION_OUTER * ((a) + (e)) + 32768) >> 1) + MOTION_INNER / 2 * ((b) + (d)) +               \
      MOTION_CENTRE / 2 * (c)) >>                                                                  \
     15)

/* CPU kernels, on padded rows */

/*
 * Values of 17 bits, as 2 * high + low, with low from -1 to 1. Below 16 bits of depth, differences
 * are all even, and their low parts need not be stored.
 */
typedef struct MotionRow {
    int16_t *high, *low;
} MotionRow;

/* Subtracts the newer row from the older, with borders. The order affects the rounding. */
typedef void MotionSubtract(MotionRow dst, const uint16_t *older, const uint16_t *newer, int width,
                            bool all_even);

/* The blurred magnitudes of one row, from the rows of differences around it. */
typedef uint64_t MotionSum(const MotionRow rows[MOTION_TAPS], MotionRow temp, int width,
                           bool all_even);

MotionSubtract VX_VERSIONS(vx_motion_subtract);
MotionSum VX_VERSIONS(vx_motion_sum);

/* CUDA kernels */

#define MOTION_WARP_COLUMNS 120
#define MOTION_WARP_ROWS    36
#define MOTION_THREADS      128

typedef struct MotionKernelArgs {
    VxBatchPlanes older, newer;
    VxBatchSums sums;
} MotionKernelArgs;

#endif /* VMAFX_KERNELS_MOTION_H */
