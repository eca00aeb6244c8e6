/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The curves are piecewise cubic Hermite polynomials that keep the data's shape (PCHIP). A single
 * cubic, as first proposed, swings where VMAF levels off.
 */

#include "host/command/report/bd_rate.h"

#include <math.h>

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

bool vx_bd_rate(VxBdRate *result, const VxCurve *anchor, const VxCurve *tested)
{
    const double low = fmax(anchor->points[0].quality, tested->points[0].quality);
    const double high = fmin(anchor->points[anchor->nb_points - 1].quality,
                             tested->points[tested->nb_points - 1].quality);

    if (low >= high)
        return false;
    *result = (VxBdRate){
        .percent = 100 * expm1(mean_log_rate(tested, low, high) - mean_log_rate(anchor, low, high)),
        .low = low,
        .high = high,
    };
    return true;
}
