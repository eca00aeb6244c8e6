/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Strips: the rows of a plane that one CPU task works on, copied into the thread's scratch memory
 * with their borders filled in. CPU kernels read only strips, so they know neither sample layouts
 * nor borders, and may run a few vectors past the end of a row.
 */

#ifndef VMAFX_KERNELS_STRIP_H
#define VMAFX_KERNELS_STRIP_H

#include "kernels/arena.h"
#include "kernels/cpu.h"
#include "kernels/plane.h"

/* Samples before and after every row that may be read and written. */
#define VX_ROW_PADDING 64

typedef struct VxStrip {
    uint8_t *data; /* column 0 of the first row held */
    ptrdiff_t pitch;
    int bytes;         /* per sample */
    int width, height; /* of the whole plane */
    VxRange rows;      /* the rows held, which may reach past the plane's top and bottom */
} VxStrip;

/* Scales one row of a plane to 16 bits. Reads nothing outside the row. */
typedef void VxFetchRow(uint16_t *dst, const VxPlane *plane, int y);
VxFetchRow VX_VERSIONS(vx_fetch_row);

/* One padded row; returns its column 0. */
void *vx_row_take(VxArena *arena, int width, int bytes);

/* A strip with room for max_rows. The caller sets which rows it holds. */
VxStrip vx_strip_take(VxArena *arena, int width, int height, int max_rows, int bytes);

VX_INLINE void *vx_strip_row(const VxStrip *strip, int y)
{
    return strip->data + (y - strip->rows.begin) * strip->pitch;
}

/* Fills `reach` columns on both sides of a row. */
void vx_row_mirror(void *row, int width, int bytes, int reach, VxMirror mirror);

/* Fills the borders, given the rows inside the plane. Their mirror images must be among them. */
void vx_strip_mirror(const VxStrip *strip, int reach, VxMirror mirror);

/* Makes a strip of 16-bit samples hold the given rows of a plane, with borders. */
void vx_strip_fetch(VxStrip *strip, const VxPlane *plane, VxRange rows, int reach, VxMirror mirror,
                    VxFetchRow *fetch_row);

#endif /* VMAFX_KERNELS_STRIP_H */
