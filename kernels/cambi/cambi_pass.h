/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* CAMBI's pixel work: its tables, and its order on each backend. */

#ifndef VMAFX_KERNELS_CAMBI_PASS_H
#define VMAFX_KERNELS_CAMBI_PASS_H

#include "kernels/cambi/cambi.h"
#include "kernels/feature.h"

/* What makes a step between two levels visible. */
typedef struct CambiViewing {
    bool is_pq;             /* else BT.1886 */
    double least_contrast;  /* as a fraction of the luminance */
    double least_luminance; /* in cd/m^2 */
} CambiViewing;

/* pass->tables is a CambiTables. The pass's sums are the pooled strengths, by picture and scale. */
typedef struct CambiPass {
    CambiSetup setup;
    CambiViewing viewing;
    CambiGeometry pictures[2];
    int nb_pictures;
} CambiPass;

/* Makes the tables, and finds the keys of the setup. */
int vx_cambi_make_tables(VxPass *pass, VxError *error);

size_t vx_cambi_cpu_scratch(const VxPass *pass);
void vx_cambi_run_cpu(const VxPass *pass, const VxTask *task);

#define CAMBI_NB_CUDA_KERNELS 4
extern const char *const vx_cambi_cuda_kernels[CAMBI_NB_CUDA_KERNELS];

size_t vx_cambi_cuda_scratch(const VxPass *pass);
int vx_cambi_run_cuda(const VxPass *pass, const VxBatch *batch);

#endif /* VMAFX_KERNELS_CAMBI_PASS_H */
