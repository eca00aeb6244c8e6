/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A frame inside the pipeline. Queues and scorers share it, and the last of them releases it. */

#ifndef VMAFX_HOST_PIPELINE_FRAME_H
#define VMAFX_HOST_PIPELINE_FRAME_H

#include "host/vmafx_pipeline.h"

typedef struct VxFrame {
    int nb_users;
    VmafxPicture picture;
    int64_t serial;         /* counts the frames that its input has had */
    int64_t time, duration; /* in nanoseconds */
    VmafxFrameType type;
    bool is_scarce;

    /* A frame that is unlike its input's description can be passed through, but not read. */
    bool is_misfit;
    int width, height;
    char format_name[sizeof(((VmafxFormat *)0)->name)];
} VxFrame;

/* Takes the picture, also if it returns NULL because memory is short. */
VxFrame *vx_frame_wrap(VmafxPicture picture);

VxFrame *vx_frame_ref(VxFrame *frame);

/* Takes NULL too. */
void vx_frame_unref(VxFrame *frame);

/* A picture for a scorer, which keeps the frame alive until it is released. */
VmafxPicture vx_frame_lend(VxFrame *frame);

/* Frees a frame that has no other user, and returns its picture without releasing it. */
VmafxPicture vx_frame_unwrap(VxFrame *frame);

#endif /* VMAFX_HOST_PIPELINE_FRAME_H */
