/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/backend/backend.h"

bool vx_job_needs(const VxJob *job, const VxPlan *plan, int input)
{
    for (int i = 0; i < plan->nb_passes; i++) {
        const VxPass *pass = &plan->passes[i];

        if (pass->nb_sums && vx_pass_covers(pass, job) &&
            (input == VX_REFERENCE || !pass->reference_only))
            return true;
    }
    return false;
}

/*
 * Only a job that reads the distorted picture needs scaling. Other passes read just the reference's
 * luma, which is never scaled.
 */
bool vx_job_is_scaled(const VxJob *job, const VxPlan *plan)
{
    return plan->nb_scalings && vx_job_needs(job, plan, VX_DISTORTED);
}

void vx_job_redirect(VxJob *job, const VxPlan *plan, const uint8_t *memory)
{
    for (int i = 0; i < plan->nb_scalings; i++) {
        const VxScaling *scaling = &plan->scalings[i];
        VxPlane *view = &job->views[scaling->input][scaling->plane];

        job->unscaled[i] = *view;
        *view = scaling->view;
        view->data = memory + scaling->offset;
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
