/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Chooses the whole-pixel crop and padding that best explain a measured map, one axis at a time. */

#ifndef VMAFX_HOST_ALIGN_GEOMETRY_SNAP_H
#define VMAFX_HOST_ALIGN_GEOMETRY_SNAP_H

#include "host/align/geometry/bars.h"
#include "host/align/geometry/fit.h"

typedef struct VxAxisEvidence {
    int axis;
    VxAxisMap map;
    VxAxisError error;
    double damage; /* the residual at a step of 2 */
    int distorted_size, reference_size;
    /* These are for the start and the end of the axis. */
    VxBar distorted_bars[2], reference_bars[2];
    int padding[2];
} VxAxisEvidence;

typedef struct VxSnap {
    VxVerdict verdict;           /* for this axis alone */
    VxSpan distorted, reference; /* whole pixels */
    bool is_close;               /* the spans are right within a pixel or two */
    double strength; /* the case against the whole lying on the whole; a finding needs 1 */
} VxSnap;

VxSnap vx_snap(const VxAxisEvidence *evidence);

#endif /* VMAFX_HOST_ALIGN_GEOMETRY_SNAP_H */
