/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/align/geometry/tile.h"

#include <string.h>

/* Loops of this fixed length are vectorized at -O2. */
#define RUN 4

static void find_detail(float *restrict out, const float *restrict patch, int width, int height)
{
    const int pitch = width + 2;
    const float *in = patch + pitch + 1;

    for (int y = 0; y < height; y++, in += 2)
        for (int x = 0; x < width; x += RUN, in += RUN, out += RUN)
            for (int i = 0; i < RUN; i++)
                out[i] = 4 * in[i] - (in[i - 1] + in[i + 1]) - (in[i - pitch] + in[i + pitch]);
}

/* Copies the detail into a frame of two repeated samples. */
static void add_frame(float *framed, const float *detail, int width, int height)
{
    for (int y = -2; y < height + 2; y++, framed += width + 4) {
        const float *row = detail + vx_clamp(y, 0, height - 1) * width;

        memcpy(framed + 2, row, width * sizeof(*row));
        framed[0] = framed[1] = row[0];
        framed[width + 2] = framed[width + 3] = row[width - 1];
    }
}

/* Three taps would underrate the slope of fine detail, and the steps would overshoot. */
static void derive(float *restrict out, const float *restrict framed, int width, int height,
                   int axis)
{
    const int pitch = width + 4, next = axis ? pitch : 1;
    const float *in = framed + 2 * pitch + 2;

    for (int y = 0; y < height; y++, in += 4)
        for (int x = 0; x < width; x += RUN, in += RUN, out += RUN)
            for (int i = 0; i < RUN; i++)
                out[i] = 0.75F * (in[i + next] - in[i - next]) -
                         0.125F * (in[i + 2 * next] - in[i - 2 * next]);
}

/* Shares a derivative between the two sides of its axis, by how near each sample is to them. */
static void share_out(float *restrict start, float *restrict end, const float *restrict derivative,
                      const VxGrid grid[2], int axis)
{
    const VxGrid *along = &grid[axis];
    const double length = vx_span_length(along->limits);
    const float first = (float)((along->first + along->step - along->limits.start) / length);
    const float step = (float)(along->step / length);
    const float x_step = axis ? 0 : step, y_step = axis ? step : 0;

    for (int y = 0; y < grid[1].count - 2; y++)
        for (int x = 0; x < grid[0].count - 2;
             x += RUN, start += RUN, end += RUN, derivative += RUN)
            for (int i = 0; i < RUN; i++) {
                end[i] = derivative[i] * (first + (float)y * y_step + (float)(x + i) * x_step);
                start[i] = derivative[i] - end[i];
            }
}

static double mean_product(const VxTile *tile, const float *a, const float *b)
{
    return vx_patch_dot(a, b, tile->nb_samples) / tile->nb_samples;
}

static void measure_slopes(VxTile *tile, VxTileBuffers *buffers, const VxGrid grid[2])
{
    const int width = grid[0].count - 2, height = grid[1].count - 2;

    for (int input = 0; input < 2; input++) {
        add_frame(buffers->patch, buffers->detail[input], width, height);
        for (int axis = 0; axis < 2; axis++)
            derive(buffers->derivatives[input][axis], buffers->patch, width, height, axis);
    }
    for (int axis = 0; axis < 2; axis++) {
        share_out(buffers->slopes[2 * axis], buffers->slopes[2 * axis + 1],
                  buffers->derivatives[1][axis], grid, axis);
        tile->shared_slopes[axis] =
            mean_product(tile, buffers->derivatives[0][axis], buffers->derivatives[1][axis]);
    }
    for (int i = 0; i < VX_NB_SIDES; i++) {
        tile->with_distorted[i] = mean_product(tile, buffers->slopes[i], buffers->detail[0]);
        tile->with_reference[i] = mean_product(tile, buffers->slopes[i], buffers->detail[1]);
        for (int j = 0; j <= i; j++)
            tile->slopes[i][j] = tile->slopes[j][i] =
                mean_product(tile, buffers->slopes[i], buffers->slopes[j]);
    }
}

VxTile vx_tile_measure(VxScratch *scratch, VxTileBuffers *buffers, const VxImagePair *pair,
                       const VxMapping *mapping, const VxGrid grid[2], bool with_slopes)
{
    const VxGrid mapped[2] = { vx_grid_map(grid[0], mapping->axes[0]),
                               vx_grid_map(grid[1], mapping->axes[1]) };
    const int width = grid[0].count - 2, height = grid[1].count - 2;
    VxTile tile = { .nb_samples = width * height };

    vx_patch_sample(scratch, pair->distorted, 0, grid, buffers->patch);
    find_detail(buffers->detail[0], buffers->patch, width, height);
    vx_patch_sample(scratch, pair->reference, mapping->orientation, mapped, buffers->patch);
    find_detail(buffers->detail[1], buffers->patch, width, height);

    tile.distorted = mean_product(&tile, buffers->detail[0], buffers->detail[0]);
    tile.reference = mean_product(&tile, buffers->detail[1], buffers->detail[1]);
    /* In a flat tile, the errors of rounding are all that is left, and they must not match. */
    if (tile.distorted < 1e-6 || tile.reference < 1e-6)
        return tile;
    tile.product = mean_product(&tile, buffers->detail[0], buffers->detail[1]);
    if (with_slopes)
        measure_slopes(&tile, buffers, grid);
    return tile;
}
