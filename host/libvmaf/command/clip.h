/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads Y4M and raw clips, once from start to end, so that they may be pipes. */

#ifndef VMAFX_HOST_LIBVMAF_COMMAND_CLIP_H
#define VMAFX_HOST_LIBVMAF_COMMAND_CLIP_H

#include "host/libvmaf/include/libvmaf/libvmaf.h"
#include "kernels/feature.h"

/* The layouts that a clip can have, from VMAF_PIX_FMT_YUV420P on, have these names. */
#define VX_NB_CLIP_LAYOUTS (VMAF_PIX_FMT_YUV444P + 1)
extern const char *const vx_clip_layouts[VX_NB_CLIP_LAYOUTS];

typedef struct VxClipFormat {
    unsigned width, height, depth;
    enum VmafPixelFormat layout;
    bool is_mono;   /* only luma is stored, and is read as 4:2:0 without colour */
    bool has_alpha; /* a fourth plane follows, and is dropped */
} VxClipFormat;

/* The caller opens and closes the file, and zeroes the rest. */
typedef struct VxClip {
    FILE *file;
    VxClipFormat format;
    bool is_y4m;
    bool may_be_interlaced; /* its header does not say that it is progressive */
    bool has_samples;       /* some have been read */
    int64_t nb_frames;      /* read so far */
    uint8_t *row;           /* for samples that are not kept */
} VxClip;

/* Reads the Y4M header, or takes the clip as raw if `raw` is not NULL. */
int vx_clip_start(VxClip *clip, const VxClipFormat *raw, VxError *error);

/*
 * Reads the next frame into a picture of the clip's size and layout, or with NULL drops it. If the
 * picture has more bits than the clip, the samples are shifted left. `has_frame` is set to false if
 * the clip ends before the frame begins.
 */
int vx_clip_read(VxClip *clip, const VmafPicture *picture, bool *has_frame, VxError *error);

void vx_clip_free(VxClip *clip);

#endif /* VMAFX_HOST_LIBVMAF_COMMAND_CLIP_H */
