/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pictures. The library allocates them, and the caller fills in their samples. */

#ifndef VMAFX_LIBVMAF_PICTURE_H
#define VMAFX_LIBVMAF_PICTURE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum VmafPixelFormat {
    VMAF_PIX_FMT_UNKNOWN,
    VMAF_PIX_FMT_YUV420P,
    VMAF_PIX_FMT_YUV422P,
    VMAF_PIX_FMT_YUV444P,
    VMAF_PIX_FMT_YUV400P,
};

typedef struct VmafRef VmafRef;

/*
 * The arrays are for Y, U and V. Subsampled sizes round down, and in 4:0:0 chroma is all zeros.
 * The struct may be moved by copying it.
 */
typedef struct VmafPicture {
    enum VmafPixelFormat pix_fmt;
    unsigned bpc; /* 8 to 16; above 8, a sample is the low bits of a uint16_t */
    unsigned w[3], h[3];
    ptrdiff_t stride[3]; /* in bytes */
    void *data[3];
    VmafRef *ref; /* this and `priv` are the library's */
    void *priv;
} VmafPicture;

/*
 * Overwrites the struct with a new picture, whose samples are 0. The planes follow each other in
 * one block, and their rows are padded to a multiple of 32 samples.
 */
int vmaf_picture_alloc(VmafPicture *pic, enum VmafPixelFormat pix_fmt, unsigned bpc, unsigned w,
                       unsigned h);

/* Gives the picture up, and zeroes the struct. On a zeroed struct it fails and does no harm. */
int vmaf_picture_unref(VmafPicture *pic);

#ifdef __cplusplus
}
#endif

#endif /* VMAFX_LIBVMAF_PICTURE_H */
