/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A plan lists the passes that the metrics need for one pair of formats, each pass only once. */

#ifndef VMAFX_HOST_SCORE_PLAN_H
#define VMAFX_HOST_SCORE_PLAN_H

#include "host/score/form.h"
#include "host/score/metrics.h"
#include "host/score/steps.h"

#define VX_MAX_DEPTH 64

/*
 * A job's pictures are its two inputs, and then each input's own picture, which only features with
 * `reads_colour` see. That is RGB, or else the input before its chroma is scaled.
 */
#define VX_NB_PICTURES (2 * VX_NB_INPUTS)

static inline int vx_own_picture(int input)
{
    return VX_NB_INPUTS + input;
}

/* A plan contains pointers to itself, so it must not be moved or copied. */
typedef struct VxPlan {
    const VmafxMetrics *metrics;
    VmafxFormat formats[VX_NB_PICTURES]; /* zeroed for an own picture that is not RGB */
    VxLayout layouts[VX_NB_PICTURES];    /* of the components that any pass reads */
    VxForm form;                         /* settled */
    VxSetup setup;
    VxVideo video;
    int colour_views[VX_NB_INPUTS]; /* the pictures that features with `reads_colour` see */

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

static inline bool vx_plan_has_rgb(const VxPlan *plan, int input)
{
    return plan->formats[vx_own_picture(input)].nb_components;
}

/* Returns the picture whose samples the pass needs for this input. */
static inline int vx_plan_source(const VxPlan *plan, const VxPass *pass, int input)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every pass of a plan has a feature */
    const bool is_rgb = pass->feature->reads_colour && vx_plan_has_rgb(plan, input);

    return is_rgb ? vx_own_picture(input) : input;
}

/* Returns the scaler's name, or "none" if no plane is scaled. */
const char *vx_plan_scaler(const VxPlan *plan);

/* Whether the passes of both plans read the same samples of the reference's luma. */
bool vx_plans_share_reference(const VxPlan *a, const VxPlan *b);

void vx_plan_free(VxPlan *plan);

#endif /* VMAFX_HOST_SCORE_PLAN_H */
