/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Tells from the samples whether an encode was converted to another range, matrix or transfer.
 *
 * Pictures are reduced to the mean colours of a grid of cells, which blur and scaling leave alone.
 * A conversion is an affine map of those colours. Its error is counted only as far as it exceeds
 * that of the best of all affine maps, so the noise of compression drops out.
 */

#ifndef VMAFX_HOST_ALIGN_COLOUR_H
#define VMAFX_HOST_ALIGN_COLOUR_H

#include "host/align/alignment.h"
#include "kernels/plane.h"
#include "kernels/video.h"

#define VX_COLOUR_GRID  20
#define VX_COLOUR_CELLS (VX_COLOUR_GRID * VX_COLOUR_GRID)

/* In 8-bit levels, with chroma centred on 0. */
typedef struct VxColourCells {
    double means[VX_COLOUR_CELLS][3];
    double variances[VX_COLOUR_CELLS]; /* of the three components together */
} VxColourCells;

/* Weighted sums of the products of 1, the source's Y, U and V, and the result's. Starts zeroed. */
typedef struct VxColourSums {
    double products[7][7];
    double clipped[6][7][7]; /* the same with the source clipped to each space's RGB gamut */
} VxColourSums;

/* What the tags say. A matrix of 0 and VMAFX_RANGE_UNKNOWN say nothing. */
typedef struct VxColourTags {
    VxColourSpace source, result;
    bool is_source_certain; /* we have converted it from RGB ourselves */
    bool is_grey;           /* one of the two has no chroma */
} VxColourTags;

typedef struct VxColourVerdict {
    VxColourSpace from, to; /* with one of the three matrices above */
    bool is_clipped;        /* the conversion fits better if it goes by way of RGB */
    bool is_range_sure, is_matrix_sure;
    bool is_close; /* the colours agree after this conversion, but for small changes */
} VxColourVerdict;

/* FFmpeg's name for a matrix that RGB can be converted with, else NULL. */
const char *vx_matrix_name(int matrix);

const char *vx_range_name(VmafxRange range);

/* Whichever of the three matrices above is nearly or exactly this one, else 0. */
int vx_matrix_family(int matrix);

/* `nb_planes` is 1 or 3. */
void vx_colour_measure(VxColourCells *cells, const VxPlane *planes, int nb_planes);

/* Whether enough has changed between two pictures of one input to count as motion. */
bool vx_colour_has_moved(const VxColourCells *before, const VxColourCells *after);

/* The correlation of two pictures' luma, up to 1. It is 0 if one of them is flat. */
double vx_colour_likeness(const VxColourCells *a, const VxColourCells *b);

void vx_colour_add(VxColourSums *sums, const VxColourCells *source, const VxColourCells *result);

VxColourVerdict vx_colour_judge(const VxColourSums *sums, const VxColourTags *tags);

/* Whether one side is as pale and flat beside the other as PQ samples are beside SDR. */
bool vx_colour_source_looks_like_pq(const VxColourSums *sums);
bool vx_colour_result_looks_like_pq(const VxColourSums *sums);

#endif /* VMAFX_HOST_ALIGN_COLOUR_H */
