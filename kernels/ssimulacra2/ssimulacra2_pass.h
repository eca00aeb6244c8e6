/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What SSIMULACRA2's host files share. */

#ifndef VMAFX_KERNELS_SSIMULACRA2_PASS_H
#define VMAFX_KERNELS_SSIMULACRA2_PASS_H

#include "kernels/feature.h"
#include "kernels/ssimulacra2/ssimulacra2.h"

typedef struct SsimuPass {
    LightSource sources[VX_NB_SIDES];
    SsimuScale scales[SSIMU_MAX_SCALES];
    int nb_scales;                                           /* up to the last that has a weight */
    const double *weights[SSIMU_MAX_SCALES][SSIMU_CHANNELS]; /* by norm */
} SsimuPass;

size_t vx_ssimu_cpu_scratch(const VxPass *pass);
void vx_ssimu_run_cpu(const VxPass *pass, const VxTask *task);

enum { SSIMU_KERNEL_INPUT, SSIMU_KERNEL_SCALE, SSIMU_KERNEL_COMPARE };

size_t vx_ssimu_cuda_scratch(const VxPass *pass);
int vx_ssimu_run_cuda(const VxPass *pass, const VxBatch *batch);

#endif /* VMAFX_KERNELS_SSIMULACRA2_PASS_H */
