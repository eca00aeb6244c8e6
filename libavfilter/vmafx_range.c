/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "vmafx_range.h"

#define LEVEL 256.0 /* one of 8 bits, in a fingerprint */

/* Of squared errors. A change of contrast that is not a range's seldom comes as close. */
#define MARGIN 5

/* Of a fingerprint, and of the squares of its patches that are averaged, so that blur drops out. */
#define SIDE   16
#define REGION 4

static double region_mean(const VmafxFingerprint *print, int index)
{
    const int top = index / (SIDE / REGION) * REGION, left = index % (SIDE / REGION) * REGION;
    double sum = 0;

    for (int y = top; y < top + REGION; y++)
        for (int x = left; x < left + REGION; x++)
            sum += print->means[y * SIDE + x];
    return sum / (REGION * REGION);
}

static double to_limited(double full)
{
    return 16 * LEVEL + full * 219 / 255;
}

bool ff_vmafx_range_add(VmafxRangeCheck *check, const VmafxFingerprint *distorted,
                        const VmafxFingerprint *reference)
{
    if (check->nb_pairs == VMAFX_RANGE_PAIRS)
        return false;
    for (int i = 0; i < VMAFX_FINGERPRINT_SIZE / (REGION * REGION); i++) {
        const double dis = region_mean(distorted, i), ref = region_mean(reference, i);
        const double errors[] = {
            [VMAFX_RANGE_SAME] = dis - ref,
            [VMAFX_RANGE_FULL_DISTORTED] = to_limited(dis) - ref,
            [VMAFX_RANGE_FULL_REFERENCE] = dis - to_limited(ref),
        };

        /* The constant keeps mid-grey, which is the same in both ranges, from deciding. */
        for (int k = 0; k < VMAFX_RANGE_UNCLEAR; k++)
            check->errors[k] += errors[k] * errors[k] + LEVEL * LEVEL / 4;
    }
    return ++check->nb_pairs == VMAFX_RANGE_PAIRS;
}

VmafxRangeFit ff_vmafx_range_fit(const VmafxRangeCheck *check)
{
    const double *errors = check->errors;

    for (int i = 0; i < VMAFX_RANGE_UNCLEAR; i++)
        if (MARGIN * errors[i] < errors[(i + 1) % VMAFX_RANGE_UNCLEAR] &&
            MARGIN * errors[i] < errors[(i + 2) % VMAFX_RANGE_UNCLEAR])
            return (VmafxRangeFit)i;
    return VMAFX_RANGE_UNCLEAR;
}
