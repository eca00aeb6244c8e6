/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* libvmaf's pictures, the pools that they may come from, and how the engine sees them. */

#ifndef VMAFX_HOST_LIBVMAF_PICTURE_H
#define VMAFX_HOST_LIBVMAF_PICTURE_H

#include "host/libvmaf/cuda_state.h"

typedef enum VxPictureMemory {
    VX_MEMORY_REUSED,  /* on the host; a picture keeps the samples of its last use */
    VX_MEMORY_CLEARED, /* on the host */
    VX_MEMORY_PINNED,  /* on the host, page-locked and cleared */
    VX_MEMORY_DEVICE,
} VxPictureMemory;

typedef struct VxPicturePool VxPicturePool;

/*
 * `shape` has the pictures' pix_fmt, bpc, w[0] and h[0]. `cuda` is needed for pinned and device
 * memory, and else may be NULL.
 */
int vx_picture_pool_open(VxPicturePool **pool, const VmafPicture *shape, VxPictureMemory memory,
                         VmafCudaState *cuda, VxError *error);

/* Gives a spare picture, or a new one. Any thread may call this. */
int vx_picture_pool_fetch(VxPicturePool *pool, VmafPicture *picture, VxError *error);

/* The pool may be NULL. It lives on until its last picture has come back. */
void vx_picture_pool_close(VxPicturePool *pool);

/* Tells whether the library has made the picture, and it has not been given up. */
bool vx_picture_is_live(const VmafPicture *picture);

/* Only pix_fmt, bpc, w[0] and h[0] are read. */
int vx_picture_format(const VmafPicture *picture, VmafxFormat *format, VxError *error);

/* Describes a live picture, without taking a share of it. */
VmafxPicture vx_picture_describe(const VmafPicture *picture);

/* Takes the share that the description's release() gives up. */
void vx_picture_share(const VmafxPicture *described);

#endif /* VMAFX_HOST_LIBVMAF_PICTURE_H */
