/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/range_check.h"

#define LEVEL 256.0 /* one 8-bit step in a fingerprint's 16 bits */

/* The best fit must win by this factor, which other changes of contrast seldom reach. */
#define MARGIN 5

/* A fingerprint's patches are averaged in regions of 4 x 4, so that blur has no effect. */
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

bool vx_range_check_add(VxRangeCheck *check, const VmafxFingerprint *distorted,
                        const VmafxFingerprint *reference)
{
    if (check->nb_pairs == VX_RANGE_PAIRS)
        return false;
    for (int i = 0; i < VMAFX_FINGERPRINT_SIZE / (REGION * REGION); i++) {
        const double dis = region_mean(distorted, i), ref = region_mean(reference, i);
        const double errors[] = {
            [VX_FIT_SAME] = dis - ref,
            [VX_FIT_FULL_DISTORTED] = to_limited(dis) - ref,
            [VX_FIT_FULL_REFERENCE] = dis - to_limited(ref),
        };

        /* The constant keeps mid-grey, which is the same in both ranges, from deciding. */
        for (int k = 0; k < VX_FIT_UNCLEAR; k++)
            check->errors[k] += errors[k] * errors[k] + LEVEL * LEVEL / 4;
    }
    return ++check->nb_pairs == VX_RANGE_PAIRS;
}

VxRangeFit vx_range_check_fit(const VxRangeCheck *check)
{
    const double *errors = check->errors;

    for (int i = 0; i < VX_FIT_UNCLEAR; i++)
        if (MARGIN * errors[i] < errors[(i + 1) % VX_FIT_UNCLEAR] &&
            MARGIN * errors[i] < errors[(i + 2) % VX_FIT_UNCLEAR])
            return (VxRangeFit)i;
    return VX_FIT_UNCLEAR;
}
