/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/align/geometry/bars.h"

#include <math.h>
#include <stdlib.h>

/* A line is judged by so many samples. */
#define LINE_SAMPLES 96

/* A flat line strays from the bar's level by at most this share of what the picture does. */
#define FLATNESS 0.07

/* A codec's ringing may end the flat lines so far before the bar's edge. */
#define MAX_RINGING 12

/* Bars must leave so many pixels of content, and so many of a thumbnail's samples. */
#define MIN_CONTENT         24
#define MIN_CONTENT_SAMPLES 6

/* Padding differs from the reference by at least 3 levels, and by twice as much as content does. */
#define MIN_PADDING_ERROR 9
#define MIN_ERROR_RATIO   4

#define CONTENT_LINES 8
#define LEVELS_GRID   16

/* The lines of a plane, counted from one of its sides. */
typedef struct Side {
    const VxPlane *plane;
    int axis, end;
    int nb_lines, length;
    int level; /* of the outermost line, in 16 bits */
} Side;

/* Returns the distance of one of a line's samples from the side's level. */
static int stray_at(const Side *side, int line, int index)
{
    const int at = side->end ? side->nb_lines - 1 - line : line;
    const int along = (2 * index + 1) * side->length / (2 * LINE_SAMPLES);
    const int sample = side->axis ? vx_plane_sample(side->plane, along, at)
                                  : vx_plane_sample(side->plane, at, along);

    return abs(sample - side->level);
}

static double stray(const Side *side, int line)
{
    int sum = 0;

    for (int i = 0; i < LINE_SAMPLES; i++)
        sum += stray_at(side, line, i);
    return (double)sum / LINE_SAMPLES;
}

/* A bar ends along most of its length, and the background of a title only where the title is. */
static bool is_straight(const Side *side, int line)
{
    const double mean = stray(side, line);
    int count = 0;

    for (int i = 0; i < LINE_SAMPLES; i++)
        count += stray_at(side, line, i) > mean / 8;
    return count > LINE_SAMPLES / 2;
}

static int find_edge(const Side *side, int flat, double limit)
{
    const int last = vx_min(flat + MAX_RINGING, side->nb_lines - 3);
    double before = stray(side, flat - 1), steepest = 0;
    int edge = 0;

    for (int line = flat; line <= last; line++) {
        const double now = stray(side, line);

        if (now - before > steepest && before < 0.5 * now + limit) {
            steepest = now - before;
            edge = line;
        }
        before = now;
    }
    if (!edge || steepest <= limit || steepest < 0.35 * stray(side, edge + 2))
        return 0;
    return is_straight(side, edge + 1) ? edge : 0;
}

static VxBar find_bar(const VxPlane *plane, int axis, int end)
{
    const int sizes[2] = { plane->width, plane->height };
    Side side = { plane, axis, end, sizes[axis], sizes[!axis], 0 };
    double limit = 0;
    VxBar bar = { 0 };

    side.level = (int)stray(&side, 0);
    for (int i = 0; i < 16; i++)
        limit += stray(&side, (2 * i + 1) * side.nb_lines / 32) * FLATNESS / 16;
    while (bar.flat < side.nb_lines && stray(&side, bar.flat) <= limit)
        bar.flat++;
    if (bar.flat)
        bar.edge = find_edge(&side, bar.flat, limit);
    return bar;
}

VxBars vx_bars_find(const VxImage *image, int orientation)
{
    const VxImageLevel *level = &image->levels[0];
    const int min_content = vx_max(MIN_CONTENT, MIN_CONTENT_SAMPLES * level->factor);
    VxBars bars;

    for (int axis = 0; axis < 2; axis++) {
        const int stored_axis = axis ^ !!(orientation & VX_TRANSPOSE);
        const bool is_flipped = orientation & (axis ? VX_FLIP_VERTICALLY : VX_FLIP_HORIZONTALLY);
        VxBar *sides = bars.sides[axis];

        for (int end = 0; end < 2; end++) {
            const VxBar bar = find_bar(&level->plane, stored_axis, end ^ is_flipped);

            sides[end] = (VxBar){ bar.flat * level->factor, bar.edge * level->factor };
        }
        if (vx_span_length(vx_bars_content(sides, vx_image_size(image, orientation, axis))) <
            min_content)
            sides[0] = sides[1] = (VxBar){ 0 };
    }
    return bars;
}

void vx_bars_intersect(VxBars *bars, const VxBars *other)
{
    for (int axis = 0; axis < 2; axis++)
        for (int end = 0; end < 2; end++) {
            VxBar *bar = &bars->sides[axis][end];
            const VxBar *second = &other->sides[axis][end];

            if (vx_max(second->flat, second->edge) < vx_max(bar->flat, bar->edge))
                *bar = *second;
        }
}

VxSpan vx_bars_content(const VxBar bars[2], int size)
{
    return (VxSpan){ vx_max(bars[0].flat, bars[0].edge),
                     size - vx_max(bars[1].flat, bars[1].edge) };
}

