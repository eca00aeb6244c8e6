/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/total.h"

#include <math.h>

#define ROOT_ONE 0x1p52

void vx_total_set_root(VxTotal *total, double root)
{
    total->high = (uint64_t)(root * ROOT_ONE / 0x1p64);
    total->low = (uint64_t)(root * ROOT_ONE - (double)total->high * 0x1p64);
}

void vx_total_add(VxTotal *total, const VxTotal *share)
{
    const VxTotal before = *total;

    *total = *share;
    total->low += before.low;
    total->high += before.high + (total->low < before.low);
    total->nb_frames += before.nb_frames;
}

VxTotal vx_total_empty(const VxTotal *total)
{
    return (VxTotal){ .kind = total->kind, .peak = total->peak, .samples = total->samples };
}

double vx_total_decibels(const VxTotal *total, double error)
{
    return error ? 10 * log10(total->samples * total->peak * total->peak / error) : INFINITY;
}

static double value_of_squares(const VxTotal *total, double error)
{
    const double peak_squared = total->peak * total->peak;
    const double samples = total->samples * (double)total->nb_frames;
    const double ceiling = ceil(10 * log10(2 * peak_squared * samples));

    return error ? fmin(10 * (log10(peak_squared) + log10(samples) - log10(error)), ceiling)
                 : ceiling;
}

double vx_total_value(const VxTotal *total)
{
    const double sum = (double)total->high * 0x1p64 + (double)total->low;
    const double mean_root = sum / ROOT_ONE / (double)total->nb_frames;

    if (total->kind == VX_TOTAL_OF_SQUARES)
        return value_of_squares(total, sum);
    return mean_root < 1 ? INFINITY : vx_total_decibels(total, mean_root * mean_root);
}
