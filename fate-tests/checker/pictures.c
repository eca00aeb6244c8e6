/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fate-tests/checker/pictures.h"

#include <math.h>
#include <stdlib.h>

#include "host/system/runtime.h"

#define PEAK 0xffff

enum { BANDS, NOISE, BINARY_NOISE, CHECKERS, FLAT, WAVES, ENHANCED, INVERTED, PATCHES };
enum { ALIGNED, CROPPED, ASKEW };

static uint32_t hash(uint64_t value)
{
    value = (value ^ value >> 31) * 0x9e3779b97f4a7c15;
    value = (value ^ value >> 29) * 0xd6e8feb86659fd93;
    return (uint32_t)(value >> 32);
}

int random_between(Random *random, int low, int high)
{
    return low + (int)(hash(++random->state) % (unsigned)(high - low + 1));
}

VmafxFormat test_format(int layout, int width, int height)
{
    /* clang-format off */
    static const VmafxFormat layouts[NB_LAYOUTS + NB_RGB_LAYOUTS] = {
        { "yuv420p",   0, 0,  8, 0, 3, 1, 1, { { 0, 0, 1 }, { 1, 0, 1 }, { 2, 0, 1 } } },
        { "nv12",      0, 0,  8, 0, 3, 1, 1, { { 0, 0, 1 }, { 1, 0, 2 }, { 1, 1, 2 } } },
        { "nv21",      0, 0,  8, 0, 3, 1, 1, { { 0, 0, 1 }, { 1, 1, 2 }, { 1, 0, 2 } } },
        { "yuv420p10", 0, 0, 10, 0, 3, 1, 1, { { 0, 0, 2 }, { 1, 0, 2 }, { 2, 0, 2 } } },
        { "p010",      0, 0, 10, 6, 3, 1, 1, { { 0, 0, 2 }, { 1, 0, 4 }, { 1, 2, 4 } } },
        { "p016",      0, 0, 16, 0, 3, 1, 1, { { 0, 0, 2 }, { 1, 0, 4 }, { 1, 2, 4 } } },
        { "uyvy422",   0, 0,  8, 0, 3, 1, 0, { { 0, 1, 2 }, { 0, 0, 4 }, { 0, 2, 4 } } },
        { "yuv422p12", 0, 0, 12, 0, 3, 1, 0, { { 0, 0, 2 }, { 1, 0, 2 }, { 2, 0, 2 } } },
        { "yuv444p",   0, 0,  8, 0, 3, 0, 0, { { 0, 0, 1 }, { 1, 0, 1 }, { 2, 0, 1 } } },
        { "yuv444p16", 0, 0, 16, 0, 3, 0, 0, { { 0, 0, 2 }, { 1, 0, 2 }, { 2, 0, 2 } } },
        { "yuv440p",   0, 0,  8, 0, 3, 0, 1, { { 0, 0, 1 }, { 1, 0, 1 }, { 2, 0, 1 } } },
        { "yuv410p",   0, 0,  8, 0, 3, 2, 2, { { 0, 0, 1 }, { 1, 0, 1 }, { 2, 0, 1 } } },
        { "gray",      0, 0,  8, 0, 1, 0, 0, { { 0, 0, 1 } } },
        { "gray14",    0, 0, 14, 0, 1, 0, 0, { { 0, 0, 2 } } },
        { "rgb24",     0, 0,  8, 0, 3, 0, 0, { { 0, 0, 3 }, { 0, 1, 3 }, { 0, 2, 3 } } },
        { "bgra",      0, 0,  8, 0, 3, 0, 0, { { 0, 2, 4 }, { 0, 1, 4 }, { 0, 0, 4 } } },
        { "gbrp10",    0, 0, 10, 0, 3, 0, 0, { { 2, 0, 2 }, { 0, 0, 2 }, { 1, 0, 2 } } },
        { "rgb48",     0, 0, 16, 0, 3, 0, 0, { { 0, 0, 6 }, { 0, 2, 6 }, { 0, 4, 6 } } },
    };
    /* clang-format on */
    VmafxFormat format = layouts[layout];

    format.width = width;
    format.height = height;
    return format;
}

const char *pattern_name(int pattern)
{
    static const char *const names[NB_PATTERNS] = {
        "bands", "noise",    "binary noise", "checkers", "flat",
        "waves", "enhanced", "inverted",     "patches",
    };

    return names[pattern];
}

static int waves(int x, int y, int scene, double amplitude)
{
    const double pace = 0.05 + 0.1 * (scene % 16);

    return (int)(PEAK / 2.0 + amplitude * sin(x * pace + scene % 7) * cos(y * pace * 0.7));
}

