/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The text of a Y4M file: the line at its start, and the one before each frame. */

#ifndef VMAFX_HOST_LIBVMAF_COMMAND_Y4M_H
#define VMAFX_HOST_LIBVMAF_COMMAND_Y4M_H

#include "host/libvmaf/command/clip.h"

#define VX_Y4M_MAGIC "YUV4MPEG2 "

/* Sets the clip's format, and whether it may be interlaced. */
int vx_y4m_read_header(VxClip *clip, VxError *error);

int vx_y4m_read_frame_line(FILE *file, VxError *error);

#endif /* VMAFX_HOST_LIBVMAF_COMMAND_Y4M_H */
