/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/score/steps.h"

static bool is_same_size(VxPlane a, VxPlane b)
{
    return a.width == b.width && a.height == b.height;
}

bool vx_plane_needs_scaling(const VmafxFormat *own, const VmafxFormat *common, int plane)
{
    return !is_same_size(vx_plane_shape(own, plane, true), vx_plane_shape(common, plane, true)) ||
           !is_same_size(vx_plane_shape(own, plane, false), vx_plane_shape(common, plane, false));
}

void vx_step_place(VxStep *step, const VmafxFormat *format, size_t *size)
{
    const VxPlane whole = vx_plane_shape(format, step->plane, true);

    step->view = vx_plane_shape(format, step->plane, false);
    /* Kernels write whole vectors. */
    step->view.pitch = (ptrdiff_t)vx_align((size_t)whole.width * whole.bytes, VX_ALIGNMENT);
    step->offset = *size;
    *size += (size_t)step->view.pitch * whole.height;
}
