/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The weights of a conversion, from the definitions of Y, Cb and Cr in ITU-T H.273. */

#include <math.h>

#include "kernels/convert/convert.h"

/* Luma runs from 0 to 1, and chroma from -0.5 to 0.5. A sample is zero + span * value. */
typedef struct Levels {
    double zero, span;
} Levels;

static Levels levels_of(const ConvertSpace *space, int plane)
{
    const double full = 65536 - (1 << (16 - space->depth));

    if (plane)
        return (Levels){ CONVERT_MIDDLE, space->is_full ? full : 224 * 256 };
    return space->is_full ? (Levels){ 0, full } : (Levels){ 16 * 256, 219 * 256 };
}

/* What the new plane holds where the old plane `source` is 1 and the other two are 0. */
static double response(const ConvertSpec *spec, int source)
{
    const ConvertSpace *from = &spec->from, *to = &spec->to;
    const double luma = source == 0;
    const double blue = luma + (source == 1 ? 2 * (1 - from->blue) : 0);
    const double red = luma + (source == 2 ? 2 * (1 - from->red) : 0);
    const double green =
        (luma - from->red * red - from->blue * blue) / (1 - from->red - from->blue);
    const double new_luma = to->red * red + (1 - to->red - to->blue) * green + to->blue * blue;

    if (spec->plane == 0)
        return new_luma;
    if (spec->plane == 1)
        return (blue - new_luma) / (2 * (1 - to->blue));
    return (red - new_luma) / (2 * (1 - to->red));
}

static int weight_of(const ConvertSpec *spec, int source)
{
    const double gain =
        levels_of(&spec->to, spec->plane).span / levels_of(&spec->from, source).span;

    return (int)lround(response(spec, source) * gain * (1 << CONVERT_BITS));
}

/* Grey stays grey under any matrix, so luma has no weight in chroma. */
ConvertWeights vx_convert_weights(const ConvertSpec *spec, int depth)
{
    const int old_zero = (int)levels_of(&spec->from, spec->plane).zero;
    const int new_zero = (int)levels_of(&spec->to, spec->plane).zero;
    ConvertWeights weights = {
        .own = weight_of(spec, spec->plane),
        .others = { weight_of(spec, spec->plane == 1 ? 2 : 1),
                    spec->plane ? 0 : weight_of(spec, 2) },
    };

    weights.offset = convert_weigh(1 << CONVERT_BITS, new_zero) -
                     convert_weigh(weights.own, old_zero) + (1 << (CONVERT_BITS + 15 - depth));
    return weights;
}
