/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds out from their samples whether one input has full range and the other limited. */

#ifndef VMAFX_HOST_PIPELINE_RANGE_CHECK_H
#define VMAFX_HOST_PIPELINE_RANGE_CHECK_H

#include "host/vmafx_engine.h"

#define VX_RANGE_PAIRS 48 /* the check looks at this many pairs from the start */

typedef enum VxRangeFit {
    VX_FIT_SAME,
    VX_FIT_FULL_DISTORTED,
    VX_FIT_FULL_REFERENCE,
    VX_FIT_UNCLEAR,
} VxRangeFit;

typedef struct VxRangeCheck {
    int nb_pairs;
    double errors[VX_FIT_UNCLEAR]; /* squared, for each fit */
} VxRangeCheck;

/* Returns true for the pair with which it has seen enough. */
bool vx_range_check_add(VxRangeCheck *check, const VmafxFingerprint *distorted,
                        const VmafxFingerprint *reference);

/* The fit that is far better than the other two, or VX_FIT_UNCLEAR. */
VxRangeFit vx_range_check_fit(const VxRangeCheck *check);

#endif /* VMAFX_HOST_PIPELINE_RANGE_CHECK_H */
