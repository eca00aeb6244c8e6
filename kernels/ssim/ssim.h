/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Structural similarity: local means, spreads and correlation under a Gaussian window, on a
 * picture that a box filter has reduced to about 256 samples on its short side.
 *
 * All backends do the same binary32 operations in the same order, and add positions in fixed point.
 */

#ifndef VMAFX_KERNELS_SSIM_H
#define VMAFX_KERNELS_SSIM_H

#include <math.h>

#include "kernels/batch.h"
#include "kernels/strip.h"

#define SSIM_TAPS   11
#define SSIM_C1     6.50249958f
#define SSIM_C2     58.5224953f
#define SSIM_C3     (SSIM_C2 / 2)
#define SSIM_ONE    0x1p30f /* 1.0 in the sums */
#define SSIM_MIRROR VX_MIRROR_REPEAT_BOTH

enum { SSIM_X, SSIM_Y, SSIM_XX, SSIM_YY, SSIM_XY, SSIM_MOMENTS };

/* The sums, which are signed. */
enum { SSIM_INDEX, SSIM_LUMINANCE, SSIM_CONTRAST, SSIM_STRUCTURE, SSIM_NB_SUMS };

/*
 * The window's taps, from the edge to the centre. They add up to 1.000002, and normalising them
 * would change the scores.
 */
VX_INLINE float ssim_tap(int k)
{
    const float taps[] = { 0.001028f, 0.007599f, 0.036001f, 0.109361f, 0.213006f, 0.266012f };

    return taps[k];
}

VX_INLINE float ssim_window(const float values[SSIM_TAPS])
{
    float sum = ssim_tap(0) * (values[0] + values[SSIM_TAPS - 1]);

    for (int k = 1; k < SSIM_TAPS / 2; k++)
        sum = fmaf(ssim_tap(k), values[k] + values[SSIM_TAPS - 1 - k], sum);
    return fmaf(ssim_tap(SSIM_TAPS / 2), values[SSIM_TAPS / 2], sum);
}

/* The horizontal pass, which comes first. */
VX_INLINE float ssim_moment(int moment, const float *ref, const float *dis)
{
    const float *p = moment == SSIM_Y || moment == SSIM_YY ? dis : ref;
    const float *q = moment == SSIM_XX ? ref : dis;
    float values[SSIM_TAPS];

    for (int k = 0; k < SSIM_TAPS; k++)
        values[k] = moment < SSIM_XX ? p[k] : p[k] * q[k];
    return ssim_window(values);
}

VX_INLINE void ssim_add_position(int64_t sums[SSIM_NB_SUMS], const float m[SSIM_MOMENTS])
{
    const float xx = m[SSIM_X] * m[SSIM_X], yy = m[SSIM_Y] * m[SSIM_Y], xy = m[SSIM_X] * m[SSIM_Y];
    const float var_x = fmaxf(m[SSIM_XX] - xx, 0), var_y = fmaxf(m[SSIM_YY] - yy, 0);
    const float spread = sqrtf(var_x * var_y), covariance = m[SSIM_XY] - xy;
    const float l = (2 * xy + SSIM_C1) / (xx + yy + SSIM_C1);
    const float c = (2 * spread + SSIM_C2) / (var_x + var_y + SSIM_C2);
    const float s =
        ((covariance < 0 && spread == 0 ? 0 : covariance) + SSIM_C3) / (spread + SSIM_C3);

    sums[SSIM_INDEX] += (int32_t)rintf(l * c * s * SSIM_ONE);
    sums[SSIM_LUMINANCE] += (int32_t)rintf(l * SSIM_ONE);
    sums[SSIM_CONTRAST] += (int32_t)rintf(c * SSIM_ONE);
    sums[SSIM_STRUCTURE] += (int32_t)rintf(s * SSIM_ONE);
}

