/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * An anchor is a pixel boundary of the encode that lies on one of the reference, and an explanation
 * is an anchor at each end of the axis. Its cost is the chi-square of its distance from the
 * measured map, plus a price for how unusual it is. The cheapest wins if no other comes near it.
 */

#include "host/align/geometry/snap.h"

#include <math.h>

/* Scalers and codecs leave errors of about this many coarse pixels, which no scatter reveals. */
#define SYSTEMATIC_ERROR 0.03

/* A starved encode lags behind a moving camera, by about this many coarse pixels times its damage.
 */
#define LAG             0.5
#define LAG_CORRELATION 0.6 /* between the two ends */

/* The prices of anchors. One that lies on an edge or a bar's edge in both pictures is free. */
#define PRICE_OF_CUT         9  /* one of its positions could be anywhere */
#define PRICE_OF_ODD         2  /* and that is an odd number */
#define PRICE_OF_SHARED_BARS 12 /* both pictures lose their bars */
#define PRICE_OF_PADDED_LINE 14 /* for each line that looks like padding but is kept */
#define PRICE_OF_INSET       24 /* the encode loses content, since no boundary fits at its edge */

#define MAX_INSET   12
#define MAX_ANCHORS (2 * MAX_INSET + 16)

#define MAX_CHI_SQUARE 25

/* The lead of an explanation over any with another map. At full damage, it is twice as much. */
#define MIN_LEAD 4

/*
 * A finding's lead over the whole picture is less if the sizes alone suggest the finding. If it
 * involves scaling, it is three times as much at full damage, since a lag can look like that.
 */
#define MIN_LEAD_OVER_WHOLE    30
#define MIN_LEAD_WITHOUT_SCALE 10

/* These are in coarse pixels. Some fast scalers misplace the picture by up to SCALER_ERROR. */
#define SCALER_ERROR        1.25
#define MAX_DEVIATION       1.5
#define MAX_INSET_DEVIATION 0.12

typedef enum AnchorKind { AT_EDGE, AT_PADDING, IN_BARS, IN_GARBAGE, INSET } AnchorKind;

/* Both positions count from the anchor's own end of the axis. */
typedef struct Anchor {
    int distorted, reference;
    AnchorKind kind;
    double price;
} Anchor;

/* The evidence as it is seen from one end. */
typedef struct End {
    VxAxisMap map;
    VxBar distorted_bar, reference_bar;
    int padding;
    int nb_anchors;
    Anchor anchors[MAX_ANCHORS];
} End;

typedef struct Explanation {
    VxSpan distorted, reference;
    AnchorKind kind; /* the later of its anchors' kinds */
    double chi_square, cost;
} Explanation;

static int nearest(double value)
{
    return (int)floor(value + 0.5);
}

/* Returns how many of the encode's lines may be taken off as padding. */
static int flat_lines(const End *end)
{
    return vx_max(end->padding, vx_max(end->distorted_bar.flat, end->distorted_bar.edge));
}

static double cut_price(int position)
{
    return PRICE_OF_CUT + (position & 1) * PRICE_OF_ODD;
}

static void add_anchor(End *end, int distorted, int reference, AnchorKind kind, double price)
{
    if (distorted < 0 || reference < 0)
        return;
    price += PRICE_OF_PADDED_LINE * vx_max(end->padding - distorted, 0);
    end->anchors[end->nb_anchors++] = (Anchor){ distorted, reference, kind, price };
}

/* The encode's content begins at its edge or its padding, and the reference is cropped there. */
static void add_crops(End *end)
{
    const int centre = nearest(vx_to_reference(end->map, end->padding));

    for (int at = centre - 2; at <= centre + 2; at++) {
        double price = cut_price(at);

        if (at == end->reference_bar.edge)
            price = 1;
        if (at > 0)
            add_anchor(end, end->padding, at, end->padding ? AT_PADDING : AT_EDGE, price);
    }
}

/* The reference is whole, and the encode may be padded. */
static void add_pads(End *end)
{
    const int centre = nearest(vx_to_distorted(end->map, 0));

    add_anchor(end, 0, 0, AT_EDGE, 0);
    for (int at = vx_max(centre - 2, 1); at <= centre + 2; at++) {
        const bool is_seen = at == end->padding || at == end->distorted_bar.edge;
        AnchorKind kind = end->padding ? AT_PADDING : IN_BARS;

        if (at > flat_lines(end) + (end->padding > 0))
            kind = IN_GARBAGE;
        add_anchor(end, at, 0, kind, is_seen ? 1 : cut_price(at));
    }
}

