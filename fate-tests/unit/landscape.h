/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Views of an endless drawn landscape, which can be had at any place and scale. */

#ifndef VMAFX_UNIT_LANDSCAPE_H
#define VMAFX_UNIT_LANDSCAPE_H

#include "host/align/alignment.h"
#include "kernels/plane.h"

/* A source, whose top left corner is at (x, y) of the landscape. */
typedef struct View {
    int width, height;
    int seed; /* landscapes with different seeds are unrelated */
    double x, y;
    double zoom; /* a pixel covers 1 - zoom of the landscape's units */
    int period;  /* if it is not 0, the landscape repeats after so many units; a multiple of 32 */
    int bars;    /* so many rows at the top and the bottom are black */
} View;

/* How a picture is made from a view. Whatever is zero is left as it is. */
typedef struct Treatment {
    int orientation;
    VxRect crop; /* of the oriented view */
    int width, height;
    VxRect place; /* where the crop goes; the rest is black */
    double fade;  /* the share of the contrast that is lost */
    int noise;    /* in 8-bit levels either way */
    int blur;     /* so many of the finest octaves are left out */
    bool is_deep; /* 10 bits instead of 8 */
} Treatment;

/* Free the result with landscape_free(). */
VxPlane landscape_draw(View view, Treatment treatment);

void landscape_free(VxPlane *plane);

#endif /* VMAFX_UNIT_LANDSCAPE_H */
