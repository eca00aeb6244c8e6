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
    size_t offset, pitch;  /* in a copy */
} VxLayoutPlane;

/* The memory that holds a format's first components, and where a copy of it goes. */
typedef struct VxLayout {
    const VmafxFormat *format;
    int nb_components;
    VxLayoutPlane planes[VX_MAX_MEMORY_PLANES];
    size_t size; /* of a copy */
} VxLayout;

int vx_format_check(const VmafxFormat *format, VxError *error);

/* A view without data. Unless it is whole, chroma sizes round down, as libvmaf's do. */
VxPlane vx_plane_shape(const VmafxFormat *format, int index, bool whole);

/* With whole_chroma, it covers the chroma samples past an odd edge. */
VxLayout vx_layout(const VmafxFormat *format, int nb_components, bool whole_chroma);

int vx_picture_check(const VmafxPicture *picture, const VxLayout *layout, VxError *error);

void vx_picture_point_at(VmafxPicture *picture, const uint8_t *copy, const VxLayout *layout);

void vx_picture_views(VxPlane *views, const VmafxPicture *picture, const VxLayout *layout);

/* Does nothing the second time. */
void vx_picture_release(VmafxPicture *picture);

#endif /* VMAFX_HOST_SCORE_PICTURE_H */
