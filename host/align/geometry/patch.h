/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Smooth patches of an image, at any place, size and orientation.
 *
 * The files of this folder use only operations that IEEE 754 defines to the last digit, and add in
 * a fixed order. So every machine measures the same.
 */

#ifndef VMAFX_HOST_ALIGN_GEOMETRY_PATCH_H
#define VMAFX_HOST_ALIGN_GEOMETRY_PATCH_H

#include "host/align/geometry.h"

/* A stretch of one axis, in pixels from the picture's edge. Two of them make a box. */
typedef struct VxSpan {
    double start, end;
} VxSpan;

/* Where a patch's samples lie along one axis. All lengths are in pixels of the picture. */
typedef struct VxGrid {
    double first, step; /* the step may be negative */
    int count;
    double blur;   /* a quarter of the width of the cubic B-spline that weighs the pixels */
    VxSpan limits; /* beyond these, the last pixel is repeated */
} VxGrid;

/*
 * Memory that grows as needed, and starts zeroed. If it cannot grow, patches are black from then
 * on, and vx_scratch_close() returns the error.
 */
typedef struct VxScratch {
    float *memory;
    size_t size;
    bool has_failed;
} VxScratch;

/* Frees the memory, and returns 0 or -ENOMEM. */
int vx_scratch_close(VxScratch *scratch);

/* Writes rows of grid[0].count samples, in 8-bit levels. The grid lies on the oriented image. */
void vx_patch_sample(VxScratch *scratch, const VxImage *image, int orientation,
                     const VxGrid grid[2], float *patch);

/* Returns the sum of products. The count is a multiple of 16. */
double vx_patch_dot(const float *a, const float *b, int count);

/* Returns the width (axis 0) or height (axis 1) of the oriented image. */
static inline int vx_image_size(const VxImage *image, int orientation, int axis)
{
    return axis == !!(orientation & VX_TRANSPOSE) ? image->width : image->height;
}

static inline double vx_span_length(VxSpan span)
{
    return span.end - span.start;
}

static inline double vx_to_reference(VxAxisMap map, double position)
{
    return map.origin + map.scale * position;
}

static inline double vx_to_distorted(VxAxisMap map, double position)
{
    return (position - map.origin) / map.scale;
}

/* Returns the map that lays one span on the other. */
static inline VxAxisMap vx_map_spans(VxSpan distorted, VxSpan reference)
{
    const double scale = vx_span_length(reference) / vx_span_length(distorted);

    return (VxAxisMap){ reference.start - scale * distorted.start, scale };
}

/* Returns the size of the encode's or the reference's pixel, whichever is larger, in the former. */
static inline double vx_coarse_pixel(VxAxisMap map)
{
    return map.scale < 1 ? 1 / map.scale : 1;
}

/* Returns the grid on the reference that shows what `grid` shows on the encode. */
VxGrid vx_grid_map(VxGrid grid, VxAxisMap map);

/* Returns `count` samples that cover the span evenly. */
VxGrid vx_grid_cover(VxSpan span, int count);

/* Returns the mapping of the whole picture on the whole picture, the same way up. */
VxMapping vx_plain_mapping(const VxImage *distorted, const VxImage *reference);

#endif /* VMAFX_HOST_ALIGN_GEOMETRY_PATCH_H */
