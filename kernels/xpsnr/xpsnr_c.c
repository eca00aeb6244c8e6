/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* XPSNR in plain C. */

#include "kernels/xpsnr/xpsnr.h"

static int filter_cell(const XpsnrSlab *slab, int x, int y)
{
    const int cell = slab->cell;
    const uint16_t *corner = slab->ref[0] + ((y - 1) * slab->pitch + x - 1) * cell;
    int response = 0;

    for (int row = 0; row < 3 * cell; row++)
        for (int column = 0; column < 3 * cell; column++)
            response += xpsnr_tap(cell, row, column) * corner[row * slab->pitch + column];
    return response;
}

void vx_xpsnr_spatial_c(uint32_t *sums, const XpsnrSlab *slab)
{
    for (int y = 0; y < slab->height; y++)
        for (int x = 0; x < slab->width; x++)
            sums[x] += vx_abs(filter_cell(slab, x, y));
}

static int find_change(const XpsnrSlab *slab, int x, int y)
{
    const int cell = slab->cell;
    int change = 0;

    for (int age = 0; age <= slab->order; age++) {
        const uint16_t *corner = slab->ref[age] + (y * slab->pitch + x) * cell;

        for (int row = 0; row < cell; row++)
            for (int column = 0; column < cell; column++)
                change += xpsnr_frame_tap(slab->order, age) * corner[row * slab->pitch + column];
    }
    return change;
}

void vx_xpsnr_temporal_c(uint32_t *sums, const XpsnrSlab *slab)
{
    for (int y = 0; y < slab->height; y++)
        for (int x = 0; x < slab->width; x++)
            sums[x] += vx_abs(find_change(slab, x, y));
}

void vx_xpsnr_error_c(uint32_t *lows, uint32_t *highs, const XpsnrSlab *slab)
{
    for (int y = 0; y < slab->height; y++) {
        const uint16_t *ref = slab->ref[0] + y * slab->pitch, *dis = slab->dis + y * slab->pitch;

        for (int x = 0; x < slab->width; x++) {
            const uint32_t error = vx_abs(ref[x] - dis[x]), square = error * error;

            lows[x] += square & 0xffff;
            highs[x] += square >> 16;
        }
    }
}
