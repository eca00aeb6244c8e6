/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Peak signal-to-noise ratio. The sums are the squared errors of each plane, at 16 bits. */

#ifndef VMAFX_KERNELS_PSNR_H
#define VMAFX_KERNELS_PSNR_H

#include "kernels/batch.h"
#include "kernels/strip.h"

/* The squared error of two padded rows. */
typedef uint64_t PsnrError(const uint16_t *ref, const uint16_t *dis, int width);

PsnrError VX_VERSIONS(vx_psnr_error);

/* CUDA kernels: blockIdx.x is the plane */

#define PSNR_BLOCK_ROWS 16
#define PSNR_THREADS    256

typedef struct PsnrKernelArgs {
    VxBatchPlanes ref[VX_MAX_PLANES], dis[VX_MAX_PLANES];
    VxBatchSums sums;
} PsnrKernelArgs;

#endif /* VMAFX_KERNELS_PSNR_H */
