/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/backend/backend.h"

#include <string.h>

/* A pass that the job borrows counts too, since a later job may run it and read this one. */
static bool needs_plane(const VxJob *job, const VxPlan *plan, int picture, int plane)
{
    const int input = picture % VX_NB_INPUTS;

    for (int i = 0; i < plan->nb_passes; i++) {
        const VxPass *pass = &plan->passes[i];
        const bool is_read_later = pass->lag && picture == VX_REFERENCE && !plane;

        if (pass->nb_sums && (vx_pass_covers(pass, job) || is_read_later) &&
            vx_plan_source(plan, pass, input) == picture && plane < pass->nb_planes &&
            (input == VX_REFERENCE || !pass->reference_only))
            return true;
    }
    return plan->form.is_shown && picture == input;
}

bool vx_job_needs(const VxJob *job, const VxPlan *plan, int picture)
{
    return needs_plane(job, plan, picture, 0);
}

static void keep_unscaled_views(VxJob *job, const VxPlan *plan)
{
    for (int input = 0; input < VX_NB_INPUTS; input++)
        if (!vx_plan_has_rgb(plan, input))
            memcpy(job->views[vx_own_picture(input)], job->views[input], sizeof(*job->views));
}

void vx_job_prepare(VxJob *job, const VxPlan *plan, const uint8_t *memory, bool is_complete)
{
    memcpy(job->unconverted, job->views[VX_REFERENCE], sizeof(job->unconverted));
    job->steps = 0;
    for (int i = 0; i < plan->nb_steps; i++) {
        const VxStep *step = &plan->steps[i];
        VxPlane *view = &job->views[step->picture][step->plane];

        if (i == plan->nb_conversions)
            keep_unscaled_views(job, plan);
        if (!needs_plane(job, plan, step->picture, step->plane) ||
            (is_complete && (step->picture != VX_REFERENCE || step->plane)))
            continue;
        job->steps |= 1u << i;
        job->unscaled[i] = *view;
        *view = step->view;
        view->data = memory + step->offset;
        job->prepared[i] = *view;
    }
}

const char *vmafx_backend_describe(const VmafxBackend *backend)
{
    return backend ? backend->description : "";
}

void vmafx_backend_close(VmafxBackend **backend)
{
    if (!backend || !*backend)
        return;
    (*backend)->ops->close(*backend);
    *backend = NULL;
}
