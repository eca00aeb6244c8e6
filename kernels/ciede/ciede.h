/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* CIEDE2000: the mean colour difference of all pixels, on a logarithmic scale. */

#ifndef VMAFX_KERNELS_CIEDE_H
#define VMAFX_KERNELS_CIEDE_H

#include "kernels/batch.h"
#include "kernels/strip.h"

#define CIEDE_ONE 0x1p22f /* 1.0 in the sum; a difference stays below 512 */

/* CPU kernel */

/* One row of both pictures. A chroma sample serves 1 << log2_chroma_w pixels. */
typedef struct CiedeRow {
    uint16_t *samples[2][VX_MAX_PLANES];
    int width, log2_chroma_w;
} CiedeRow;

typedef uint64_t CiedeSum(const CiedeRow *row);

CiedeSum VX_VERSIONS(vx_ciede_sum);

/* CUDA kernel: a thread goes down a few rows of one column */

#define CIEDE_THREADS    128
#define CIEDE_BLOCK_ROWS 8

typedef struct CiedeKernelArgs {
    VxBatchPlanes ref[VX_MAX_PLANES], dis[VX_MAX_PLANES];
    VxBatchSums sums;
    int log2_chroma_w, log2_chroma_h;
    int last_chroma_x, last_chroma_y;
} CiedeKernelArgs;

#endif /* VMAFX_KERNELS_CIEDE_H */
