/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/frame.h"

#include <stdlib.h>

#include "host/score/picture.h"

VxFrame *vx_frame_wrap(VmafxPicture picture)
{
    VxFrame *frame = malloc(sizeof(*frame));

    if (frame)
        *frame = (VxFrame){ .nb_users = 1, .picture = picture };
    else
        vx_picture_release(&picture);
    return frame;
}

VxFrame *vx_frame_ref(VxFrame *frame)
{
    frame->nb_users++;
    return frame;
}

void vx_frame_unref(VxFrame *frame)
{
    if (!frame || --frame->nb_users)
        return;
    vx_picture_release(&frame->picture);
    free(frame);
}

static void release_lent(void *frame)
{
    vx_frame_unref(frame);
}

VmafxPicture vx_frame_lend(VxFrame *frame)
{
    VmafxPicture picture = frame->picture;

    picture.release = release_lent;
    picture.opaque = vx_frame_ref(frame);
    return picture;
}

VmafxPicture vx_frame_unwrap(VxFrame *frame)
{
    const VmafxPicture picture = frame->picture;

    free(frame);
    return picture;
}
