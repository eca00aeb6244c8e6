/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Picks, from many frames, a few that differ from each other as much as possible. */

#ifndef VMAFX_HOST_ALIGN_GEOMETRY_VARIETY_H
#define VMAFX_HOST_ALIGN_GEOMETRY_VARIETY_H

#include "host/align/geometry/patch.h"

#define VX_SIGNATURE_SIZE 16

typedef struct VxSignature {
    /* A tiny copy of the frame, with a mean of 0 and a length of 1, or less if it is flat. */
    float samples[VX_SIGNATURE_SIZE * VX_SIGNATURE_SIZE];
    double distance; /* squared, from the nearest frame that was picked */
} VxSignature;

void vx_signature_make(VxSignature *signature, VxScratch *scratch, const VxImage *image);

/*
 * Notes that frame `picked` was picked, and returns the one that is least like any picked so far.
 * Returns -1 if every frame is much like one of those.
 */
int vx_variety_next(VxSignature *signatures, int count, int picked);

#endif /* VMAFX_HOST_ALIGN_GEOMETRY_VARIETY_H */
