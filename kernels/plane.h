/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A view of one component of a picture, and what lies beyond its borders. */

#ifndef VMAFX_KERNELS_PLANE_H
#define VMAFX_KERNELS_PLANE_H

#include "kernels/common.h"

#define VX_MAX_PLANES 3
#define VX_MAX_LAG    2 /* the most frames that a pass may read back */

/*
 * Kernels see every sample scaled to 16 bits, with its significant bits at the top and zeros
 * below. No metric's integer sums change under that scaling, except by a known power of two, so
 * one kernel serves all depths and two inputs may differ in depth. Stored bits outside the depth
 * are ignored.
 */
typedef struct VxPlane {
    const uint8_t *data; /* in host or device memory; any alignment */
    ptrdiff_t pitch;     /* bytes from row to row; may be negative; fits an int */
    int width, height;
    uint8_t bytes; /* of one stored sample */
    uint8_t step;  /* bytes from sample to sample */
    uint8_t shift; /* left shift that brings a stored sample to the top of 16 bits */
    uint16_t mask; /* its significant bits after that shift */
} VxPlane;

/* Whether a mirror repeats the edge sample: bit 0 for the low end, bit 1 for the high end. */
typedef enum VxMirror {
    VX_MIRROR_PLAIN = 0,       /* c b | a b c ... x y z | y x */
    VX_MIRROR_REPEAT_HIGH = 2, /* c b | a b c ... x y z | z y */
    VX_MIRROR_REPEAT_BOTH = 3, /* b a | a b c ... x y z | z y */
} VxMirror;

/* Indices too far out for one reflection give some valid index; no result depends on them. */
VX_INLINE int vx_mirror(int index, int length, VxMirror mirror)
{
    const int low = -index - (int)(mirror & 1), high = 2 * length - 2 - index + (int)(mirror >> 1);

    return vx_clamp(vx_min(vx_max(index, low), high), 0, length - 1);
}

VX_INLINE unsigned vx_plane_load(const VxPlane *plane, const uint8_t *sample)
{
    return plane->bytes == 1 ? sample[0] : sample[0] | sample[1] << 8;
}

VX_INLINE unsigned vx_plane_scaled(const VxPlane *plane, const uint8_t *sample)
{
    return vx_plane_load(plane, sample) << plane->shift & plane->mask;
}

VX_INLINE unsigned vx_plane_sample(const VxPlane *plane, int x, int y)
{
    return vx_plane_scaled(plane, plane->data + y * plane->pitch + (ptrdiff_t)x * plane->step);
}

#endif /* VMAFX_KERNELS_PLANE_H */
