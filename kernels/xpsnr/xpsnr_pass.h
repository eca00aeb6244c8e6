/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What XPSNR's host files share. */

#ifndef VMAFX_KERNELS_XPSNR_PASS_H
#define VMAFX_KERNELS_XPSNR_PASS_H

#include "kernels/feature.h"
#include "kernels/xpsnr/xpsnr.h"

/* The order of the temporal difference is pass->lag, and pass->tables has room for the weights. */
typedef struct XpsnrPass {
    XpsnrGrid grids[VX_MAX_PLANES];
    int nb_blocks;
    int cell; /* its side, or 0 if the picture is too small for weights and is one block */
} XpsnrPass;

size_t vx_xpsnr_cpu_scratch(const VxPass *pass);
void vx_xpsnr_run_cpu(const VxPass *pass, const VxTask *task);

/* Finds the weight of each block from a frame's sums. The picture must have cells. */
void vx_xpsnr_weigh(double *weights, const XpsnrPass *xpsnr, const uint64_t *sums, int depth);

#endif /* VMAFX_KERNELS_XPSNR_PASS_H */
