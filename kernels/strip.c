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
    return vx_ring_take(arena, width, 1, bytes, 1, VX_MIRROR_PLAIN).data;
}

VxRing vx_ring_take(VxArena *arena, int width, int height, int bytes, int nb_slots, VxMirror mirror)
{
    /* An odd number of cache lines spreads a column over all cache sets. */
    const size_t pitch =
        vx_align((size_t)(width + 2 * VX_ROW_PADDING) * bytes, VX_ALIGNMENT) | VX_ALIGNMENT;

    return (VxRing){
        .data = vx_arena_take_at(arena, pitch * nb_slots, (size_t)VX_ROW_PADDING * bytes),
        .pitch = (ptrdiff_t)pitch,
        .nb_slots = nb_slots,
        .height = height,
        .mirror = mirror,
    };
}

VX_INLINE void mirror_columns(uint8_t *row, int width, ptrdiff_t bytes, int reach, VxMirror mirror)
{
    const int left = vx_mirror(-1, width, mirror), right = vx_mirror(width, width, mirror);

    for (int i = 0; i < reach; i++) {
        memcpy(row + (-1 - i) * bytes, row + vx_min(left + i, width - 1) * bytes, bytes);
        memcpy(row + (width + i) * bytes, row + vx_max(right - i, 0) * bytes, bytes);
    }
}

void vx_row_mirror(void *row, int width, int bytes, int reach, VxMirror mirror)
{
    if (bytes == 2)
        mirror_columns(row, width, 2, reach, mirror);
    else
        mirror_columns(row, width, 4, reach, mirror);
}
