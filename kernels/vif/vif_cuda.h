/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What VIF's CUDA kernels get from the host. Each measures one level and makes the next. */

#ifndef VMAFX_KERNELS_VIF_CUDA_H
#define VMAFX_KERNELS_VIF_CUDA_H

#include "kernels/vif/vif.h"

#define VIF_TILE_ROW_BYTES 192
#define VIF_TILE_HEIGHT    64
#define VIF_THREADS        128

/*
 * The table of logarithms, made small enough for shared memory. It rises at most once in eight
 * entries, so a word for each eight says where: see vif_log_from_steps().
 */
typedef struct VifLogSteps {
    uint16_t of_eight[VIF_LOG_ENTRIES / 8];
} VifLogSteps;

#define VIF_LOG_OFFSET (127 * VIF_LOG_ONE + 1)

/* The logarithm plus VIF_LOG_OFFSET, from the bits of a float that was rounded towards 0. */
VX_INLINE uint32_t vif_log_from_steps(const VifLogSteps *steps, uint32_t bits)
{
    return (steps->of_eight[bits >> 11 & 0xfff] * 256 + bits) >> 12;
}

/* A lane's part of the band matrices of vif_filter.cuh. */
typedef struct VifLaneBands {
    uint32_t low[4], high[4]; /* bytes of the level's taps */
    uint32_t reducer[4];      /* both bytes of the next level's taps */
    uint32_t halves[4];       /* the rounding term 128; a literal would be reloaded for each use */
} VifLaneBands;

typedef struct VifConstants {
    VifLogSteps log_steps;
    VifLaneBands bands[2][VIF_LEVELS][VX_WARP]; /* for samples of one and of two bytes */
} VifConstants;

typedef struct VifKernelArgs {
    VxBatchPlanes ref, dis;
    VxBatchPlanes next_ref, next_dis; /* unused at the last level */
    VxBatchSums sums;
    const VifConstants *constants;
    int level;
    VifLimits limits;
    uint32_t headroom[VIF_MAX_LIMITS]; /* a + headroom bounds the signal: 0 for a limit of 1 */
    float safe_gain;                   /* below every limit other than 1 */
} VifKernelArgs;

#ifndef __CUDACC__
#include "kernels/feature.h"

#define VIF_NB_CUDA_KERNELS 4
extern const char *const vx_vif_cuda_kernels[VIF_NB_CUDA_KERNELS];

void vx_vif_cuda_constants(VifConstants *constants, const uint16_t log_table[VIF_LOG_ENTRIES]);
size_t vx_vif_cuda_scratch(const VxSetup *setup);
int vx_vif_cuda_launch(const VxSetup *setup, const VifLimits *limits, const VxBatch *batch);
#endif

#endif /* VMAFX_KERNELS_VIF_CUDA_H */
