/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The size of each frame of an encode, and which are keyframes. */

#ifndef VMAFX_HOST_COMMAND_FOOTAGE_CODING_H
#define VMAFX_HOST_COMMAND_FOOTAGE_CODING_H

#include "host/command/report/series.h"
#include "host/command/score/title.h"

/* ffmpeg decodes no more frames than this to reach one, which bounds the time for a film. */
#define VX_MOST_DECODED_IN_VAIN 3000

/* The frames are in display order. There are none if they cannot be known. */
typedef struct VxCoding {
    VxCodedFrame *frames;
    size_t count;
    double mean_size;
} VxCoding;

/* Probes the inputs of which planning has skipped the packets, or a saved plan lacks them. */
int vx_list_frames_again(VxTitle *title, VxError *error);

/* The caller frees coding->frames, also after an error. */
int vx_coding_read(VxCoding *coding, const VxTitle *title, int rendition, VxError *error);

#endif /* VMAFX_HOST_COMMAND_FOOTAGE_CODING_H */
