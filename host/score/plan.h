/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A plan lists the passes that the metrics need for one pair of formats, each pass only once. */

#ifndef VMAFX_HOST_SCORE_PLAN_H
#define VMAFX_HOST_SCORE_PLAN_H

#include "host/align/alignment.h"
#include "host/score/metrics.h"
#include "host/score/scaling.h"

#define VX_MAX_DEPTH 64

enum { VX_DISTORTED, VX_REFERENCE, VX_NB_INPUTS };

/* What is done to the pictures before they are scored. Zeroed, it leaves the reference alone. */
typedef struct VxForm {
    int width, height;      /* to which both are scaled */
    VxColourSpace from, to; /* the reference's matrix and range are converted where these differ */
} VxForm;

/* A plan contains pointers to itself, so it must not be moved or copied. */
typedef struct VxPlan {
    const VmafxMetrics *metrics;
    VmafxFormat formats[VX_NB_INPUTS];
    VxLayout layouts[VX_NB_INPUTS]; /* of the components that any pass reads */
    VxSetup setup;

    VxInstance *instances; /* one for each of the metrics' requests */
    VxPass *passes;
    int nb_passes;
    const VxPass *fingerprints[VX_NB_INPUTS]; /* the passes that take fingerprints, or NULL */

    /* The passes of these scalings have no sums, and run before all others. */
    VxScaling scalings[VX_MAX_SCALINGS];
    int nb_scalings;
    size_t scaled_size; /* bytes of a job's scaled planes */
    VmafxScale scale;

    int nb_sums;   /* sums of one frame, at least 1 */
    int lag;       /* the most frames that any pass reads back */
    int max_depth; /* the most pairs in flight */
} VxPlan;

/* Fills a zeroed plan. The caller frees it, also after a failure. */
int vx_plan_init(VxPlan *plan, const VmafxScorerOptions *options, unsigned cpu_flags,
                 VxError *error);

/* Returns the scaler's name, or "none" if no plane is scaled. */
const char *vx_plan_scaler(const VxPlan *plan);

void vx_plan_free(VxPlan *plan);

#endif /* VMAFX_HOST_SCORE_PLAN_H */
