/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/score/picture.h"

#include <stdlib.h>

#define COPY_ALIGNMENT 128

static int sample_size(const VmafxFormat *format)
{
    return format->depth + format->shift > 8 ? 2 : 1;
}

static bool is_readable(const VmafxFormat *format)
{
    if (format->depth < 8 || format->depth > 16 || format->shift < 0 ||
        format->shift > 16 - format->depth ||
        (format->nb_components != 1 && format->nb_components != VX_MAX_PLANES) ||
        (unsigned)format->log2_chroma_w > 2 || (unsigned)format->log2_chroma_h > 2)
        return false;
    for (int i = 0; i < format->nb_components; i++) {
        const VmafxComponent *component = &format->components[i];

        if ((unsigned)component->plane >= VX_MAX_MEMORY_PLANES ||
            (unsigned)component->offset > UINT8_MAX || component->step < sample_size(format) ||
            component->step > UINT8_MAX)
            return false;
    }
    return true;
}

int vx_format_check(const VmafxFormat *format, VxError *error)
{
    if (format->width < 1 || format->width > VX_MAX_SIDE || format->height < 1 ||
        format->height > VX_MAX_SIDE)
        return vx_fail(error, "cannot score %dx%d: width and height must be 1 to %d", format->width,
                       format->height, VX_MAX_SIDE);
    if (!is_readable(format))
        return vx_fail(error, "cannot read the pixel format '%.31s'", format->name);
    return 0;
}

static int subsampled(int length, int log2_factor, bool round_up)
{
    return round_up ? vx_ceil_div(length, 1 << log2_factor) : length >> log2_factor;
}

VxPlane vx_plane_shape(const VmafxFormat *format, int index, bool whole)
{
    return (VxPlane){
        .width = subsampled(format->width, index ? format->log2_chroma_w : 0, whole),
        .height = subsampled(format->height, index ? format->log2_chroma_h : 0, whole),
        .bytes = (uint8_t)sample_size(format),
        .step = (uint8_t)format->components[index].step,
        .shift = (uint8_t)(16 - format->depth - format->shift),
        .mask = (uint16_t)(0xffff << (16 - format->depth)),
    };
}

VxLayout vx_layout(const VmafxFormat *format, int nb_components, bool whole_chroma)
{
    VxLayout layout = { .format = format, .nb_components = nb_components };

    for (int i = 0; i < nb_components; i++) {
        const VmafxComponent *component = &format->components[i];
        const VxPlane shape = vx_plane_shape(format, i, whole_chroma);
        const int row_size = component->offset + (shape.width - 1) * shape.step + shape.bytes;
        const int plane = component->plane;

        layout.planes[plane].row_size = vx_max((int)layout.planes[plane].row_size, row_size);
        layout.planes[plane].rows = vx_max((int)layout.planes[plane].rows, shape.height);
    }
    for (int i = 0; i < VX_MAX_MEMORY_PLANES; i++) {
        layout.planes[i].offset = layout.size;
        layout.planes[i].pitch = vx_align(layout.planes[i].row_size, COPY_ALIGNMENT);
        layout.size += layout.planes[i].pitch * layout.planes[i].rows;
    }
    return layout;
}

int vx_picture_check(const VmafxPicture *picture, const VxLayout *layout, VxError *error)
{
    for (int i = 0; i < VX_MAX_MEMORY_PLANES; i++)
        if (layout->planes[i].rows &&
            (!picture->data[i] || (size_t)llabs(picture->pitch[i]) < layout->planes[i].row_size ||
             llabs(picture->pitch[i]) > INT32_MAX))
            return vx_fail(
                error, "plane %d of a picture is missing, or its pitch is wrong for %dx%d %.31s", i,
                layout->format->width, layout->format->height, layout->format->name);
    return 0;
}

void vx_picture_point_at(VmafxPicture *picture, const uint8_t *copy, const VxLayout *layout)
{
    for (int i = 0; i < VX_MAX_MEMORY_PLANES; i++) {
        picture->data[i] = copy + layout->planes[i].offset;
        picture->pitch[i] = (ptrdiff_t)layout->planes[i].pitch;
    }
}

void vx_picture_views(VxPlane *views, const VmafxPicture *picture, const VxLayout *layout)
{
    for (int i = 0; i < layout->nb_components; i++) {
        const VmafxComponent *component = &layout->format->components[i];

        views[i] = vx_plane_shape(layout->format, i, false);
        views[i].data = picture->data[component->plane] + component->offset;
        views[i].pitch = picture->pitch[component->plane];
    }
}

void vx_picture_release(VmafxPicture *picture)
{
    if (picture->release)
        picture->release(picture->opaque);
    picture->release = NULL;
}
