/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/strip.h"

#include <string.h>

#include "kernels/cpu.h"

void vx_fetch_row_c(uint16_t *dst, const VxPlane *plane, int y)
{
    const VxPlane view = *plane;

    for (int x = 0; x < view.width; x++)
        dst[x] = (uint16_t)vx_plane_sample(&view, x, y);
}

void *vx_row_take(VxArena *arena, int width, int bytes)
{
    return vx_strip_take(arena, width, 1, 1, bytes).data;
}

VxStrip vx_strip_take(VxArena *arena, int width, int height, int max_rows, int bytes)
{
    /* An odd number of cache lines spreads a column over all cache sets. */
    const size_t pitch =
        vx_align((size_t)(width + 2 * VX_ROW_PADDING) * bytes, VX_ALIGNMENT) | VX_ALIGNMENT;

    return (VxStrip){
        .data = vx_arena_take_at(arena, pitch * max_rows, (size_t)VX_ROW_PADDING * bytes),
        .pitch = (ptrdiff_t)pitch,
        .bytes = bytes,
        .width = width,
        .height = height,
    };
}

VX_INLINE void mirror_columns(uint8_t *row, int width, ptrdiff_t bytes, int reach, VxMirror mirror)
{
    for (int i = 0; i < reach; i++) {
        const int left = -1 - i, right = width + i;

        memcpy(row + left * bytes, row + vx_mirror(left, width, mirror) * bytes, bytes);
        memcpy(row + right * bytes, row + vx_mirror(right, width, mirror) * bytes, bytes);
    }
}

void vx_row_mirror(void *row, int width, int bytes, int reach, VxMirror mirror)
{
    if (bytes == 2)
        mirror_columns(row, width, 2, reach, mirror);
    else
        mirror_columns(row, width, 4, reach, mirror);
}

void vx_strip_mirror(const VxStrip *strip, int reach, VxMirror mirror)
{
    const VxRange inside = vx_range_clip(strip->rows, strip->height);

    for (int y = strip->rows.begin; y < strip->rows.end; y++) {
        if (!vx_range_has(inside, y))
            memcpy(vx_strip_row(strip, y), vx_strip_row(strip, vx_mirror(y, strip->height, mirror)),
                   (size_t)strip->width * strip->bytes);
        vx_row_mirror(vx_strip_row(strip, y), strip->width, strip->bytes, reach, mirror);
    }
}

void vx_strip_fetch(VxStrip *strip, const VxPlane *plane, VxRange rows, int reach, VxMirror mirror,
                    VxFetchRow *fetch_row)
{
    strip->rows = rows;
    for (int y = rows.begin; y < rows.end; y++) {
        uint16_t *row = vx_strip_row(strip, y);

        fetch_row(row, plane, vx_mirror(y, plane->height, mirror));
        vx_row_mirror(row, plane->width, sizeof(*row), reach, mirror);
    }
}