/* Samples the same places of both pictures. */
static void sample_pair(VxScratch *scratch, const VxImagePair *pair, const VxMapping *mapping,
                        const VxGrid grid[2], float *distorted, float *reference)
{
    const VxGrid mapped[2] = { vx_grid_map(grid[0], mapping->axes[0]),
                               vx_grid_map(grid[1], mapping->axes[1]) };

    vx_patch_sample(scratch, pair->distorted, 0, grid, distorted);
    vx_patch_sample(scratch, pair->reference, mapping->orientation, mapped, reference);
}

/* The encode's levels are about offset + gain * the reference's. */
typedef struct Levels {
    double gain, offset;
} Levels;

static Levels match_levels(VxScratch *scratch, const VxImagePair *pair, const VxMapping *mapping,
                           const VxSpan box[2])
{
    enum { COUNT = LEVELS_GRID * LEVELS_GRID };
    const VxGrid grid[2] = { vx_grid_cover(box[0], LEVELS_GRID),
                             vx_grid_cover(box[1], LEVELS_GRID) };
    double means[2] = { 0 }, variances[2] = { 1e-3, 1e-3 }, gain;
    float patches[2][COUNT];

    sample_pair(scratch, pair, mapping, grid, patches[0], patches[1]);
    for (int input = 0; input < 2; input++) {
        for (int i = 0; i < COUNT; i++)
            means[input] += patches[input][i] / COUNT;
        for (int i = 0; i < COUNT; i++)
            variances[input] +=
                (patches[input][i] - means[input]) * (patches[input][i] - means[input]) / COUNT;
    }
    gain = sqrt(variances[0] / variances[1]);
    return (Levels){ gain, means[0] - gain * means[1] };
}

/* The squared errors of some lines, if they are taken for padding and for the reference. */
typedef struct Errors {
    double as_padding, as_content;
} Errors;

/* The outermost line sets `level`. */
static void add_line_errors(Errors *errors, const float *distorted, const float *reference,
                            Levels levels, bool is_outermost, double *level)
{
    if (is_outermost)
        for (int i = 0; i < LINE_SAMPLES; i++)
            *level += distorted[i] / LINE_SAMPLES;
    for (int i = 0; i < LINE_SAMPLES; i++) {
        const double padding = distorted[i] - *level;
        const double content = distorted[i] - (levels.offset + levels.gain * reference[i]);

        errors->as_padding += padding * padding / LINE_SAMPLES;
        errors->as_content += content * content / LINE_SAMPLES;
    }
}

int vx_padding_measure(VxScratch *scratch, const VxImagePair *pairs, int nb_pairs,
                       const VxMapping *mapping, const VxSpan box[2], int axis, int end,
                       int nb_lines)
{
    const int size = vx_image_size(pairs[0].distorted, 0, axis);
    double bar_levels[VX_MAX_GEOMETRY_PAIRS] = { 0 }, usual_error = 0;
    Levels levels[VX_MAX_GEOMETRY_PAIRS];
    Errors sums = { 0 }, best = { 0 };
    double step = 0;
    VxGrid grid[2];
    int padding = 0;

    for (int i = 0; i < nb_pairs; i++)
        levels[i] = match_levels(scratch, &pairs[i], mapping, box);
    grid[!axis] = vx_grid_cover(box[!axis], LINE_SAMPLES);
    grid[!axis].blur = fmax(grid[!axis].blur / 2, 1);

    /* The padding ends where taking it for padding has gained most. */
    for (int line = 0; line < nb_lines; line++) {
        const Errors before = sums;

        grid[axis] = (VxGrid){ end ? size - line - 0.5 : line + 0.5, 1, 1, 0.5, { 0, size } };
        for (int i = 0; i < nb_pairs; i++) {
            float distorted[LINE_SAMPLES], reference[LINE_SAMPLES];

            sample_pair(scratch, &pairs[i], mapping, grid, distorted, reference);
            add_line_errors(&sums, distorted, reference, levels[i], !line, &bar_levels[i]);
        }
        if (line == padding + 1)
            step = sums.as_padding - before.as_padding;
        if (line >= nb_lines - CONTENT_LINES) {
            usual_error += (sums.as_content - before.as_content) / CONTENT_LINES;
        } else if (sums.as_content - sums.as_padding > best.as_content - best.as_padding) {
            best = sums;
            padding = line + 1;
        }
    }
    if (best.as_content < MIN_ERROR_RATIO * best.as_padding ||
        best.as_content < padding * (MIN_ERROR_RATIO * usual_error + MIN_PADDING_ERROR * nb_pairs))
        return 0;
    /* A codec may flatten a strip too, but then what follows is hardly different. */
    return step * padding > MIN_ERROR_RATIO * best.as_padding && step > MIN_PADDING_ERROR * nb_pairs
               ? padding
               : 0;
}
