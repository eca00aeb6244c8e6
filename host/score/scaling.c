/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/score/scaling.h"

VmafxFormat vx_common_format(const VmafxFormat *distorted, const VmafxFormat *reference)
{
    VmafxFormat common = {
        .width = reference->width,
        .height = reference->height,
        .depth = vx_max(distorted->depth, reference->depth),
        .nb_components = VX_MAX_PLANES,
        .log2_chroma_w = vx_min(distorted->log2_chroma_w, reference->log2_chroma_w),
        .log2_chroma_h = vx_min(distorted->log2_chroma_h, reference->log2_chroma_h),
    };

    common.shift = common.depth > 8 ? 16 - common.depth : 0;
    for (int i = 0; i < VX_MAX_PLANES; i++)
        common.components[i] = (VmafxComponent){ .plane = i, .step = common.depth > 8 ? 2 : 1 };
    return common;
}

bool vx_scaling_init(VxScaling *scaling, const VmafxFormat *own, const VmafxFormat *common,
                     int plane, size_t *size)
{
    const VxPlane own_view = vx_plane_shape(own, plane, false);
    VxPlane *view = &scaling->view;

    *scaling = (VxScaling){
        .plane = plane,
        .from = vx_plane_shape(own, plane, true),
        .to = vx_plane_shape(common, plane, true),
        .view = vx_plane_shape(common, plane, false),
        .offset = *size,
    };
    if (scaling->from.width == scaling->to.width && scaling->from.height == scaling->to.height &&
        own_view.width == view->width && own_view.height == view->height)
        return false;

    /* Kernels write whole vectors. */
    view->pitch = (ptrdiff_t)vx_align((size_t)scaling->to.width * view->bytes, VX_ALIGNMENT);
    *size += (size_t)view->pitch * scaling->to.height;
    return true;
}
