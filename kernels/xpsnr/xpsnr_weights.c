/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* XPSNR's weights: an error counts for less in a block with much detail or change. */

#include <math.h>

#include "kernels/xpsnr/xpsnr_pass.h"

#define LARGEST_SMOOTHED (640 * 480) /* samples */

/* FFmpeg's filter finds no spatial activity in such a last column of a large picture. */
#define WIDEST_BLIND 14

typedef struct Extent {
    int whole, inner; /* samples, with and without the picture's outermost cells */
} Extent;

static Extent measure(int index, int count, int side, int length, int cell)
{
    const int whole = vx_min(side, length - index * side);

    return (Extent){ whole, whole - cell * ((index == 0) + (index == count - 1)) };
}

static double weigh_block(const XpsnrPass *xpsnr, const uint64_t *sums, int block, int depth)
{
    const XpsnrGrid *grid = xpsnr->grids;
    const Extent width =
        measure(block % grid->columns, grid->columns, grid->block_width, grid->width, xpsnr->cell);
    const Extent height =
        measure(block / grid->columns, grid->rows, grid->block_height, grid->height, xpsnr->cell);
    const bool is_blind = xpsnr->cell > 1 && width.whole <= WIDEST_BLIND;
    const uint64_t spatial = sums[XPSNR_SPATIAL * xpsnr->nb_blocks + block] >> (16 - depth);
    const uint64_t temporal = sums[XPSNR_TEMPORAL * xpsnr->nb_blocks + block] >> (16 - depth);
    double activity;

    if (width.inner <= 0 || height.inner <= 0)
        return 1;
    activity = is_blind ? 0 : (double)spatial / (width.inner * height.inner);
    activity += 2 * (double)temporal / (width.whole * height.whole);
    return 1 / fmax(activity, 1 << (depth - 6));
}

/*
 * No block may weigh more than the heaviest of its neighbours to the left, to the right and above.
 * The first and the last of these have been smoothed already.
 */
static void smooth(double *weights, const XpsnrGrid *grid)
{
    const int columns = grid->columns, count = columns * grid->rows - (grid->rows == 1);

    for (int i = 0; i < count; i++) {
        const double left = i % columns ? weights[i - 1] : 0;
        const double right = (i + 1) % columns ? weights[i + 1] : 0;
        const double above = i >= columns ? weights[i - columns] : 0;

        weights[i] = fmin(weights[i], fmax(fmax(left, right), above));
    }
}

void vx_xpsnr_weigh(double *weights, const XpsnrPass *xpsnr, const uint64_t *sums, int depth)
{
    const XpsnrGrid *grid = xpsnr->grids;

    for (int i = 0; i < xpsnr->nb_blocks; i++)
        weights[i] = weigh_block(xpsnr, sums, i, depth);
    if (grid->width * grid->height <= LARGEST_SMOOTHED && grid->columns > 1)
        smooth(weights, grid);
}
