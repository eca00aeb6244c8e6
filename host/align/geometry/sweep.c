/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/align/geometry/sweep.h"

#include <math.h>
#include <string.h>

#include "host/align/geometry/bars.h"
#include "host/align/geometry/fit.h"

#define SIZE VX_TEMPLATE_SIZE

/* A window moves by half of one of its cells, so it is this many moves long. */
#define WINDOW_MOVES (2 * SIZE)

/* The length of the reference in moves, for each size of window. Each is about 12% above the last.
 */
static const int lengths[] = { 16, 18, 20, 22, 25, 28, 31, 35, 39, 44, 49, 55, 62 };

#define NB_NEAR_LENGTHS 3
#define NB_LENGTHS      (int)(sizeof(lengths) / sizeof(*lengths))
#define MAX_LENGTH      96

#define MIN_CORRELATION 0.4F

/* Guesses within this share of the window's size lead to the same fit. */
#define SAME_GUESS 0.15

typedef struct Sweep {
    const VxTemplate *template;
    VxScratch *scratch;
    const VxImage *reference;
    VxSpan box[2]; /* of the reference as it is stored */
    VxGuesses guesses;
} Sweep;

bool vx_mappings_agree(const VxMapping *a, const VxMapping *b, const VxSpan box[2], double share)
{
    return a->orientation == b->orientation &&
           vx_map_distance(a->axes[0], b->axes[0], box[0]) <= share * vx_span_length(box[0]) &&
           vx_map_distance(a->axes[1], b->axes[1], box[1]) <= share * vx_span_length(box[1]);
}

void vx_template_make(VxTemplate *template, VxScratch *scratch, const VxImage *distorted,
                      const VxSpan box[2])
{
    const VxGrid grid[2] = { vx_grid_cover(box[0], SIZE), vx_grid_cover(box[1], SIZE) };
    float cells[SIZE * SIZE], laplacian[SIZE * SIZE] = { 0 };
    double energy = 1e-3;

    vx_patch_sample(scratch, distorted, 0, grid, cells);
    for (int i = 0; i < SIZE * SIZE; i++) {
        const int neighbours[2] = { i % SIZE < SIZE - 1 ? i + 1 : i,
                                    i / SIZE < SIZE - 1 ? i + SIZE : i };

        for (int axis = 0; axis < 2; axis++) {
            const float gradient = cells[neighbours[axis]] - cells[i];

            laplacian[neighbours[axis]] += gradient;
            laplacian[i] -= gradient;
            energy += gradient * gradient;
        }
    }
    memcpy(template->box, box, sizeof(template->box));
    for (int orientation = 0; orientation < VX_NB_ORIENTATIONS; orientation++)
        for (int i = 0; i < SIZE * SIZE; i++) {
            const int x = orientation & VX_FLIP_HORIZONTALLY ? SIZE - 1 - i % SIZE : i % SIZE;
            const int y = orientation & VX_FLIP_VERTICALLY ? SIZE - 1 - i / SIZE : i / SIZE;
            const int stored = orientation & VX_TRANSPOSE ? x * SIZE + y : y * SIZE + x;

            template->weights[stored][orientation] = (float)(laplacian[i] / sqrt(energy));
        }
}

static VxMapping map_window(const Sweep *sweep, const VxSpan window[2], int orientation)
{
    VxMapping mapping = { .orientation = orientation };

    for (int axis = 0; axis < 2; axis++) {
        const int size = vx_image_size(sweep->reference, orientation, axis);
        VxSpan span = window[axis ^ !!(orientation & VX_TRANSPOSE)];

        if (orientation & (axis ? VX_FLIP_VERTICALLY : VX_FLIP_HORIZONTALLY))
            span = (VxSpan){ size - span.end, size - span.start };
        mapping.axes[axis] = vx_map_spans(sweep->template->box[axis], span);
    }
    return mapping;
}

static void add_guess(Sweep *sweep, VxGuess guess)
{
    VxGuesses *guesses = &sweep->guesses;
    int at = 0;

    /* The guess replaces one that is like it, or else the worst. */
    while (at < guesses->count && !vx_mappings_agree(&guess.mapping, &guesses->items[at].mapping,
                                                     sweep->template->box, SAME_GUESS))
        at++;
    at = vx_min(at, VX_MAX_GUESSES - 1);
    if (at == guesses->count)
        guesses->count++;
    else if (guesses->items[at].correlation >= guess.correlation)
        return;
    for (; at > 0 && guesses->items[at - 1].correlation < guess.correlation; at--)
        guesses->items[at] = guesses->items[at - 1];
    guesses->items[at] = guess;
}

