/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * A take is one run of ffmpeg that decodes its way to one or more shots, and has the filter score
 * them again. A pair is shown only if it gives the logged scores to the last bit.
 */

#ifndef VMAFX_HOST_COMMAND_FOOTAGE_TAKE_H
#define VMAFX_HOST_COMMAND_FOOTAGE_TAKE_H

#include "host/command/footage/shot.h"
#include "host/command/score/task.h"

/* Its shots are of one rendition, in order. Decoding begins at the first one's cues. */
typedef struct VxTake {
    VxShot *shots;
    int count;
} VxTake;

typedef struct VxTakeLimits {
    VxResources resources; /* NVDEC is used only if the take suits it */
    size_t room;           /* in bytes, for the images of each shot */
} VxTakeLimits;

/* Divides a rendition's shots, which must be in order, into takes. Returns their count. */
int vx_plan_takes(VxTake *takes, VxShot *shots, int nb_shots);

/* Whether so much must be decoded that starting NVDEC is worth it. */
bool vx_take_suits_nvdec(const VxTake *take);

/* Gives the footage of each shot its images, or else an excuse. Any thread may call it. */
void vx_take_shoot(const VxTake *take, VxTakeLimits limits);

#endif /* VMAFX_HOST_COMMAND_FOOTAGE_TAKE_H */
