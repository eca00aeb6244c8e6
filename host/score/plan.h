/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A plan lists the passes that the metrics need for one pair of formats, each pass only once. */

#ifndef VMAFX_HOST_SCORE_PLAN_H
#define VMAFX_HOST_SCORE_PLAN_H

#include "host/score/form.h"
#include "host/score/metrics.h"
#include "host/score/steps.h"

#define VX_MAX_DEPTH 64

enum { VX_DISTORTED, VX_REFERENCE, VX_NB_INPUTS };

/* A plan contains pointers to itself, so it must not be moved or copied. */
typedef struct VxPlan {
    const VmafxMetrics *metrics;
    VmafxFormat formats[VX_NB_INPUTS];
    VxLayout layouts[VX_NB_INPUTS]; /* of the components that any pass reads */
    VxForm form;                    /* settled */
    VxSetup setup;

    VxInstance *instances; /* one for each of the metrics' requests */
    VxPass *passes;
    int nb_passes;
    const VxPass *fingerprints[VX_NB_INPUTS]; /* the passes that take fingerprints, or NULL */

    /* The steps run before all other passes: first the conversions, and then the scalings. */
    VxStep steps[VX_MAX_STEPS];
    int nb_steps, nb_conversions;
    size_t prepared_size;  /* bytes of the planes that a job's steps write */
    bool prepares_earlier; /* a step writes the reference's luma, which later jobs read too */
    VmafxScale scale;

    int nb_sums;   /* sums of one frame, at least 1 */
    int lag;       /* the most frames that any pass reads back */
    int max_depth; /* the most pairs in flight */
} VxPlan;

/* Fills a zeroed plan. `form` may be NULL. The caller frees the plan, also after a failure. */
int vx_plan_init(VxPlan *plan, const VmafxScorerOptions *options, const VxForm *form,
                 unsigned cpu_flags, VxError *error);

/* Returns the scaler's name, or "none" if no plane is scaled. */
const char *vx_plan_scaler(const VxPlan *plan);

/* Whether the passes of both plans read the same samples of the reference's luma. */
bool vx_plans_share_reference(const VxPlan *a, const VxPlan *b);

void vx_plan_free(VxPlan *plan);

#endif /* VMAFX_HOST_SCORE_PLAN_H */
