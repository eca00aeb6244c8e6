/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The scaler's filters, as tables of integer taps. */

#include <math.h>
#include <string.h>

#include "kernels/scale/scale.h"

#define WIDEST_VECTOR 32 /* words */

/* The parameter of Keys's cubic, as in FFmpeg's scale filter, so that users' baselines hold. */
#define SHARPNESS 0.6

static const int radii[] = { [SCALE_BICUBIC] = 2, [SCALE_LANCZOS] = 3, [SCALE_BILINEAR] = 1 };

static double sinc(double x)
{
    return x ? sin(VX_PI * x) / (VX_PI * x) : 1;
}

static double weight_at(ScaleMethod method, double x)
{
    if (x >= radii[method])
        return 0;
    if (method == SCALE_BILINEAR)
        return 1 - x;
    if (method == SCALE_LANCZOS)
        return sinc(x) * sinc(x / radii[method]);
    return x < 1 ? ((2 - SHARPNESS) * x - (3 - SHARPNESS)) * x * x + 1
                 : -SHARPNESS * (x - 1) * (x - 2) * (x - 2);
}

/*
 * Returns the distance between output samples, rounded to 16 fractional bits as in FFmpeg's scale
 * filter. The resulting drift of a fiftieth of a sample is enough to change VMAF.
 */
static double step_of(const ScaleAxis *axis)
{
    return round(65536.0 * axis->source_length / axis->length) / 65536;
}

/* To shrink a picture, the filter is widened. */
static double widening(const ScaleAxis *axis)
{
    return fmax((double)axis->source_length / axis->length, 1);
}

static int count_taps(const ScaleAxis *axis, ScaleMethod method)
{
    return (int)ceil(2 * radii[method] * widening(axis));
}

/* An axis that keeps its length must get a single tap, since more would change the rounding. */
static ScaleMethod method_for(const ScaleAxis *axis, ScaleMethod method)
{
    return axis->source_length == axis->length ? SCALE_BILINEAR : method;
}

size_t vx_scale_axis_init(ScaleAxis *axis, ScaleMethod method, int source_length, int length)
{
    *axis = (ScaleAxis){
        .stride = (int)vx_align(length, WIDEST_VECTOR),
        .length = length,
        .source_length = source_length,
    };
    axis->nb_pairs =
        vx_ceil_div(vx_min(count_taps(axis, method_for(axis, method)), source_length), 2);
    return sizeof(*axis->table) * axis->stride * (1 + axis->nb_pairs);
}

static void add_tap(int32_t *column, int stride, int index, int value)
{
    int32_t *pair = column + (size_t)(1 + index / 2) * stride;
    int16_t taps[2];

    memcpy(taps, pair, sizeof(taps));
    taps[index % 2] = (int16_t)(taps[index % 2] + value);
    memcpy(pair, taps, sizeof(taps));
}

static void fill_column(int32_t *column, const ScaleAxis *axis, ScaleMethod method, int bits,
                        int output)
{
    const double centre = (output + 0.5) * step_of(axis) - 0.5;
    const double width = widening(axis);
    const int begin = (int)floor(centre - radii[method] * width) + 1;
    const int end = begin + count_taps(axis, method);
    double total = 0, so_far = 0;
    int given = 0;

    *column = vx_max(vx_min(begin, axis->source_length - 2 * axis->nb_pairs), 0);
    for (int i = begin; i < end; i++)
        total += weight_at(method, fabs(i - centre) / width);

    /*
     * Rounding the running sum keeps the taps' total exact. Taps beyond the picture's edge go to
     * the edge sample.
     */
    for (int i = begin; i < end; i++) {
        int tap;

        so_far += weight_at(method, fabs(i - centre) / width);
        tap = (int)lround(so_far / total * (1 << bits)) - given;
        given += tap;
        add_tap(column, axis->stride, vx_clamp(i, 0, axis->source_length - 1) - *column, tap);
    }
}

void vx_scale_axis_fill(ScaleAxis *axis, ScaleMethod method, int bits, int32_t *table)
{
    memset(table, 0, sizeof(*table) * axis->stride * (1 + axis->nb_pairs));
    for (int i = 0; i < axis->stride; i++)
        fill_column(table + i, axis, method_for(axis, method), bits, vx_min(i, axis->length - 1));
    axis->table = table;
}
