/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * A step is a pass without sums that prepares one plane of one picture for the other passes. It
 * converts the plane's range and matrix, or it scales the plane.
 */

#ifndef VMAFX_HOST_SCORE_STEPS_H
#define VMAFX_HOST_SCORE_STEPS_H

#include "host/score/picture.h"

/* Each of the reference's planes may be converted, and each plane of four pictures scaled. */
#define VX_MAX_STEPS (5 * VX_MAX_PLANES)

typedef struct VxStep {
    const VxPass *pass;
    int picture, plane;
    VxPlane view;  /* the new plane as other passes see it, without data */
    size_t offset; /* bytes from the start of a job's prepared planes */
} VxStep;

/* Whether a plane differs in size between the two formats. */
bool vx_plane_needs_scaling(const VmafxFormat *own, const VmafxFormat *common, int plane);

/* Lays out the step's plane in this format, and adds its bytes to *size. */
void vx_step_place(VxStep *step, const VmafxFormat *format, size_t *size);

#endif /* VMAFX_HOST_SCORE_STEPS_H */