/* A window's cells are every second sample. Returns the energy of its gradients. */
static float correlate(const VxTemplate *template, const float *samples, int pitch,
                       float products[VX_NB_ORIENTATIONS])
{
    float cells[SIZE + 1][SIZE + 1], sums[4][VX_NB_ORIENTATIONS] = { 0 }, energies[SIZE] = { 0 };
    float energy = 0;

    for (int y = 0; y < SIZE; y++) {
        for (int x = 0; x < SIZE; x++)
            cells[y][x] = samples[2 * (y * pitch + x)];
        cells[y][SIZE] = cells[y][SIZE - 1];
    }
    memcpy(cells[SIZE], cells[SIZE - 1], sizeof(cells[0]));
    for (int y = 0; y < SIZE; y++) {
#pragma GCC unroll 8
        for (int x = 0; x < SIZE; x++)
#pragma GCC unroll 8
            for (int i = 0; i < VX_NB_ORIENTATIONS; i++)
                sums[x % 4][i] += cells[y][x] * template->weights[y * SIZE + x][i];
    }
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++) {
            const float across = cells[y][x + 1] - cells[y][x],
                        down = cells[y + 1][x] - cells[y][x];

            energies[x] += across * across + down * down;
        }
    for (int i = 0; i < VX_NB_ORIENTATIONS; i++)
        products[i] = (sums[0][i] + sums[1][i]) + (sums[2][i] + sums[3][i]);
    for (int x = 0; x < SIZE; x++)
        energy += energies[x];
    return energy;
}

/* Tries the windows of one size. The box is `width` by `height` of their moves. */
static void sweep_size(Sweep *sweep, int width, int height)
{
    const VxSpan *box = sweep->box;
    const double moves[2] = { vx_span_length(box[0]) / width, vx_span_length(box[1]) / height };
    const VxGrid grid[2] = {
        { box[0].start + moves[0], moves[0], width - 1, 1.6 * moves[0], box[0] },
        { box[1].start + moves[1], moves[1], height - 1, 1.6 * moves[1], box[1] },
    };
    const VxGuesses *guesses = &sweep->guesses;
    float samples[MAX_LENGTH * MAX_LENGTH];

    vx_patch_sample(sweep->scratch, sweep->reference, 0, grid, samples);
    for (int y = 0; y + WINDOW_MOVES <= height; y++)
        for (int x = 0; x + WINDOW_MOVES <= width; x++) {
            const float least = guesses->count == VX_MAX_GUESSES
                                    ? guesses->items[VX_MAX_GUESSES - 1].correlation
                                    : MIN_CORRELATION;
            const double left = box[0].start + x * moves[0], top = box[1].start + y * moves[1];
            const VxSpan window[2] = { { left, left + WINDOW_MOVES * moves[0] },
                                       { top, top + WINDOW_MOVES * moves[1] } };
            float products[VX_NB_ORIENTATIONS];
            const float norm = sqrtf(
                correlate(sweep->template, samples + y * (width - 1) + x, width - 1, products) +
                0.1F);

            for (int i = 0; i < VX_NB_ORIENTATIONS; i++)
                if (products[i] > least * norm)
                    add_guess(sweep, (VxGuess){ map_window(sweep, window, i), products[i] / norm });
        }
}

static void sweep_sizes(Sweep *sweep, int nb_lengths)
{
    for (int y = 0; y < nb_lengths; y++)
        for (int x = 0; x < nb_lengths; x++)
            sweep_size(sweep, lengths[x], lengths[y]);
}

/* Tries windows that have as many pixels as the template, whether it is transposed or not. */
static void sweep_unscaled(Sweep *sweep)
{
    for (int transposed = 0; transposed < 2; transposed++) {
        int size[2];

        for (int axis = 0; axis < 2; axis++)
            size[axis] = (int)(0.5 + WINDOW_MOVES * vx_span_length(sweep->box[axis]) /
                                         vx_span_length(sweep->template->box[axis ^ transposed]));
        if (vx_min(size[0], size[1]) >= WINDOW_MOVES && vx_max(size[0], size[1]) <= MAX_LENGTH)
            sweep_size(sweep, size[0], size[1]);
    }
}

VxGuesses vx_sweep(const VxTemplate *template, VxScratch *scratch, const VxImage *reference,
                   VxReach reach)
{
    const VxBars bars = vx_bars_find(reference, 0);
    Sweep sweep = { .template = template, .scratch = scratch, .reference = reference };
    bool has_bars = false;

    for (int axis = 0; axis < 2; axis++) {
        const VxBar *sides = bars.sides[axis];

        sweep.box[axis] =
            (VxSpan){ sides[0].edge, vx_image_size(reference, 0, axis) - sides[1].edge };
        has_bars |= sides[0].edge || sides[1].edge;
    }
    sweep_sizes(&sweep, reach == VX_REACH_FAR ? NB_LENGTHS : NB_NEAR_LENGTHS);
    if (reach == VX_REACH_FAR)
        sweep_unscaled(&sweep);

    /* What looks like bars may be part of the content, and a flat sky may be missing from both. */
    for (int axis = 0; axis < 2; axis++)
        sweep.box[axis] = vx_bars_content(bars.sides[axis], vx_image_size(reference, 0, axis));
    sweep_sizes(&sweep, 1);
    if (has_bars) {
        sweep.box[0] = (VxSpan){ 0, reference->width };
        sweep.box[1] = (VxSpan){ 0, reference->height };
        sweep_sizes(&sweep, reach == VX_REACH_FAR ? NB_LENGTHS / 2 : 1);
    }
    return sweep.guesses;
}
