/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Carves buffers out of scratch memory, on the host or on the device. */

#ifndef VMAFX_KERNELS_ARENA_H
#define VMAFX_KERNELS_ARENA_H

#include "kernels/common.h"

#define VX_ALIGNMENT 64

/* With a null base an arena only measures, so one function both sizes and lays out the buffers. */
typedef struct VxArena {
    uint8_t *base;
    size_t used;
} VxArena;

/* Takes size bytes and returns the address `offset` bytes into them. */
VX_INLINE void *vx_arena_take_at(VxArena *arena, size_t size, size_t offset)
{
    const size_t position = arena->used + offset;

    arena->used += vx_align(size, VX_ALIGNMENT);
    return arena->base ? arena->base + position : NULL;
}

VX_INLINE void *vx_arena_take(VxArena *arena, size_t size)
{
    return vx_arena_take_at(arena, size, 0);
}

#endif /* VMAFX_KERNELS_ARENA_H */
