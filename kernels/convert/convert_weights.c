/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The weights of a conversion, from the definitions of Y, Cb and Cr in ITU-T H.273. */

#include <math.h>

#include "kernels/convert/convert.h"

/* The weights from YUV to RGB add up to as much as 3.4, and all others to less than 2. */
#define RGB_BITS 12
#define YUV_BITS 14

enum { RED, GREEN, BLUE };

/* Luma and RGB run from 0 to 1, and chroma from -0.5 to 0.5. A sample is zero + span * value. */
typedef struct Levels {
    double zero, span;
} Levels;

/* A sample that a new one is made of, and what a value of 1 in it adds to the new value. */
typedef struct Term {
    Levels levels;
    double factor;
} Term;

static const Levels rgb_levels = { 0, UINT16_MAX };

static Levels levels_of(const ConvertSpace *space, int plane)
{
    const double full = 65536 - (1 << (16 - space->depth));

    if (plane)
        return (Levels){ CONVERT_MIDDLE, space->is_full ? full : 224 * 256 };
    return space->is_full ? (Levels){ 0, full } : (Levels){ 16 * 256, 219 * 256 };
}

static double share_in_luma(const ConvertSpace *space, int colour)
{
    if (colour == GREEN)
        return 1 - space->red - space->blue;
    return colour == RED ? space->red : space->blue;
}

/* Cb is a difference from blue, and Cr from red. */
static int colour_of(int chroma_plane)
{
    return chroma_plane == 1 ? BLUE : RED;
}

/* What a colour's value is where the plane is 1 and the other two are 0. */
static double plane_in_colour(const ConvertSpace *space, int plane, int colour)
{
    const double share = share_in_luma(space, colour_of(plane));

    if (!plane)
        return 1;
    if (colour == GREEN)
        return -2 * (1 - share) * share / share_in_luma(space, GREEN);
    return colour == colour_of(plane) ? 2 * (1 - share) : 0;
}

/* What a plane's value is where the colour is 1 and the other two are 0. */
static double colour_in_plane(const ConvertSpace *space, int colour, int plane)
{
    const double luma = share_in_luma(space, colour);

    if (!plane)
        return luma;
    return ((colour == colour_of(plane)) - luma) /
           (2 * (1 - share_in_luma(space, colour_of(plane))));
}

static ConvertWeights weigh(const Term terms[CONVERT_TERMS], Levels to, int bits, int depth)
{
    ConvertWeights weights = {
        .offset = convert_weigh(1 << bits, (unsigned)to.zero) + (1 << (bits + 15 - depth)),
        .bits = bits,
    };

    for (int i = 0; i < CONVERT_TERMS; i++) {
        const Levels *from = &terms[i].levels;

        weights.of[i] = (int)lround(terms[i].factor * to.span / from->span * (1 << bits));
        weights.offset -= convert_weigh(weights.of[i], (unsigned)from->zero);
    }
    return weights;
}

static ConvertWeights weigh_to_rgb(const ConvertSpace *from, int colour)
{
    Term terms[CONVERT_TERMS];

    for (int plane = 0; plane < CONVERT_TERMS; plane++)
        terms[plane] = (Term){ levels_of(from, plane), plane_in_colour(from, plane, colour) };
    return weigh(terms, rgb_levels, RGB_BITS, 16);
}

static Term term_of_plane(const ConvertSpec *spec, int source)
{
    Term term = { levels_of(&spec->from, source), 0 };

    for (int colour = RED; colour <= BLUE; colour++)
        term.factor += plane_in_colour(&spec->from, source, colour) *
                       colour_in_plane(&spec->to, colour, spec->plane);
    return term;
}

ConvertFormula vx_convert_formula(const ConvertSpec *spec, const int sources[CONVERT_TERMS],
                                  int depth)
{
    ConvertFormula formula = { .is_clipped = spec->is_clipped };
    Term terms[CONVERT_TERMS];

    for (int i = 0; i < CONVERT_TERMS; i++) {
        if (spec->is_clipped) {
            formula.to_rgb[i] = weigh_to_rgb(&spec->from, i);
            terms[i] = (Term){ rgb_levels, colour_in_plane(&spec->to, i, spec->plane) };
        } else {
            terms[i] = term_of_plane(spec, sources[i]);
        }
    }
    formula.last = weigh(terms, levels_of(&spec->to, spec->plane), YUV_BITS, depth);
    return formula;
}
