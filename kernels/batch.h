/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a feature gets from the CUDA backend: several frames, and a way to launch its kernels. */

#ifndef VMAFX_KERNELS_BATCH_H
#define VMAFX_KERNELS_BATCH_H

#include "kernels/arena.h"
#include "kernels/plane.h"

/* One frame does not fill a GPU, so a launch takes up to this many, one per blockIdx.z. */
#define VX_MAX_BATCH 16

#define VX_WARP 32 /* threads */

typedef struct VxBatchPlanes {
    VxPlane frame[VX_MAX_BATCH];
} VxBatchPlanes;

typedef struct VxBatchSums {
    uint64_t *frame[VX_MAX_BATCH];
} VxBatchSums;

typedef struct VxLaunch {
    int kernel; /* index into the feature's cuda_kernels */
    int blocks_x, blocks_y;
    int threads;
    const void *args; /* the kernel's one parameter, a struct */
} VxLaunch;

/* All addresses are the device's. Launches run in order, on one stream. */
typedef struct VxBatch {
    int nb_frames;
    VxBatchPlanes ref[VX_MAX_PLANES], dis[VX_MAX_PLANES];
    /* The reference's luma of pass->lag frames, the latest first. Other planes have no data. */
    VxBatchPlanes earlier[VX_MAX_LAG];
    VxBatchPlanes unscaled; /* what the scaler reads, in place of ref and dis */
    VxBatchPlanes scaled;   /* what the scaler or the conversion writes */
    VxBatchSums sums;       /* this pass's sums, zeroed */
    const void *constants;  /* a copy of pass->cuda_constants */
    uint8_t *scratch;       /* nb_frames * pass->cuda_scratch bytes, not initialised */

    int (*launch)(const struct VxBatch *batch, const VxLaunch *launch);
    void *opaque;
} VxBatch;

/* Takes an intermediate plane for every frame. Rows are aligned, and padded by 32 bytes or more. */
VX_INLINE void vx_batch_take_planes(VxBatchPlanes *planes, VxArena *arena, int nb_frames, int width,
                                    int height, int bytes)
{
    const size_t pitch = vx_align((size_t)width * bytes + 32, VX_ALIGNMENT);

    for (int i = 0; i < nb_frames; i++) {
        VxPlane *plane = &planes->frame[i];

        plane->data = (const uint8_t *)vx_arena_take(arena, pitch * height);
        plane->pitch = (ptrdiff_t)pitch;
        plane->width = width;
        plane->height = height;
        plane->bytes = plane->step = (uint8_t)bytes;
        plane->shift = 0;
        plane->mask = 0xffff;
    }
}

/* Whether both planes suit a kernel for 8-bit samples. A 16-bit kernel reads any plane. */
VX_INLINE bool vx_batch_is_8bit(const VxBatchPlanes *a, const VxBatchPlanes *b)
{
    return a->frame[0].bytes == 1 && b->frame[0].bytes == 1;
}

#endif /* VMAFX_KERNELS_BATCH_H */