/* If the picture was scaled before it was cropped or after it was padded, its edge is in a pixel.
 */
static void add_insets(End *end)
{
    const double outside = vx_to_distorted(end->map, 0);
    const int first = vx_max(end->padding, (int)ceil(outside - 0.1));

    if (outside > flat_lines(end) + 1)
        return;
    for (int inset = 0; inset <= MAX_INSET; inset++)
        add_anchor(end, first + inset, nearest(vx_to_reference(end->map, first + inset)), INSET,
                   PRICE_OF_INSET + inset);
}

static void view_end(End *end, const VxAxisEvidence *evidence, int index)
{
    *end = (End){ evidence->map,
                  evidence->distorted_bars[index],
                  evidence->reference_bars[index],
                  evidence->padding[index],
                  0,
                  { { 0 } } };
    if (index)
        end->map.origin =
            evidence->reference_size - vx_to_reference(evidence->map, evidence->distorted_size);
    add_pads(end);
    add_crops(end);
    add_insets(end);
    if (end->distorted_bar.edge && end->reference_bar.edge)
        add_anchor(end, end->distorted_bar.edge, end->reference_bar.edge, IN_BARS,
                   PRICE_OF_SHARED_BARS);
}

/* Content that lies in the reference's bar has moved behind that bar, as in a pan. */
static bool spills_into_bar(const End *end)
{
    return end->distorted_bar.edge && end->reference_bar.edge &&
           end->distorted_bar.edge <
               vx_to_distorted(end->map, end->reference_bar.flat) - 0.9 * vx_coarse_pixel(end->map);
}

static double chi_square(const VxAxisEvidence *evidence, VxAxisMap map)
{
    const VxAxisError *error = &evidence->error;
    const double least = SYSTEMATIC_ERROR * vx_coarse_pixel(evidence->map);
    const double lag = LAG * evidence->damage * vx_coarse_pixel(evidence->map);
    const double both = error->both + LAG_CORRELATION * lag * lag;
    const double start_variance = error->start + least * least + lag * lag;
    const double end_variance = error->end + least * least + lag * lag;
    const double start =
        vx_to_distorted(evidence->map, vx_to_reference(map, error->span.start)) - error->span.start;
    const double end =
        vx_to_distorted(evidence->map, vx_to_reference(map, error->span.end)) - error->span.end;

    return (start * start * end_variance - 2 * start * end * both + end * end * start_variance) /
           (start_variance * end_variance - both * both);
}

static VxAxisMap map_of(const Explanation *explanation)
{
    return vx_map_spans(explanation->distorted, explanation->reference);
}

static bool is_unscaled(const Explanation *explanation)
{
    return vx_span_length(explanation->distorted) == vx_span_length(explanation->reference);
}

/* The cost is infinite if the anchors make no sense together. */
static Explanation explain(const VxAxisEvidence *evidence, const Anchor *start, const Anchor *end)
{
    Explanation result = {
        .distorted = { start->distorted, evidence->distorted_size - end->distorted },
        .reference = { start->reference, evidence->reference_size - end->reference },
        .kind = start->kind > end->kind ? start->kind : end->kind,
        .cost = INFINITY,
    };
    const bool is_centred =
        start->distorted == end->distorted && start->reference == end->reference;
    double price = start->price + end->price;

    if (vx_span_length(result.distorted) < 1 || vx_span_length(result.reference) < 1)
        return result;
    /* Padding that is not flat is believed only if it accounts for the difference in size. */
    if ((start->kind == IN_GARBAGE || end->kind == IN_GARBAGE) &&
        (!is_unscaled(&result) || start->reference || end->reference))
        return result;
    /* In these cases, one anchor follows from the other. */
    if (result.kind != INSET && (is_unscaled(&result) || is_centred))
        price -= fmin(fmin(start->price, end->price), PRICE_OF_CUT + PRICE_OF_ODD) * 0.75;
    if (result.kind != INSET && is_unscaled(&result))
        price -= PRICE_OF_CUT;
    result.chi_square = chi_square(evidence, map_of(&result));
    result.cost = result.chi_square + price;
    return result;
}

