/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Measures how an encode's luma lies on the reference's: crop, padding, shift, scale and
 * orientation. The gain and offset of luma do not matter. The functions keep no state, may run on
 * any thread, and return -ENOMEM if memory is short.
 *
 * A caller checks the first pairs with vx_geometry_check(). After VX_GEOMETRY_MISFIT, it runs
 * vx_geometry_search() on the reference frames that the encode's frame may have been made from,
 * and vx_geometry_refine() on the best of them.
 */

#ifndef VMAFX_HOST_ALIGN_GEOMETRY_H
#define VMAFX_HOST_ALIGN_GEOMETRY_H

#include "host/align/alignment.h"
#include "host/align/image.h"

#define VX_MAX_GEOMETRY_PAIRS 8

typedef enum VxVerdict {
    VX_GEOMETRY_UNKNOWN, /* the content cannot tell: flat, tiny, periodic, or too damaged */
    VX_GEOMETRY_FITS,    /* the whole picture lies on the whole picture, the same way up */
    VX_GEOMETRY_MISFIT,  /* it does not, or these are different frames; this is no finding */
    VX_GEOMETRY_FOUND,   /* a crop, padding or orientation explains the pair, to the pixel */
} VxVerdict;

/* Along one axis, position x in the encode shows position origin + scale * x of the reference. */
typedef struct VxAxisMap {
    double origin, scale;
} VxAxisMap;

/* Positions count pixels from the picture's edge, and the reference is oriented first. */
typedef struct VxMapping {
    int orientation;
    VxAxisMap axes[2]; /* horizontal, vertical */
} VxMapping;

typedef struct VxMatch {
    VxMapping mapping;
    double residual;   /* as in VxGeometry, but at the thumbnails' resolution */
    int candidate;     /* an index into the list that was searched */
    bool is_ambiguous; /* quite another mapping fits as well, as in a periodic picture */
} VxMatch;

typedef struct VxGeometry {
    VxVerdict verdict;

    /*
     * As in VxFit, and zero unless the verdict is VX_GEOMETRY_FOUND or `is_rough` is set. A
     * rectangle that is the whole picture is zero too. `reference` is a rectangle of the reference
     * after its orientation.
     */
    VxRect distorted, reference;
    int orientation;

    /*
     * The verdict is VX_GEOMETRY_UNKNOWN only because the rectangles may be off by a pixel or two.
     * The pictures surely do not fit as they are. More pairs may settle it.
     */
    bool is_rough;

    /*
     * The share of the encode's fine detail that the reference does not explain with these
     * rectangles, from 0 to 1. Of several reference frames, the right one has the least.
     */
    double residual;
} VxGeometry;

/* Both are made by vx_image_wrap(). */
typedef struct VxImagePair {
    const VxImage *distorted, *reference;
} VxImagePair;

/*
 * Tells in a few milliseconds whether two lumas in host memory fit as they are. Returns
 * VX_GEOMETRY_FITS, VX_GEOMETRY_MISFIT, VX_GEOMETRY_UNKNOWN or an error.
 */
int vx_geometry_check(const VxPlane *distorted, const VxPlane *reference);

/*
 * Looks for the encode's picture in each candidate, in any place, size and orientation. The
 * candidates are thumbnails or full images of one size, best in the order of time; `distorted` is
 * made by vx_image_wrap(). Writes at most one match for each candidate, the best first, and returns
 * how many it wrote. That is 0 if no candidate looks like the encode.
 */
int vx_geometry_search(const VxImage *distorted, const VxImage *const *candidates,
                       int nb_candidates, VxMatch *matches, int max_matches);

/*
 * Measures one geometry for 1 to VX_MAX_GEOMETRY_PAIRS pairs of the same sizes, at full resolution.
 * More pairs make it surer. `start` comes from vx_geometry_search(); if it is NULL, the first pair
 * is searched. Any of the four verdicts may result. Returns 0 or an error.
 *
 * A wrong frame of a pan or zoom can look like a crop. So prefer the frame with the least residual,
 * and trust a geometry once frames at different times have given the same.
 */
int vx_geometry_refine(const VxImagePair *pairs, int nb_pairs, const VxMatch *start,
                       VxGeometry *geometry);

#endif /* VMAFX_HOST_ALIGN_GEOMETRY_H */
