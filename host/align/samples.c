/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/align/samples.h"

#include <math.h>

#define GRID 64 /* each check reads GRID x GRID places */

#define FLAT_SPREAD (8 * 256) /* eight 8-bit levels */

VxSamples vx_samples_crop(const VxSamples *samples, VxRect region)
{
    VxSamples view = *samples;

    for (int i = 0; i < view.nb_planes && region.width; i++) {
        const int across = i ? view.log2_chroma_w : 0, down = i ? view.log2_chroma_h : 0;
        VxPlane *plane = &view.planes[i];

        plane->data +=
            (region.y >> down) * plane->pitch + (ptrdiff_t)(region.x >> across) * plane->step;
        plane->width = region.width >> across;
        plane->height = region.height >> down;
    }
    return view;
}

static int place(int index, int length)
{
    return (2 * index + 1) * length / (2 * GRID);
}

bool vx_samples_are_flat(const VxPlane *plane)
{
    int least = UINT16_MAX, most = 0;

    for (int row = 0; row < GRID && most - least <= FLAT_SPREAD; row++) {
        for (int i = 0; i < GRID; i++) {
            const int sample =
                (int)vx_plane_sample(plane, place(i, plane->width), place(row, plane->height));

            least = vx_min(least, sample);
            most = vx_max(most, sample);
        }
    }
    return most - least <= FLAT_SPREAD;
}

bool vx_samples_exceed_depth(const VxPlane *plane)
{
    int count = 0;

    for (int row = 0; row < GRID && plane->bytes > 1; row++) {
        const uint8_t *samples = plane->data + place(row, plane->height) * plane->pitch;

        for (int i = 0; i < GRID; i++) {
            const uint8_t *sample = samples + (ptrdiff_t)place(i, plane->width) * plane->step;

            count += vx_plane_load(plane, sample) << plane->shift > UINT16_MAX;
        }
    }
    return count > GRID * GRID / 50;
}

/* The cubic of Keys with a = -0.75, which is a little sharper than most scalers. */
static double cubic(double distance)
{
    const double d = fabs(distance);

    return d < 1 ? (1.25 * d - 2.25) * d * d + 1 : ((-0.75 * d + 3.75) * d - 6) * d + 3;
}

/* The sample at x and y, in 8-bit levels, if the plane were scaled to the size of `frame`. */
static double interpolate(const VxPlane *plane, const VxPlane *frame, int x, int y)
{
    const double across = (x + 0.5) * plane->width / frame->width - 0.5;
    const double down = (y + 0.5) * plane->height / frame->height - 0.5;
    const int left = (int)floor(across) - 1, top = (int)floor(down) - 1;
    double sum = 0;

    if (plane == frame)
        return vx_plane_sample(plane, x, y) / 256.0;
    for (int row = top; row < top + 4; row++)
        for (int i = left; i < left + 4; i++)
            sum += cubic(row - down) * cubic(i - across) *
                   vx_plane_sample(plane, vx_clamp(i, 0, plane->width - 1),
                                   vx_clamp(row, 0, plane->height - 1));
    return sum / 256;
}

static double laplacian(const VxPlane *plane, const VxPlane *frame, int x, int y)
{
    return 4 * interpolate(plane, frame, x, y) - interpolate(plane, frame, x - 1, y) -
           interpolate(plane, frame, x + 1, y) - interpolate(plane, frame, x, y - 1) -
           interpolate(plane, frame, x, y + 1);
}

/* Sharpening makes the smaller plane's detail stronger, which is not detail of its own. */
bool vx_samples_have_more_detail(const VxPlane *larger, const VxPlane *smaller)
{
    const double rounding = GRID * GRID * 20.0 / 12; /* what rounding to 8 bits adds to a sum */
    double own = 0, other = rounding, shared = 0;

    if (larger->width < 3 || larger->height < 3)
        return false;
    for (int row = 0; row < GRID; row++) {
        for (int i = 0; i < GRID; i++) {
            /* The places are staggered, so that they do not all meet the edges of coded blocks. */
            const int x = 1 + (place(i, larger->width - 2) + row) % (larger->width - 2);
            const int y = 1 + (place(row, larger->height - 2) + i) % (larger->height - 2);
            const double a = laplacian(larger, larger, x, y), b = laplacian(smaller, larger, x, y);

            own += a * a;
            other += b * b;
            shared += a * b;
        }
    }
    return own > 1.5 * other && shared * shared < own * other / 2;
}
