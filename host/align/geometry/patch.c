/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/align/geometry/patch.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Loops of this fixed length are vectorized at -O2. */
#define RUN 16

/* A level serves a blur of at least so many of its samples; a coarser one would alias. */
#define MIN_BLUR_IN_SAMPLES 1.4

/* One axis of a grid, in the samples of a level. */
typedef struct Filter {
    double first, step, blur;
    int count;
    int low, length; /* the samples that it reads */
} Filter;

int vx_scratch_close(VxScratch *scratch)
{
    free(scratch->memory);
    return scratch->has_failed ? -ENOMEM : 0;
}

static float *reserve(VxScratch *scratch, size_t size)
{
    if (size > scratch->size && !scratch->has_failed) {
        free(scratch->memory);
        scratch->size = 2 * size;
        scratch->memory = calloc(scratch->size, sizeof(float));
        scratch->has_failed = !scratch->memory;
    }
    return scratch->memory;
}

static size_t whole_runs(int count)
{
    return ((size_t)count + RUN - 1) / RUN * RUN;
}

static int clamp_index(double position, int low, int high)
{
    if (position <= low)
        return low;
    return position >= high ? high : (int)position;
}

static Filter make_filter(VxGrid grid, int factor, int size)
{
    /* The level's own blur, that of a box, counts towards the grid's. */
    const double own = (factor * factor - 1) / 4.0, least = factor > 1 ? 0.8 * factor : 0.5;
    const double blur = sqrt(fmax(grid.blur * grid.blur - own, least * least)) / factor;
    const double first = grid.first / factor - 0.5, step = grid.step / factor;
    const double last = first + step * (grid.count - 1);
    const int min = clamp_index(grid.limits.start / factor + 0.75, 0, size - 1);
    const int max = clamp_index(grid.limits.end / factor - 0.75, min, size - 1);
    const int low = clamp_index(fmin(first, last) - 2 * blur + 1, min, max);
    const int high = clamp_index(fmax(first, last) + 2 * blur, low, max);

    return (Filter){ first, step, blur, grid.count, low, high - low + 1 };
}

static void load_row(float *restrict out, const VxPlane *plane, int x, int y, int count)
{
    const uint8_t *restrict in = plane->data + y * plane->pitch + (ptrdiff_t)x * plane->step;
    const int shift = plane->shift, mask = plane->mask;
    /* Whole runs are faster, so they may go on to the end of the plane's row. */
    const int available = plane->width - x;
    int done = 0;

    if (plane->step == 1) {
        for (; done < count && done + RUN <= available; done += RUN, in += RUN, out += RUN)
            for (int i = 0; i < RUN; i++)
                out[i] = (float)(in[i] << shift & mask);
    } else if (plane->step == 2 && plane->bytes == 2) {
        for (; done < count && done + RUN <= available; done += RUN, in += 2 * RUN, out += RUN)
            for (int i = 0; i < RUN; i++)
                out[i] = (float)((in[2 * i] | in[2 * i + 1] << 8) << shift & mask);
    }
    for (; done < count; done++, in += plane->step)
        *out++ = (float)vx_plane_scaled(plane, in);
    for (; done % RUN; done++)
        *out++ = 0;
}

/* The cubic B-spline, times 6. */
static float spline(float x)
{
    const float far = 2 - fabsf(x), near = far - 1;

    if (far <= 0)
        return 0;
    return near > 0 ? far * far * far - 4 * near * near * near : far * far * far;
}

static void add_weighted(float *restrict sums, const float *restrict row, float weight,
                         size_t pitch)
{
    for (size_t x = 0; x < pitch; x += RUN, sums += RUN, row += RUN)
#pragma GCC unroll 16
        for (int i = 0; i < RUN; i++)
            sums[i] += weight * row[i];
}

/*
 * Filters `width` columns. Result i of column x goes to out[i * out_steps[0] + x * out_steps[1]].
 * `sums` has room for one row.
 */
