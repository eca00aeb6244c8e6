/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/score/form.h"

#include "host/score/picture.h"

/* Returns 0 for a matrix that cannot be converted. */
static int settle_matrix(int matrix)
{
    if (!vx_matrix(matrix))
        return 0;
    return vx_matrix(matrix)->red == vx_matrix(VX_MATRIX_BT601)->red ? VX_MATRIX_BT601 : matrix;
}

VxForm vx_form_settle(const VxForm *form, const VmafxFormat *reference)
{
    VxForm settled = form ? *form : (VxForm){ 0 };
    VxColourSpace *from = &settled.from, *to = &settled.to;

    if (!settled.width && !settled.height) {
        settled.width = reference->width;
        settled.height = reference->height;
    }
    from->matrix = settle_matrix(from->matrix);
    to->matrix = settle_matrix(to->matrix);
    if (!from->matrix || !to->matrix || from->matrix == to->matrix || reference->nb_components == 1)
        from->matrix = to->matrix = VX_MATRIX_BT709;
    /* Clipping reads subsampled luma through a view, whose step must fit a byte. */
    settled.is_clipped &=
        from->matrix != to->matrix && reference->components->step <= UINT8_MAX / 4;
    if (!from->range || !to->range) {
        const bool is_full = from->range == VMAFX_RANGE_FULL || to->range == VMAFX_RANGE_FULL;

        from->range = to->range = is_full ? VMAFX_RANGE_FULL : VMAFX_RANGE_LIMITED;
    }
    if (from->matrix == to->matrix && from->range == to->range)
        *from = *to = (VxColourSpace){ 0 };
    return settled;
}

static bool is_same_space(VxColourSpace a, VxColourSpace b)
{
    return a.matrix == b.matrix && a.range == b.range;
}

bool vx_forms_are_equal(const VxForm *a, const VxForm *b)
{
    return a->width == b->width && a->height == b->height && is_same_space(a->from, b->from) &&
           is_same_space(a->to, b->to) && a->is_clipped == b->is_clipped &&
           a->chroma_rounds_down == b->chroma_rounds_down;
}

static ConvertSpace describe_space(const VxColourSpace *space, int depth)
{
    return (ConvertSpace){
        .red = vx_matrix(space->matrix)->red,
        .blue = vx_matrix(space->matrix)->blue,
        .is_full = space->range == VMAFX_RANGE_FULL,
        .depth = depth,
    };
}

/* The new white is the encode's, which in a full range depends on the encode's depth. */
ConvertSpec vx_form_conversion(const VxForm *form, const VmafxFormat *distorted,
                               const VmafxFormat *reference, int plane)
{
    const VxPlane shape = vx_plane_shape(reference, plane, true);

    return (ConvertSpec){
        .from = describe_space(&form->from, reference->depth),
        .to = describe_space(&form->to, distorted->depth),
        .is_clipped = form->is_clipped,
        .plane = plane,
        .width = shape.width,
        .height = shape.height,
        .log2_chroma_w = reference->log2_chroma_w,
        .log2_chroma_h = reference->log2_chroma_h,
    };
}

VmafxFormat vx_form_format(const VxForm *form, const VmafxFormat *distorted,
                           const VmafxFormat *reference)
{
    VmafxFormat common = {
        .width = form->width,
        .height = form->height,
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
