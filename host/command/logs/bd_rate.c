/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The curves are piecewise cubic Hermite polynomials that keep the data's shape (PCHIP). A single
 * cubic, as first proposed, swings where VMAF levels off.
 */

#include "host/command/logs/bd_rate.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Of two points with the same rate, the better one comes first. */
static int compare_points(const void *left, const void *right)
{
    const VxCurvePoint *a = left, *b = right;

    if (a->log_rate != b->log_rate)
        return a->log_rate < b->log_rate ? -1 : 1;
    return (a->quality < b->quality) - (a->quality > b->quality);
}

void vx_curve_prune(VxCurve *curve)
{
    VxCurvePoint *points = curve->points;
    int count = 0;

    qsort(points, curve->nb_points, sizeof(*points), compare_points);
    for (int i = 0; i < curve->nb_points; i++)
        if (!count || points[i].quality > points[count - 1].quality)
            points[count++] = points[i];
    curve->nb_points = count;
}

static double width(const VxCurve *curve, int piece)
{
    return curve->points[piece + 1].quality - curve->points[piece].quality;
}

static double chord(const VxCurve *curve, int piece)
{
    return (curve->points[piece + 1].log_rate - curve->points[piece].log_rate) /
           width(curve, piece);
}

/* Returns the slope of the parabola through the three outermost points, or 0 if that is negative.
 */
static double end_slope(const VxCurve *curve, int outer, int inner)
{
    const double share = width(curve, outer) / (width(curve, outer) + width(curve, inner));

    return fmax(chord(curve, outer) + share * (chord(curve, outer) - chord(curve, inner)), 0);
}

static double slope(const VxCurve *curve, int point)
{
    const int last = curve->nb_points - 1;
    double before, after;

    if (last == 1)
        return chord(curve, 0);
    if (point == 0)
        return end_slope(curve, 0, 1);
    if (point == last)
        return end_slope(curve, last - 1, last - 2);

    /* A weighted harmonic mean of the chords on either side. */
    before = width(curve, point - 1) + 2 * width(curve, point);
    after = 2 * width(curve, point - 1) + width(curve, point);
    return (before + after) / (before / chord(curve, point - 1) + after / chord(curve, point));
}

/* The area under a piece, from its start to a quality, which is clamped to the piece. */
static double area_up_to(const VxCurve *curve, int piece, double quality)
{
    const VxCurvePoint *start = &curve->points[piece];
    const double h = width(curve, piece), x = fmin(fmax(quality - start->quality, 0), h);
    const double left = slope(curve, piece), right = slope(curve, piece + 1);
    const double square = (3 * chord(curve, piece) - 2 * left - right) / h;
    const double cube = (left + right - 2 * chord(curve, piece)) / (h * h);

    return x * (start->log_rate + x * (left / 2 + x * (square / 3 + x * cube / 4)));
}

static double mean_log_rate(const VxCurve *curve, double low, double high)
{
    double area = 0;

    for (int piece = 0; piece < curve->nb_points - 1; piece++)
        area += area_up_to(curve, piece, high) - area_up_to(curve, piece, low);
    return area / (high - low);
}

int vx_bd_rate(VxBdRate *result, const VxCurve *anchor, const VxCurve *tested, VxError *error)
{
    double low, high;

    if (anchor->nb_points < 2 || tested->nb_points < 2)
        return vx_fail(
            error, "each ladder needs at least two rungs that have a bitrate and rise in quality");
    low = fmax(anchor->points[0].quality, tested->points[0].quality);
    high = fmin(anchor->points[anchor->nb_points - 1].quality,
                tested->points[tested->nb_points - 1].quality);
    if (low >= high)
        return vx_fail(error, "the ladders have no range of quality in common");
    *result = (VxBdRate){
        .percent = 100 * expm1(mean_log_rate(tested, low, high) - mean_log_rate(anchor, low, high)),
        .low = low,
        .high = high,
    };
    return 0;
}

const char *vx_percent_text(VxPercentText *buffer, double percent)
{
    const bool is_zero = fabs(percent) < 0.005;

    snprintf(buffer->text, sizeof(buffer->text), is_zero ? "%.2f%%" : "%+.2f%%",
             is_zero ? 0 : percent);
    return buffer->text;
}
