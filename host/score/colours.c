/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/score/colours.h"

#include <string.h>

#include "host/results/tags.h"

/* Returns the layout in which the features see YUV or grey. */
static VmafxFormat choose_yuv(VxPlan *plan, int input)
{
    const VmafxFormat *own = &plan->formats[input];
    const VmafxFormat common =
        vx_form_format(&plan->form, &plan->formats[VX_DISTORTED], &plan->formats[VX_REFERENCE]);

    plan->colour_views[input] = input;
    if (own->width != common.width || own->height != common.height)
        return common;
    if (own->nb_components > 1 && vx_plane_needs_scaling(own, &common, 1))
        plan->colour_views[input] = vx_own_picture(input);
    return *own;
}

static VxColour describe_yuv(VxPlan *plan, int input)
{
    const VxColourSpace space = plan->form.colours[input].space;
    const bool is_converted = input == VX_REFERENCE && vx_form_converts(&plan->form);
    const VmafxFormat seen = choose_yuv(plan, input);
    const VxPlane chroma = vx_plane_shape(&seen, 1, !plan->form.chroma_rounds_down);
    VxColour colour = {
        .components = VX_GREY,
        .is_full = space.range != VMAFX_RANGE_LIMITED,
        .depth = plan->formats[is_converted ? VX_DISTORTED : input].depth,
        .matrix_tag = vx_matrix_tag(space.matrix),
    };

    if (strcmp(colour.matrix_tag, VX_UNKNOWN_TAG) != 0)
        colour.matrix = space.matrix;
    if (plan->formats[input].nb_components == 1)
        return colour;
    colour.components = VX_YUV;
    colour.is_full = space.range == VMAFX_RANGE_FULL;
    colour.log2_chroma_w = seen.log2_chroma_w;
    colour.log2_chroma_h = seen.log2_chroma_h;
    colour.chroma_width = chroma.width;
    colour.chroma_height = chroma.height;
    return colour;
}

static VxColour describe_rgb(VxPlan *plan, int input)
{
    VmafxFormat *format = &plan->formats[vx_own_picture(input)];

    *format = plan->form.colours[input].rgb;
    format->width = plan->formats[input].width;
    format->height = plan->formats[input].height;
    plan->colour_views[input] = vx_own_picture(input);
    return (VxColour){
        .components = VX_RGB,
        .chroma_width = plan->form.width,
        .chroma_height = plan->form.height,
        .is_full = true,
        .depth = format->depth,
    };
}

int vx_plan_describe_colours(VxPlan *plan, VxError *error)
{
    int ret = 0;

    plan->video.frame_rate = plan->form.frame_rate;
    for (int input = 0; input < VX_NB_INPUTS && ret >= 0; input++) {
        const VxInputColour *given = &plan->form.colours[input];
        VxColour *colour = &plan->video.colours[input == VX_DISTORTED];

        *colour = given->rgb.nb_components ? describe_rgb(plan, input) : describe_yuv(plan, input);
        colour->transfer = given->transfer;
        colour->pix_fmt = plan->formats[input].name;
        if (vx_plan_has_rgb(plan, input))
            ret = vx_format_check(&plan->formats[vx_own_picture(input)], error);
    }
    return ret;
}