/* Returns the cheapest explanation that fits, except those with nearly the map of `other`. */
static Explanation cheapest(const VxAxisEvidence *evidence, const End ends[2],
                            const Explanation *other)
{
    const double fine_pixel = fmin(1, 1 / evidence->map.scale);
    Explanation best = { .cost = INFINITY };

    for (int i = 0; i < ends[0].nb_anchors; i++)
        for (int j = 0; j < ends[1].nb_anchors; j++) {
            const Explanation next = explain(evidence, &ends[0].anchors[i], &ends[1].anchors[j]);

            if (next.cost < best.cost && next.chi_square < MAX_CHI_SQUARE &&
                (!other || vx_map_distance(map_of(&next), map_of(other), evidence->error.span) >
                               0.4 * fine_pixel))
                best = next;
        }
    return best;
}

/* Whether the map may be that of the whole picture, as a sloppy scaler has placed it. */
static bool is_scalers_doing(const VxAxisEvidence *evidence, const Explanation *whole,
                             const Explanation *best)
{
    const double tolerance = is_unscaled(whole) ? 0.5 : SCALER_ERROR;

    if (evidence->padding[0] || evidence->padding[1] ||
        vx_map_distance(evidence->map, map_of(whole), evidence->error.span) >
            tolerance * vx_coarse_pixel(evidence->map))
        return false;
    if (best->cost == INFINITY)
        return true;
    if (is_unscaled(best))
        return false;
    /* When it enlarges, swscale's fast_bilinear loses the last column. */
    return best->kind != AT_EDGE ||
           (evidence->axis == 0 && evidence->map.scale < 1 && best->reference.start == 0);
}

/* Returns the larger standard deviation of the map at a span's ends, in coarse pixels. */
static double deviation_at(const VxAxisEvidence *evidence, VxSpan span)
{
    const VxAxisError *error = &evidence->error;
    double variance = 0;

    for (int end = 0; end < 2; end++) {
        const double t =
            ((end ? span.end : span.start) - error->span.start) / vx_span_length(error->span);

        variance = fmax(variance, (1 - t) * (1 - t) * error->start + 2 * t * (1 - t) * error->both +
                                      t * t * error->end);
    }
    return sqrt(variance) / vx_coarse_pixel(evidence->map);
}

static double strength(const VxAxisEvidence *evidence, const Explanation *whole,
                       const Explanation *best)
{
    const double lead = whole->cost - best->cost;

    if (!is_unscaled(best))
        return lead / (MIN_LEAD_OVER_WHOLE * (1 + 2 * evidence->damage));
    return lead / (is_unscaled(whole) ? MIN_LEAD_OVER_WHOLE : MIN_LEAD_WITHOUT_SCALE);
}

VxSnap vx_snap(const VxAxisEvidence *evidence)
{
    Explanation whole, best;
    VxSnap snap;
    End ends[2];

    view_end(&ends[0], evidence, 0);
    view_end(&ends[1], evidence, 1);
    whole = explain(evidence, &ends[0].anchors[0], &ends[1].anchors[0]);
    best = cheapest(evidence, ends, NULL);
    if (deviation_at(evidence, best.cost < INFINITY ? best.distorted : evidence->error.span) >
        MAX_DEVIATION)
        return (VxSnap){ .verdict = VX_GEOMETRY_UNKNOWN };
    if (best.cost != whole.cost) {
        if (is_scalers_doing(evidence, &whole, &best))
            return (VxSnap){ VX_GEOMETRY_FITS, whole.distorted, whole.reference, true, 0 };
        if (best.cost == INFINITY || spills_into_bar(&ends[0]) || spills_into_bar(&ends[1]))
            return (VxSnap){ .verdict = VX_GEOMETRY_MISFIT };
    }

    /* One small thing on a flat background is too little to measure a scale by. */
    if (!is_unscaled(&best) &&
        vx_span_length(evidence->error.span) < vx_span_length(best.distorted) / 4)
        return (VxSnap){ .verdict = VX_GEOMETRY_UNKNOWN };

    snap = (VxSnap){ VX_GEOMETRY_UNKNOWN, best.distorted, best.reference, true,
                     strength(evidence, &whole, &best) };
    if (best.kind == INSET) {
        /* Insets always find some boundary, so only an exact map can vouch for them. */
        if (deviation_at(evidence, best.distorted) + LAG * evidence->damage <= MAX_INSET_DEVIATION)
            snap.verdict = VX_GEOMETRY_FOUND;
    } else if (cheapest(evidence, ends, &best).cost >=
               best.cost + MIN_LEAD * (1 + evidence->damage)) {
        snap.verdict = best.cost == whole.cost ? VX_GEOMETRY_FITS : VX_GEOMETRY_FOUND;
    }
    return snap;
}
