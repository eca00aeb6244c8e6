/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/backend/backend.h"

#include <string.h>

/* A pass that the job borrows counts too, since a later job may run it and read this one. */
static bool needs_plane(const VxJob *job, const VxPlan *plan, int input, int plane)
{
    for (int i = 0; i < plan->nb_passes; i++) {
        const VxPass *pass = &plan->passes[i];

        if (pass->nb_sums && vx_pass_covers(pass, job) && plane < pass->nb_planes &&
            (input == VX_REFERENCE || !pass->reference_only))
            return true;
    }
    return plan->form.is_shown;
}

bool vx_job_needs(const VxJob *job, const VxPlan *plan, int input)
{
    return needs_plane(job, plan, input, 0);
}

void vx_job_prepare(VxJob *job, const VxPlan *plan, const uint8_t *memory, bool is_complete)
{
    memcpy(job->unconverted, job->views[VX_REFERENCE], sizeof(job->unconverted));
    job->steps = 0;
    for (int i = 0; i < plan->nb_steps; i++) {
        const VxStep *step = &plan->steps[i];
        VxPlane *view = &job->views[step->input][step->plane];

        if (!needs_plane(job, plan, step->input, step->plane) ||
            (is_complete && (step->input != VX_REFERENCE || step->plane)))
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
