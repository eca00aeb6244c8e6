/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * PSNR-HVS: the errors of the DCT coefficients of 8 x 8 blocks, less what the block's own contrast
 * masks, weighted by the eye's sensitivity. Neighbouring blocks share one line of samples.
 */

#ifndef VMAFX_KERNELS_PSNR_HVS_H
#define VMAFX_KERNELS_PSNR_HVS_H

#include "kernels/batch.h"
#include "kernels/strip.h"

#define HVS_SIDE      8
#define HVS_STEP      7
#define HVS_MAX_DEPTH 12 /* with more, the transform would overflow */

/* A block's error needs bits from 2^33 down to 2^-26, so each plane has two sums. */
enum { HVS_SUM_HIGH, HVS_SUM_LOW, HVS_NB_SUMS };
#define HVS_HIGH_UNIT 0x1p4f
#define HVS_LOW_UNIT  0x1p-26f

/* One plane's weights, by vertical and horizontal frequency. */
typedef struct HvsTables {
    float sensitivity[HVS_SIDE][HVS_SIDE];
    float masking[HVS_SIDE][HVS_SIDE]; /* how much a coefficient masks; 0 for the mean */
    float masked[HVS_SIDE][HVS_SIDE];  /* how much of it is masked; 0 for the mean */
} HvsTables;

VX_INLINE int hvs_count_blocks(int length)
{
    return (length - 1) / HVS_STEP;
}

/* CPU kernel */

typedef struct HvsRow {
    const uint16_t *samples[2][HVS_SIDE];
    int nb_blocks;
    int shift; /* the right shift from 16 bits to the pictures' depth */
    const HvsTables *tables;
} HvsRow;

/* Adds a row of blocks to the plane's sums. */
typedef void HvsMeasure(const HvsRow *row, uint64_t sums[HVS_NB_SUMS]);

HvsMeasure VX_VERSIONS(vx_psnr_hvs_measure);

/* CUDA kernel: a thread takes a block, and blockIdx.y is the plane */

#define HVS_THREADS 64

typedef struct HvsKernelArgs {
    VxBatchPlanes ref[VX_MAX_PLANES], dis[VX_MAX_PLANES];
    VxBatchSums sums;
    const HvsTables *tables;
    int shift;
} HvsKernelArgs;

#endif /* VMAFX_KERNELS_PSNR_HVS_H */
