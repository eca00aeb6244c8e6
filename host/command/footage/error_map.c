/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/footage/error_map.h"

#include <math.h>
#include <stdlib.h>

#include "kernels/common.h"

#define MOST_BLOCKS  240 /* along the longer side, which makes them 8 by 8 at 1080p */
#define LEAST_SIDE   4   /* of a block, in pixels */
#define REGION_REACH 3   /* blocks on each side of a region's middle one */
#define LEAST_SCALE  4   /* so that rounding noise stays dark */
#define BACKDROP     0.3 /* the brightness at which the reference shows through */

typedef struct Block {
    float error; /* the mean square; chroma counts half */
    float luma;  /* the reference's mean */
} Block;

static Block measure_block(const uint8_t *reference, const uint8_t *encode, int width, int height,
                           VxRect block)
{
    const size_t plane_size = (size_t)width * height;
    const float count = (float)(block.width * block.height);
    int64_t squares[3] = { 0 }, luma = 0;

    for (int y = block.y; y < block.y + block.height; y++) {
        for (size_t i = (size_t)y * width + block.x, end = i + block.width; i < end; i++) {
            luma += reference[i];
            for (int plane = 0; plane < 3; plane++) {
                const int difference =
                    reference[plane * plane_size + i] - encode[plane * plane_size + i];

                squares[plane] += difference * difference;
            }
        }
    }
    return (Block){ (float)(2 * squares[0] + squares[1] + squares[2]) / (2 * count),
                    (float)luma / count };
}

/* The weights fall towards the edges, so that a small fault lies in the region's middle. */
static double sum_region(const VxErrorMap *map, const Block *blocks, int middle_x, int middle_y)
{
    double sum = 0;

    for (int y = vx_max(middle_y - REGION_REACH, 0);
         y <= vx_min(middle_y + REGION_REACH, map->height - 1); y++)
        for (int x = vx_max(middle_x - REGION_REACH, 0);
             x <= vx_min(middle_x + REGION_REACH, map->width - 1); x++)
            sum += (double)blocks[y * map->width + x].error *
                   (REGION_REACH + 1 - abs(x - middle_x)) * (REGION_REACH + 1 - abs(y - middle_y));
    return sum;
}

static void find_worst_region(VxErrorMap *map, const Block *blocks, int side)
{
    double most = -1;

    for (int y = 0; y < map->height; y++) {
        for (int x = 0; x < map->width; x++) {
            const double sum = sum_region(map, blocks, x, y);

            if (sum > most) {
                most = sum;
                map->worst_x = x * side + side / 2;
                map->worst_y = y * side + side / 2;
            }
        }
    }
}

/* As the error grows, the block glows red, then yellow, and then white. */
static void paint(uint8_t *pixel, Block block, double scale)
{
    const double heat = sqrtf(block.error) / scale, backdrop = BACKDROP * block.luma / UINT8_MAX;

    for (int channel = 0; channel < 3; channel++) {
        const double glow = fmin(fmax(3 * heat - channel, 0), 1);

        pixel[channel] = (uint8_t)lround(UINT8_MAX * (glow + (1 - glow) * backdrop * (1 - heat)));
    }
}

bool vx_error_map_make(VxErrorMap *map, const uint8_t *reference, const uint8_t *encode, int width,
                       int height)
{
    const int side = vx_max(vx_ceil_div(vx_max(width, height), MOST_BLOCKS), LEAST_SIDE);
    const int across = vx_ceil_div(width, side), down = vx_ceil_div(height, side);
    Block *blocks = calloc((size_t)across * down, sizeof(*blocks));

    *map = (VxErrorMap){ .width = across, .height = down, .scale = LEAST_SCALE };
    if (!blocks || !(map->pixels = calloc((size_t)across * down, 3))) {
        free(blocks);
        return false;
    }
    for (int i = 0; i < across * down; i++) {
        const int x = i % across * side, y = i / across * side;
        const VxRect block = { x, y, vx_min(side, width - x), vx_min(side, height - y) };

        blocks[i] = measure_block(reference, encode, width, height, block);
        map->scale = fmax(map->scale, ceilf(sqrtf(blocks[i].error)));
    }
    for (int i = 0; i < across * down; i++)
        paint(map->pixels + 3 * i, blocks[i], map->scale);
    find_worst_region(map, blocks, side);
    free(blocks);
    return true;
}
