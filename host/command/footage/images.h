/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes the images of a moment out of a pair file. ffmpeg converts and compresses them. */

#ifndef VMAFX_HOST_COMMAND_FOOTAGE_IMAGES_H
#define VMAFX_HOST_COMMAND_FOOTAGE_IMAGES_H

#include "host/command/report/moments.h"
#include "host/pipeline/pair_file.h"

/*
 * The images take at most `room` bytes together. Temporary files go beside the pair file. After an
 * error the footage has no images, but may have the frame's type.
 */
int vx_make_images(VxFootage *footage, const char *pair_file, const char *ffmpeg, size_t room,
                   VxError *error);

#endif /* VMAFX_HOST_COMMAND_FOOTAGE_IMAGES_H */