static int bands(int x, int y, int scene)
{
    const int across = 3 + scene % 23, height = scene % 3 ? 256 : 64;

    return (3000 + scene % 7 * 3000 + (x + y / (1 + scene % 4)) / across * height) % PEAK;
}

/* From 0 to PEAK, once clamped. */
static int sample_at(Drawing drawing, int x, int y)
{
    const uint64_t place = (uint64_t)drawing.scene << 40 | (uint64_t)y << 20 | (uint64_t)x << 1;
    const int shared = (int)(hash(place) & PEAK),
              own = (int)(hash(place + drawing.distorted) & PEAK);
    const int cell = 1 << drawing.scene % 5;

    if (drawing.pattern == PATCHES)
        drawing.pattern = (int)(hash(x / 13 + y / 11 * 4096 + drawing.scene) % PATCHES);
    switch (drawing.pattern) {
    case BANDS: /* of 8 bits and of 10, with specks, and texture for SpEED */
        return bands(x, y, drawing.scene + drawing.distorted) + (own % 32 ? 0 : own % 512) +
               (hash(x / 24 + y / 24 * 4096 + drawing.scene) % 8 ? 0 : shared % 8192);
    case NOISE:
        return own;
    case BINARY_NOISE:
        return (own % 8 ? shared : own) & 8 ? PEAK : 0;
    case CHECKERS:
        return ((x + drawing.distorted * (drawing.scene % 3)) / cell + y / cell) % 2 * PEAK;
    case FLAT:
        return (drawing.scene >> drawing.distorted & 1) * PEAK;
    case WAVES: /* with variances around VIF's threshold */
        return waves(x, y, drawing.scene, 900) + own % 1024;
    case ENHANCED:
        return waves(x, y, drawing.scene, drawing.distorted ? 30000 : 3000 << drawing.scene % 4) +
               shared % 512;
    default: /* INVERTED */
        return drawing.distorted ? PEAK - shared / 0x8000 * PEAK : shared / 0x8000 * PEAK;
    }
}

static void draw_component(const VxPlane *view, Drawing drawing)
{
    const unsigned significant = view->mask >> view->shift;

    for (int y = 0; y < view->height; y++) {
        uint8_t *sample = (uint8_t *)view->data + y * view->pitch;

        for (int x = 0; x < view->width; x++, sample += view->step) {
            /* The bits outside the depth keep their noise. */
            const unsigned value = vx_clamp(sample_at(drawing, x, y), 0, PEAK) >> view->shift;
            const unsigned stored =
                (value & significant) | (vx_plane_load(view, sample) & ~significant);

            for (int i = 0; i < view->bytes; i++)
                sample[i] = (uint8_t)(stored >> 8 * i);
        }
    }
}

/*
 * Half of the planes are aligned as a decoder's. The others are cropped views of such a plane, or
 * have any address and pitch. Some are upside down.
 */
static bool allocate_plane(TestPicture *test, const VxLayout *layout, int plane, Random *random)
{
    const size_t row_size = layout->planes[plane].row_size, rows = layout->planes[plane].rows;
    const int placing = vx_max(random_between(random, ALIGNED - 1, ASKEW), ALIGNED);
    const bool flipped = !random_between(random, 0, 4);
    const size_t offset = placing == ALIGNED ? 0 : random_between(random, 0, 17);
    const size_t pitch = placing == ASKEW ? row_size + random_between(random, 0, 9)
                                          : vx_align(offset + row_size, 64);
    const size_t last_row = offset + (rows - 1) * pitch;

    test->size[plane] = last_row + row_size;
    if (!(test->memory[plane] = vx_alloc_aligned(test->size[plane])))
        return false;
    for (size_t i = 0; i < test->size[plane]; i++)
        test->memory[plane][i] = (uint8_t)random_between(random, 0, 255);
    test->picture.data[plane] = test->memory[plane] + (flipped ? last_row : offset);
    test->picture.pitch[plane] = flipped ? -(ptrdiff_t)pitch : (ptrdiff_t)pitch;
    return true;
}

bool test_picture_draw(TestPicture *test, const VmafxFormat *format, Drawing drawing,
                       Random *random)
{
    const VxLayout layout = vx_layout(format, format->nb_components, true);
    VxPlane views[VX_MAX_PLANES];

    *test = (TestPicture){ 0 };
    for (int i = 0; i < VX_MAX_MEMORY_PLANES; i++)
        if (layout.planes[i].rows && !allocate_plane(test, &layout, i, random))
            return false;
    vx_picture_views(views, &test->picture, &layout);
    for (int i = 0; i < format->nb_components; i++, drawing.scene++)
        draw_component(&views[i], drawing);
    return true;
}

void test_picture_free(TestPicture *test)
{
    for (int i = 0; i < VX_MAX_MEMORY_PLANES; i++)
        vx_free_aligned(test->memory[i]);
}
