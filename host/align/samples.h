/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pictures in host memory, and what a few of their samples tell about them. */

#ifndef VMAFX_HOST_ALIGN_SAMPLES_H
#define VMAFX_HOST_ALIGN_SAMPLES_H

#include "host/align/alignment.h"
#include "kernels/plane.h"

typedef struct VxSamples {
    VxPlane planes[VX_MAX_PLANES];
    int nb_planes;
    int log2_chroma_w, log2_chroma_h;
} VxSamples;

/* A view of a region. An odd position rounds down in chroma. */
VxSamples vx_samples_crop(const VxSamples *samples, VxRect region);

/* Whether a plane has nearly one level, as a black frame has. */
bool vx_samples_are_flat(const VxPlane *plane);

/* Whether many stored samples have bits set above their depth. */
bool vx_samples_exceed_depth(const VxPlane *plane);

/*
 * Whether a plane has clearly more fine detail than scaling up a smaller one gives, so that it
 * cannot have been made from that. The two show the same region.
 */
bool vx_samples_have_more_detail(const VxPlane *larger, const VxPlane *smaller);

#endif /* VMAFX_HOST_ALIGN_SAMPLES_H */
