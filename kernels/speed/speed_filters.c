/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Each rounding to binary32 in this file affects the shrunk planes, and so the scores. */

#include "kernels/speed/speed_filters.h"

#include <math.h>

bool vx_speed_has_kernel_scale(double kernel_scale)
{
    static const double scales[] = { 4 / 9.0,   0.5,       2 / 3.0,  32 / 45.0, 20 / 27.0,
                                     1,         16 / 15.0, 10 / 9.0, 7 / 6.0,   1.25,
                                     4 / 3.0,   17 / 12.0, 1.4746,   1.5,       1.54,
                                     1.6,       5 / 3.0,   2,        2.4,       3,
                                     360 / 97.0 };

    for (int i = 0; i < VX_COUNT(scales); i++)
        if (fabs(kernel_scale - scales[i]) <= 0.001)
            return true;
    return false;
}

/* The filter's standard deviation is `spread` times its number of taps. */
static void make_gaussian(SpeedFilter *filter, float least_taps, double spread)
{
    const int count = vx_max((int)ceilf(least_taps) | 1, 3);
    const double sigma = (float)(spread * count);
    float sum = 0;

    filter->radius = count / 2;
    for (int k = 0; k < count; k++) {
        const double offset = k - filter->radius;

        sum += filter->taps[k] = (float)exp(-offset * offset / (2 * sigma * sigma)) /
                                 (float)(1 / (sigma * sqrt(2 * VX_PI)));
    }
    for (int k = 0; k < count; k++)
        filter->taps[k] /= sum;
}

void vx_speed_make_filters(SpeedSetup *setup, double kernel_scale)
{
    make_gaussian(&setup->low_pass, 9 * (float)kernel_scale, 0.4);
    make_gaussian(&setup->high_pass, 2 * (float)kernel_scale, 0.2);
}

int vx_speed_count_taps(SpeedMethod method)
{
    static const int counts[] = { 1, 2, 4, SPEED_MAX_PRESCALE_TAPS };

    return counts[method];
}

static float bicubic(float t)
{
    return t < 1 ? (1.25f * t - 2.25f) * t * t + 1 : (((t - 5) * t + 8) * t - 4) * -0.75f;
}

static float lanczos(double t)
{
    if (t == 0 || t >= 4)
        return t == 0;
    return (float)(4 * sin(VX_PI * t) * sin(VX_PI * t / 4) / (VX_PI * VX_PI * t * t));
}

static SpeedTap make_tap(SpeedMethod method, float ratio, int source_length, int index, int k)
{
    const float position = (float)((index + 0.5) * ratio - 0.5), whole = floorf(position);
    const int left = vx_mirror((int)whole, source_length, SPEED_MIRROR);
    const int offset = k - (method == SPEED_BICUBIC ? 1 : 4);
    const float distance = fabsf((float)offset - (position - whole));

    if (method == SPEED_NEAREST)
        return (SpeedTap){ vx_min((int)((float)index * ratio), source_length - 1), 1 };
    /* As in libvmaf, the fraction is taken after mirroring, so at the left edge it extrapolates. */
    if (method == SPEED_BILINEAR)
        return k ? (SpeedTap){ vx_mirror((int)ceilf(position), source_length, SPEED_MIRROR),
                               position - (float)left }
                 : (SpeedTap){ left, 1 - (position - (float)left) };
    return (SpeedTap){ vx_mirror((int)whole + offset, source_length, SPEED_MIRROR),
                       method == SPEED_BICUBIC ? bicubic(distance) : lanczos(distance) };
}

void vx_speed_make_taps(SpeedTap *taps, SpeedMethod method, int source_length, int length)
{
    const float ratio = (float)((double)source_length / length);

    for (int i = 0; i < length; i++)
        for (int k = 0; k < vx_speed_count_taps(method); k++)
            *taps++ = make_tap(method, ratio, source_length, i, k);
}
