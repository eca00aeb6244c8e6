/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A shot is one scored pair that the report is to show, and the way in which ffmpeg gets to it. */

#ifndef VMAFX_HOST_COMMAND_FOOTAGE_SHOT_H
#define VMAFX_HOST_COMMAND_FOOTAGE_SHOT_H

#include "host/backend/backend.h"
#include "host/command/footage/coding.h"
#include "host/command/merge/part_file.h"
#include "host/command/report/moments.h"

typedef struct VxShot {
    const VxTitle *title;
    int rendition;
    const VxPart *part;
    const double *row; /* of the part, with the pair's scores */
    VxFootage *footage;

    /* These are by VX_DISTORTED and VX_REFERENCE, and count the frames that leave any chain. */
    int64_t frames[VX_NB_INPUTS];
    bool seeks; /* by the lists of timestamps; or else it counts the frames from the start */

    VxCodedFrame coded[2]; /* the encode's frame, and the next; the size is 0 if unknown */
    bool is_confirmed;     /* the pictures have given the logged scores again */
} VxShot;

/* Where the decoding of one input begins. */
typedef struct VxCue {
    VxSpan span;       /* only `first` and `seek` are set */
    int64_t keyframe;  /* the frame at which the decoder starts */
    int64_t nb_before; /* frames that would have left the chain before `first` */
    int64_t decoded;   /* the input's frame that the shot is made of */
} VxCue;

/* Chooses the frames and the way there. The first five members of the shot must be set. */
void vx_shot_aim(VxShot *shot, const VxCoding *coding);

/* After a shot has shown other pictures, these try another way. They return false if none is left.
 */
bool vx_shot_aim_later(VxShot *shot);
bool vx_shot_aim_from_start(VxShot *shot);

const VxInput *vx_shot_input(const VxShot *shot, int side);

VxCue vx_shot_cue(const VxShot *shot, int side);

/* Returns the filters that lead from the cue up to `ending`, which then counts frames from 0. */
const char *vx_shot_chain(const VxShot *shot, int side, const char *ending, VxStrings *strings);

/* Puts the frame's size, and the commands that extract it, into the shot's footage. */
void vx_shot_describe(const VxShot *shot);

#endif /* VMAFX_HOST_COMMAND_FOOTAGE_SHOT_H */
