/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A luma plane in host memory at several resolutions, and smooth patches of it. */

#ifndef VMAFX_HOST_ALIGN_IMAGE_H
#define VMAFX_HOST_ALIGN_IMAGE_H

#include "kernels/plane.h"

#define VX_MAX_IMAGE_LEVELS 12

/* No thumbnail takes more memory than this. */
#define VX_MAX_THUMBNAIL_BYTES (66 << 10)

typedef struct VxImageLevel {
    VxPlane plane;
    int factor; /* each sample is the mean of a square with this many pixels a side */
} VxImageLevel;

/* A zeroed image may be freed. An image may be moved by assignment. */
typedef struct VxImage {
    int width, height; /* of the picture, in pixels, also for a thumbnail */
    int nb_levels;
    VxImageLevel levels[VX_MAX_IMAGE_LEVELS]; /* the finest first */
    uint16_t *memory;
} VxImage;

/*
 * Makes an image at full resolution. It borrows the plane's samples, which must outlive it, and
 * allocates a sixth of a byte for each pixel. Returns 0 or -ENOMEM.
 */
int vx_image_wrap(VxImage *image, const VxPlane *luma);

/* Makes a small image that borrows nothing. Returns 0 or -ENOMEM. */
int vx_image_thumbnail(VxImage *image, const VxPlane *luma);

void vx_image_free(VxImage *image);

#endif /* VMAFX_HOST_ALIGN_IMAGE_H */