static void filter_columns(const Filter *filter, const float *in, int width, float gain,
                           float *sums, float *out, const size_t out_steps[2])
{
    const size_t pitch = whole_runs(width);
    const double radius = 2 * filter->blur, inverse = 1 / filter->blur;

    for (int i = 0; i < filter->count; i++, out += out_steps[0]) {
        const double centre = filter->first + i * filter->step - filter->low;
        float total = 0;

        memset(sums, 0, pitch * sizeof(*sums));
        for (int y = (int)floor(centre - radius) + 1; y < centre + radius; y++) {
            const float weight = spline((float)((y - centre) * inverse));

            add_weighted(sums, in + vx_clamp(y, 0, filter->length - 1) * pitch, weight, pitch);
            total += weight;
        }
        total = gain / total;
        for (int x = 0; x < width; x++)
            out[x * out_steps[1]] = sums[x] * total;
    }
}

static VxGrid flip(VxGrid grid, int size)
{
    grid.first = size - grid.first;
    grid.step = -grid.step;
    grid.limits = (VxSpan){ size - grid.limits.end, size - grid.limits.start };
    return grid;
}

static const VxImageLevel *choose_level(const VxImage *image, double blur)
{
    int index = 0;

    while (index + 1 < image->nb_levels &&
           image->levels[index + 1].factor * MIN_BLUR_IN_SAMPLES <= blur)
        index++;
    return &image->levels[index];
}

void vx_patch_sample(VxScratch *scratch, const VxImage *image, int orientation,
                     const VxGrid grid[2], float *patch)
{
    const VxImageLevel *level = choose_level(image, fmin(grid[0].blur, grid[1].blur));
    const int x_axis = !!(orientation & VX_TRANSPOSE);
    const size_t patch_steps[2] = { 1, grid[0].count };
    VxGrid stored[2] = { grid[0], grid[1] };
    size_t row_pitch, column_pitch;
    float *rows, *columns, *sums;
    Filter across, down;

    if (orientation & VX_FLIP_HORIZONTALLY)
        stored[0] = flip(grid[0], vx_image_size(image, orientation, 0));
    if (orientation & VX_FLIP_VERTICALLY)
        stored[1] = flip(grid[1], vx_image_size(image, orientation, 1));
    across = make_filter(stored[x_axis], level->factor, level->plane.width);
    down = make_filter(stored[!x_axis], level->factor, level->plane.height);
    row_pitch = whole_runs(across.length);
    column_pitch = whole_runs(down.count);

    rows = reserve(scratch, row_pitch * (down.length + 1) + column_pitch * (across.length + 1));
    if (!rows) {
        memset(patch, 0, sizeof(*patch) * grid[0].count * grid[1].count);
        return;
    }
    columns = rows + row_pitch * down.length;
    sums = columns + column_pitch * across.length;

    for (int y = 0; y < down.length; y++)
        load_row(rows + y * row_pitch, &level->plane, across.low, down.low + y, across.length);
    filter_columns(&down, rows, across.length, 1, sums, columns, (size_t[]){ 1, column_pitch });
    filter_columns(&across, columns, down.count, 1.0F / 256, sums, patch,
                   (size_t[]){ patch_steps[x_axis], patch_steps[!x_axis] });
}

double vx_patch_dot(const float *a, const float *b, int count)
{
    float lanes[RUN] = { 0 };
    double sum = 0;

    for (int x = 0; x < count; x += RUN, a += RUN, b += RUN)
#pragma GCC unroll 16
        for (int i = 0; i < RUN; i++)
            lanes[i] += a[i] * b[i];
    for (int i = 0; i < RUN; i += 4)
        sum += (lanes[i] + lanes[i + 1]) + (lanes[i + 2] + lanes[i + 3]);
    return sum;
}

VxGrid vx_grid_map(VxGrid grid, VxAxisMap map)
{
    return (VxGrid){
        .first = vx_to_reference(map, grid.first),
        .step = grid.step * map.scale,
        .count = grid.count,
        .blur = grid.blur * map.scale,
        .limits = { vx_to_reference(map, grid.limits.start),
                    vx_to_reference(map, grid.limits.end) },
    };
}

VxGrid vx_grid_cover(VxSpan span, int count)
{
    const double step = vx_span_length(span) / count;

    return (VxGrid){ span.start + step / 2, step, count, 0.8 * step, span };
}

VxMapping vx_plain_mapping(const VxImage *distorted, const VxImage *reference)
{
    return (VxMapping){ .axes = { { 0, (double)reference->width / distorted->width },
                                  { 0, (double)reference->height / distorted->height } } };
}
