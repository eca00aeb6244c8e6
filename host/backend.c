/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/backend.h"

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

const char *vmafx_backend_describe(const VmafxBackend *backend)
{
    return backend->description;
}

void vmafx_backend_close(VmafxBackend **backend)
{
    if (*backend)
        (*backend)->ops->close(*backend);
    *backend = NULL;
}
