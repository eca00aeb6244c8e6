/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * SSIMULACRA2, as doc/math/ssimulacra2.md defines it.
 *
 * A band is one channel of XYB at one scale. It has three maps, and each map two norms. A map's
 * values are added in binary32 over a group, which is four rows of one column, and only the groups'
 * totals become integers. So strips and tiles keep groups whole.
 */

#ifndef VMAFX_KERNELS_SSIMULACRA2_H
#define VMAFX_KERNELS_SSIMULACRA2_H

#include "kernels/batch.h"
#include "kernels/light/light.h"

#define SSIMU_MAX_SCALES 6
#define SSIMU_CHANNELS   3
#define SSIMU_RADIUS     4 /* of the blur */
#define SSIMU_TAPS       (2 * SSIMU_RADIUS + 1)
#define SSIMU_GROUP      4
#define SSIMU_WINDOW     (SSIMU_GROUP + 2 * SSIMU_RADIUS) /* the rows that a group reads */

enum { SSIMU_STRUCTURE, SSIMU_ADDED, SSIMU_LOST, SSIMU_MAPS };

/* The planes that are blurred: x is the reference's channel, and y the distorted picture's. */
enum { SSIMU_X, SSIMU_Y, SSIMU_PRODUCT, SSIMU_SQUARED_ERROR, SSIMU_MOMENTS };

/* A band's norms are the maps' means, and then their 4-norms. Sets of them are bit masks. */
#define SSIMU_NORMS (2 * SSIMU_MAPS)

/*
 * A map's sums: one of its values, and three that hold the fourth powers from their highest bits
 * down. A map stays below 2, so a group adds less than 2^30 to the first and 2^24 to the others.
 */
#define SSIMU_POWER_PARTS 3
#define SSIMU_MAP_SUMS    (1 + SSIMU_POWER_PARTS)
#define SSIMU_BAND_SUMS   (SSIMU_MAPS * SSIMU_MAP_SUMS)
#define SSIMU_SCALE_SUMS  (SSIMU_CHANNELS * SSIMU_BAND_SUMS)
#define SSIMU_MEAN_ONE    0x1p27f /* 1.0 in the sum of values */
#define SSIMU_POWER_ONE   0x1p18f /* 1.0 in the first sum of powers */
#define SSIMU_PART_RATIO  0x1p24f /* from one sum of powers to the next */

typedef struct SsimuScale {
    int width, height;
    unsigned norms[SSIMU_CHANNELS]; /* those that have a weight; a band without any is skipped */
} SsimuScale;

/* CPU kernels, on padded rows */

/* Averages 2x2 pixels of one plane. The rows must have 2 * width columns. */
typedef void SsimuHalve(float *dst, const float *upper, const float *lower, int width);

/* Leaves out the channels whose rows are NULL. */
typedef void SsimuXyb(float *const *xyb, float *const *rgb, int width);

/* One row of groups. Its rows are zero outside the plane, as far as the blur reaches. */
typedef struct SsimuGroups {
    const float *rows[VX_NB_SIDES][SSIMU_WINDOW];
    int width;
    int height; /* less than SSIMU_GROUP only at the bottom of the plane */
    unsigned norms;
} SsimuGroups;

/* Adds to a band's sums. */
typedef void SsimuCompare(uint64_t *sums, const SsimuGroups *groups);

SsimuHalve VX_VERSIONS(vx_ssimu_halve);
SsimuXyb VX_VERSIONS(vx_ssimu_xyb);
SsimuCompare VX_VERSIONS(vx_ssimu_compare);

/* CUDA kernels. For each scale, one writes its XYB and the next scale's RGB, and one compares. */

#define SSIMU_THREADS      128
#define SSIMU_QUAD_COLUMNS 32 /* of a block that writes; each of its threads has 2x2 pixels */
#define SSIMU_QUAD_ROWS    (SSIMU_THREADS / SSIMU_QUAD_COLUMNS)
#define SSIMU_TILE_WIDTH   (SSIMU_THREADS - 2 * SSIMU_RADIUS) /* of a block that compares */
#define SSIMU_TILE_HEIGHT  (8 * SSIMU_GROUP)

/* Planes of the batch's first frame, by side and channel. Those that nothing reads are NULL. */
typedef struct SsimuPlanes {
    float *data[VX_NB_SIDES][SSIMU_CHANNELS];
    int pitch; /* floats; even, so that a quad may reach past an odd edge */
} SsimuPlanes;

typedef struct SsimuScaleArgs {
    SsimuScale scale;
    int first_sum;
    SsimuPlanes rgb, xyb, next_rgb;
    size_t frame_stride; /* floats from one frame's planes to the next frame's */
    VxBatchSums sums;
} SsimuScaleArgs;

typedef struct SsimuInputArgs {
    SsimuScaleArgs first;
    LightSource sources[VX_NB_SIDES];
    VxBatchPlanes planes[VX_NB_SIDES][VX_MAX_PLANES];
} SsimuInputArgs;

#endif /* VMAFX_KERNELS_SSIMULACRA2_H */
