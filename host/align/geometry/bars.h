/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds the flat borders of one picture, and tells which of the encode's are padding. */

#ifndef VMAFX_HOST_ALIGN_GEOMETRY_BARS_H
#define VMAFX_HOST_ALIGN_GEOMETRY_BARS_H

#include "host/align/geometry/patch.h"

/* Both count pixels from the picture's edge. */
typedef struct VxBar {
    int flat; /* so far the lines are all of one level, which may also be a sky or a shadow */
    int edge; /* here they end in a sharp step; 0 if there is none */
} VxBar;

typedef struct VxBars {
    VxBar sides[2][2]; /* left and right, top and bottom */
} VxBars;

/* A picture that is flat almost everywhere has no bars. */
VxBars vx_bars_find(const VxImage *image, int orientation);

/* Keeps what `bars` has in common with the bars of another frame. */
void vx_bars_intersect(VxBars *bars, const VxBars *other);

/* Returns what lies between the bars of an axis that has `size` pixels. */
VxSpan vx_bars_content(const VxBar bars[2], int size);

/*
 * Returns how many lines at one end of an axis of the encode are flat where the reference is not.
 * It looks at `nb_lines` lines, of which the last 8 must be content. `box` is content too.
 */
int vx_padding_measure(VxScratch *scratch, const VxImagePair *pairs, int nb_pairs,
                       const VxMapping *mapping, const VxSpan box[2], int axis, int end,
                       int nb_lines);

#endif /* VMAFX_HOST_ALIGN_GEOMETRY_BARS_H */
