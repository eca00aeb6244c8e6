/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From the caller's formats and pictures to the views that kernels read. */

#ifndef VMAFX_HOST_SCORE_PICTURE_H
#define VMAFX_HOST_SCORE_PICTURE_H

#include "host/vmafx_engine.h"
#include "kernels/feature.h"

#define VX_MAX_SIDE          32768
#define VX_MAX_MEMORY_PLANES 4

typedef struct VxLayoutPlane {
    size_t row_size, rows; /* 0 if the plane is not read */
    size_t offset, pitch;  /* the plane's place in a copy of the picture */
} VxLayoutPlane;

/* The bytes that hold a format's first nb_components components, and their layout in a copy. */
typedef struct VxLayout {
    const VmafxFormat *format;
    int nb_components;
    VxLayoutPlane planes[VX_MAX_MEMORY_PLANES];
    size_t size; /* bytes in a copy */
} VxLayout;

int vx_format_check(const VmafxFormat *format, VxError *error);

/*
 * Returns a view without data. Odd chroma sizes round up with `whole`, and else down as in libvmaf.
 */
VxPlane vx_plane_shape(const VmafxFormat *format, int index, bool whole);

/* With whole_chroma, the layout includes the last chroma column and row of an odd size. */
VxLayout vx_layout(const VmafxFormat *format, int nb_components, bool whole_chroma);

int vx_picture_check(const VmafxPicture *picture, const VxLayout *layout, VxError *error);

void vx_picture_point_at(VmafxPicture *picture, const uint8_t *copy, const VxLayout *layout);

void vx_picture_views(VxPlane *views, const VmafxPicture *picture, const VxLayout *layout);

/* Calls the picture's release callback. A second call does nothing. */
void vx_picture_release(VmafxPicture *picture);

#endif /* VMAFX_HOST_SCORE_PICTURE_H */
