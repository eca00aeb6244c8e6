/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fate-tests/unit/landscape.h"

#include <math.h>
#include <stdlib.h>

#include "fate-tests/unit/unit.h"

#define BLACK 16

/* Returns a number from -1 to 1. */
static double hash(uint64_t seed, uint64_t x, uint64_t y)
{
    uint64_t state = (seed * 1000003 + x) * 0x9e3779b97f4a7c15 + y * 0xc2b2ae3d27d4eb4f;

    state = (state ^ state >> 31) * 0xd6e8feb86659fd93;
    return (double)((state ^ state >> 29) >> 16 & 0xffff) / 0x8000 - 1;
}

/* Interpolates between random levels that are `cell` units apart. */
static double octave(const View *view, int cell, double x, double y)
{
    const uint64_t period = view->period ? view->period / cell : INT32_MAX;
    const int left = (int)(x / cell), top = (int)(y / cell), seed = view->seed * 64 + cell;
    const double across = x / cell - left, down = y / cell - top;
    double rows[2];

    for (int i = 0; i < 2; i++)
        rows[i] = (1 - across) * hash(seed, left % period, (top + i) % period) +
                  across * hash(seed, (left + 1) % period, (top + i) % period);
    return (1 - down) * rows[0] + down * rows[1];
}

/* The position is in pixels of the oriented view. */
static double level(const View *view, const Treatment *treatment, const int size[2], double x,
                    double y)
{
    const double across = treatment->orientation & VX_FLIP_HORIZONTALLY ? size[0] - x : x;
    const double down = treatment->orientation & VX_FLIP_VERTICALLY ? size[1] - y : y;
    const bool is_transposed = treatment->orientation & VX_TRANSPOSE;
    double sum = 128;

    x = is_transposed ? down : across;
    y = is_transposed ? across : down;
    if (y < view->bars || y > view->height - view->bars)
        return BLACK;
    for (int cell = 4 << treatment->blur; cell <= 32; cell *= 2)
        sum += (12 + cell / 1.5) *
               octave(view, cell, view->x + x * (1 - view->zoom), view->y + y * (1 - view->zoom));
    return BLACK + (sum - BLACK) * (1 - treatment->fade);
}

VxPlane landscape_draw(View view, Treatment treatment)
{
    const bool is_transposed = treatment.orientation & VX_TRANSPOSE;
    const int size[2] = { is_transposed ? view.height : view.width,
                          is_transposed ? view.width : view.height };
    const VxRect crop = treatment.crop.width ? treatment.crop : (VxRect){ 0, 0, size[0], size[1] };
    const int width = treatment.width ? treatment.width : crop.width;
    const int height = treatment.height ? treatment.height : crop.height;
    const VxRect place = treatment.place.width ? treatment.place : (VxRect){ 0, 0, width, height };
    const int bytes = 1 + treatment.is_deep;
    uint8_t *const data = malloc((size_t)width * height * bytes), *out = data;

    assert_non_null(data);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const double across = (x + 0.5 - place.x) / place.width,
                         down = (y + 0.5 - place.y) / place.height;
            double value = treatment.noise * hash(view.seed + 1, x, y);
            int sample;

            if (fmin(across, down) < 0 || fmax(across, down) > 1)
                value = BLACK;
            else
                value += level(&view, &treatment, size, crop.x + across * crop.width,
                               crop.y + down * crop.height);
            sample = (int)(fmin(fmax(value, 0), 255) * (treatment.is_deep ? 4 : 1) + 0.5);
            *out++ = sample & 0xff;
            if (treatment.is_deep)
                *out++ = sample >> 8;
        }
    if (treatment.is_deep)
        return (VxPlane){ data, 2 * width, width, height, 2, 2, 6, 0xffc0 };
    return (VxPlane){ data, width, width, height, 1, 1, 8, 0xff00 };
}

void landscape_free(VxPlane *plane)
{
    free((void *)plane->data);
}
