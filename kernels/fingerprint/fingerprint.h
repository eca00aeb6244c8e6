/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * A picture's fingerprint: the mean luma of a patch in the middle of each cell of a grid. It is
 * coarse enough to outlast compression and scaling, and fine enough to tell a frame from the next.
 */

#ifndef VMAFX_KERNELS_FINGERPRINT_H
#define VMAFX_KERNELS_FINGERPRINT_H

#include "kernels/batch.h"

#define FINGERPRINT_GRID    16 /* cells along each side */
#define FINGERPRINT_POINTS  8  /* sampled along each side of a patch */
#define FINGERPRINT_CELLS   (FINGERPRINT_GRID * FINGERPRINT_GRID)
#define FINGERPRINT_LINES   (FINGERPRINT_GRID * FINGERPRINT_POINTS)
#define FINGERPRINT_NB_SUMS (FINGERPRINT_CELLS / 4) /* each sum holds four 16-bit means */

/* Returns the position of a sampled row or column. A patch is half as wide and high as its cell. */
VX_INLINE int fingerprint_position(int line, int length)
{
    const int cell = line / FINGERPRINT_POINTS, point = line % FINGERPRINT_POINTS;

    return ((4 * cell + 1) * FINGERPRINT_POINTS + 2 * point + 1) * length / (4 * FINGERPRINT_LINES);
}

VX_INLINE uint16_t fingerprint_mean(unsigned sum)
{
    return (uint16_t)(sum / (FINGERPRINT_POINTS * FINGERPRINT_POINTS));
}

typedef struct FingerprintKernelArgs {
    VxBatchPlanes luma;
    VxBatchSums sums;
} FingerprintKernelArgs;

#ifndef __CUDACC__
#include "kernels/feature.h"

extern const VxFeature vx_fingerprint;

/* Sets up a pass of vx_fingerprint for one of the two inputs. */
void vx_fingerprint_init(VxPass *pass, bool of_reference);
#endif

#endif /* VMAFX_KERNELS_FINGERPRINT_H */
