/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which planes of the two inputs must be resized so that they match, and where they go. */

#ifndef VMAFX_HOST_SCORE_SCALING_H
#define VMAFX_HOST_SCORE_SCALING_H

#include "host/score/picture.h"

#define VX_MAX_SCALINGS (2 * VX_MAX_PLANES)

typedef struct VxScaling {
    const VxPass *pass;
    int input, plane;
    VxPlane from, to; /* whole planes, with the chroma samples past an odd edge, and no data */
    VxPlane view;     /* the scaled plane, as other passes see it */
    size_t offset;    /* bytes from the start of a job's scaled planes */
} VxScaling;

/*
 * Returns the format at which both inputs are compared: the reference's size, with the finer chroma
 * and the higher depth of the two.
 */
VmafxFormat vx_common_format(const VmafxFormat *distorted, const VmafxFormat *reference);

/*
 * Returns whether the plane needs scaling. If so, it fills in `scaling`, and adds the scaled
 * plane's bytes to *size.
 */
bool vx_scaling_init(VxScaling *scaling, const VmafxFormat *own, const VmafxFormat *common,
                     int plane, size_t *size);

#endif /* VMAFX_HOST_SCORE_SCALING_H */
