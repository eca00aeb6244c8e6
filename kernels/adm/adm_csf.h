/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* ADM's contrast sensitivity functions: how much each band of each scale counts. */

#ifndef VMAFX_KERNELS_ADM_CSF_H
#define VMAFX_KERNELS_ADM_CSF_H

#include "kernels/adm/adm.h"
#include "kernels/feature.h"

typedef struct AdmViewing {
    int mode;        /* 0 Watson, 1 Barten, 2 and 3 tabulated blends */
    double distance; /* in display heights */
    int display_height;
    double scale, diagonal_scale; /* used by mode 1 only */
} AdmViewing;

typedef struct AdmWeights {
    float real[ADM_SCALES][ADM_BANDS];
    int32_t fixed[ADM_SCALES][ADM_BANDS]; /* scale 0: 21 fractional bits, 23 in D; later 32 */
} AdmWeights;

/* Refuses conditions that have no weights, or weights that would overflow the kernels. */
int vx_adm_weights(AdmWeights *weights, const AdmViewing *viewing, VxError *error);

#endif /* VMAFX_KERNELS_ADM_CSF_H */
