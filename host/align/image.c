/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/align/image.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A thumbnail's finest level has at most so many samples, and the others add a third. */
#define THUMBNAIL_SAMPLES (VX_MAX_THUMBNAIL_BYTES / 2 * 3 / 4)

/* Levels stop at this size, and the first that a full image computes is smaller by this factor. */
#define MIN_LEVEL_SIZE 8
#define FIRST_FACTOR   4

/* Loops of this fixed length are vectorized at -O2. */
#define RUN 16

/* Adds a row's samples, scaled to 16 bits, to the sums. */
static void add_row(uint32_t *restrict sums, const VxPlane *plane, int y, int count)
{
    const uint8_t *restrict row = plane->data + y * plane->pitch;
    const int shift = plane->shift;
    const uint16_t mask = plane->mask;
    int x = 0;

    if (plane->step == 1) {
        for (; x + RUN <= count; x += RUN, row += RUN, sums += RUN)
            for (int i = 0; i < RUN; i++)
                sums[i] += (uint16_t)(row[i] << shift) & mask;
    } else if (plane->step == 2 && plane->bytes == 2) {
        for (; x + RUN <= count; x += RUN, row += 2 * RUN, sums += RUN)
            for (int i = 0; i < RUN; i++)
                sums[i] += (uint16_t)((row[2 * i] | row[2 * i + 1] << 8) << shift) & mask;
    }
    for (; x < count; x++, row += plane->step)
        *sums++ += vx_plane_scaled(plane, row);
}

/* Returns the means of squares of `factor` samples a side, which it has written to `samples`. */
static VxPlane shrink(const VxPlane *source, int factor, uint16_t *samples, uint32_t *sums)
{
    const int width = source->width / factor, height = source->height / factor;
    const double scale = 1.0 / factor / factor;
    uint8_t *bytes = (uint8_t *)samples;

    for (int y = 0; y < height; y++) {
        memset(sums, 0, source->width * sizeof(*sums));
        for (int i = 0; i < factor; i++)
            add_row(sums, source, y * factor + i, width * factor);
        for (int x = 0; x < width; x++, bytes += 2) {
            int64_t sum = 0;
            int mean;

            for (int i = 0; i < factor; i++)
                sum += sums[x * factor + i];
            mean = (int)((double)sum * scale + 0.5);
            bytes[0] = mean & 0xff;
            bytes[1] = mean >> 8;
        }
    }
    return (VxPlane){ (uint8_t *)samples, 2 * width, width, height, 2, 2, 0, 0xffff };
}

/* Adds a level that is smaller than the picture by `factor`, and then its halves. */
static int add_levels(VxImage *image, const VxPlane *luma, int factor)
{
    const size_t count = (size_t)(luma->width / factor) * (luma->height / factor);
    uint32_t *sums = malloc(luma->width * sizeof(*sums));
    uint16_t *samples = image->memory = malloc((count + count / 3 + 1) * sizeof(*samples));
    VxImageLevel level = { *luma, 1 };

    if (!sums || !samples) {
        free(sums);
        vx_image_free(image);
        return -ENOMEM;
    }
    do {
        level.plane = shrink(&level.plane, factor, samples, sums);
        level.factor *= factor;
        image->levels[image->nb_levels++] = level;
        samples += level.plane.width * level.plane.height;
        factor = 2;
    } while (vx_min(level.plane.width, level.plane.height) >= 2 * MIN_LEVEL_SIZE &&
             image->nb_levels < VX_MAX_IMAGE_LEVELS);
    free(sums);
    return 0;
}

int vx_image_wrap(VxImage *image, const VxPlane *luma)
{
    *image = (VxImage){ luma->width, luma->height, 1, { { *luma, 1 } }, NULL };
    if (vx_min(luma->width, luma->height) < FIRST_FACTOR * MIN_LEVEL_SIZE)
        return 0;
    return add_levels(image, luma, FIRST_FACTOR);
}

int vx_image_thumbnail(VxImage *image, const VxPlane *luma)
{
    int factor = 1;

    *image = (VxImage){ .width = luma->width, .height = luma->height };
    while ((int64_t)(luma->width / factor) * (luma->height / factor) >= THUMBNAIL_SAMPLES)
        factor++;
    return add_levels(image, luma, factor);
}

void vx_image_free(VxImage *image)
{
    free(image->memory);
    *image = (VxImage){ 0 };
}