/* Sample i of the reduced picture is the box from ssim_box_start(i) on, in 8-bit units. */
typedef struct SsimReduction {
    int factor;
    int width, height; /* of the result */
    float unit;        /* the factor that turns a box's sum into 8-bit units */
} SsimReduction;

VX_INLINE int ssim_box_start(const SsimReduction *reduction, int index)
{
    return reduction->factor * index - reduction->factor / 2;
}

/* An odd side gains a sample whatever the factor, as in libvmaf. */
VX_INLINE int ssim_reduced_length(int length, int factor)
{
    return factor == 1 ? length : length / factor + length % 2;
}

/* Counts the window's positions along an axis. It is placed only where it fits whole. */
VX_INLINE int ssim_positions(int length)
{
    return length - (SSIM_TAPS - 1);
}

/* MS-SSIM halves a level with this filter, down the columns first. From the edge to the centre. */
#define SSIM_HALVING_RADIUS 4
#define SSIM_HALVING_TAPS   (2 * SSIM_HALVING_RADIUS + 1)

VX_INLINE float ssim_halving_tap(int k)
{
    const float taps[] = { 0.026727f, -0.016828f, -0.078201f, 0.266846f, 0.602914f };

    return taps[k];
}

VX_INLINE float ssim_halving(const float values[SSIM_HALVING_TAPS])
{
    float sum = ssim_halving_tap(SSIM_HALVING_RADIUS) * values[SSIM_HALVING_RADIUS];

    for (int k = 0; k < SSIM_HALVING_RADIUS; k++)
        sum = fmaf(ssim_halving_tap(k), values[k] + values[SSIM_HALVING_TAPS - 1 - k], sum);
    return sum;
}

/* CPU kernels, on padded rows */

typedef struct SsimMoments {
    float *moment[SSIM_MOMENTS];
} SsimMoments;

/* Adds a row of samples to the columns of the boxes. */
typedef void SsimAccumulate(int32_t *columns, const uint16_t *samples, int width);

/* Makes a reduced row from the column sums, which it may change. The first box starts at 0. */
typedef void SsimAddBoxes(float *dst, int32_t *columns, const SsimReduction *reduction);

/* The horizontal pass, for `count` positions. */
typedef void SsimFilter(const SsimMoments *dst, const float *ref, const float *dis, int count);

/* The vertical pass and the comparison. */
typedef void SsimCompare(int64_t sums[SSIM_NB_SUMS], const SsimMoments *const rows[SSIM_TAPS],
                         int count);

/* Makes `count` samples from rows with borders. temp is a row of the sources' width. */
typedef void SsimHalve(float *dst, const float *const rows[SSIM_HALVING_TAPS], float *temp,
                       int count);

SsimHalve VX_VERSIONS(vx_ssim_halve);
SsimAccumulate VX_VERSIONS(vx_ssim_accumulate);
SsimAddBoxes VX_VERSIONS(vx_ssim_add_boxes);
SsimFilter VX_VERSIONS(vx_ssim_filter);
SsimCompare VX_VERSIONS(vx_ssim_compare);

/* CUDA kernels: one reduces, one compares tiles of positions, and one halves */

#define SSIM_TILE    32
#define SSIM_THREADS 256

#define SSIM_HALVE_ROWS (SSIM_THREADS / SSIM_TILE) /* of a block, by SSIM_TILE columns */

#define SSIM_REDUCE_THREADS 128
#define SSIM_REDUCE_SPAN    (8 * SSIM_REDUCE_THREADS) /* columns, from a multiple of 8 on */

VX_INLINE int ssim_block_boxes(const SsimReduction *reduction)
{
    return (SSIM_REDUCE_SPAN - 8) / reduction->factor;
}

typedef struct SsimKernelArgs {
    VxBatchPlanes ref, dis;
    VxBatchPlanes reduced_ref, reduced_dis; /* of floats */
    VxBatchSums sums;
    SsimReduction reduction;
} SsimKernelArgs;

#endif /* VMAFX_KERNELS_SSIM_H */
