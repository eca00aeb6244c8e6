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
    VxPlane view;     /* of the result, as other passes see it */
    size_t offset;    /* among a job's scaled planes */
} VxScaling;

/* What both inputs are brought to: the reference's size, and the finer chroma and depth. */
VmafxFormat vx_common_format(const VmafxFormat *distorted, const VmafxFormat *reference);

/*
 * Returns whether the plane needs scaling. If so, it describes that, and adds the result's bytes to
 * *size.
 */
bool vx_scaling_init(VxScaling *scaling, const VmafxFormat *own, const VmafxFormat *common,
                     int plane, size_t *size);

#endif /* VMAFX_HOST_SCORE_SCALING_H */
