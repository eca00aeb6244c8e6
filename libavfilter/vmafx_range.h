/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds out from their samples whether one input has full range and the other limited. */

#ifndef AVFILTER_VMAFX_RANGE_H
#define AVFILTER_VMAFX_RANGE_H

#include <vmafx_engine.h>

#define VMAFX_RANGE_PAIRS 48 /* the first ones, which it looks at */

typedef enum VmafxRangeFit {
    VMAFX_RANGE_SAME,
    VMAFX_RANGE_FULL_DISTORTED,
    VMAFX_RANGE_FULL_REFERENCE,
    VMAFX_RANGE_UNCLEAR,
} VmafxRangeFit;

typedef struct VmafxRangeCheck {
    int tags[2]; /* the caller's: each input's AVColorRange */
    int nb_pairs;
    double errors[VMAFX_RANGE_UNCLEAR];
} VmafxRangeCheck;

/* Returns true for the pair with which it has seen enough. */
bool ff_vmafx_range_add(VmafxRangeCheck *check, const VmafxFingerprint *distorted,
                        const VmafxFingerprint *reference);

/* The one that is far better than the others, if any is. */
VmafxRangeFit ff_vmafx_range_fit(const VmafxRangeCheck *check);

#endif /* AVFILTER_VMAFX_RANGE_H */
