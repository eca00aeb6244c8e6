/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tries a tiny copy of the encode's content in every place, size and orientation of a picture. */

#ifndef VMAFX_HOST_ALIGN_GEOMETRY_SWEEP_H
#define VMAFX_HOST_ALIGN_GEOMETRY_SWEEP_H

#include "host/align/geometry/patch.h"

#define VX_TEMPLATE_SIZE 8
#define VX_MAX_GUESSES   12

typedef struct VxTemplate {
    VxSpan box[2]; /* the part of the encode that it shows */
    /* Their sum of products with a window is that of the two pictures' gradients. */
    float weights[VX_TEMPLATE_SIZE * VX_TEMPLATE_SIZE][VX_NB_ORIENTATIONS];
} VxTemplate;

typedef struct VxGuess {
    VxMapping mapping;
    float correlation;
} VxGuess;

/* The best first. No two are alike. */
typedef struct VxGuesses {
    int count;
    VxGuess items[VX_MAX_GUESSES];
} VxGuesses;

typedef enum VxReach {
    VX_REACH_NEAR, /* the encode shows at least 80% of each axis, bars aside */
    VX_REACH_FAR,  /* it shows at least a quarter, or a sixth if it is not scaled */
} VxReach;

void vx_template_make(VxTemplate *template, VxScratch *scratch, const VxImage *distorted,
                      const VxSpan box[2]);

VxGuesses vx_sweep(const VxTemplate *template, VxScratch *scratch, const VxImage *reference,
                   VxReach reach);

/* Whether two mappings put the box in the same place, give or take a share of its size. */
bool vx_mappings_agree(const VxMapping *a, const VxMapping *b, const VxSpan box[2], double share);

#endif /* VMAFX_HOST_ALIGN_GEOMETRY_SWEEP_H */
