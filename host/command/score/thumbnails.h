/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The start of an input as tiny pictures at a constant rate, which an ffmpeg makes meanwhile. */

#ifndef VMAFX_HOST_COMMAND_SCORE_THUMBNAILS_H
#define VMAFX_HOST_COMMAND_SCORE_THUMBNAILS_H

#include "host/command/score/process.h"
#include "host/command/score/title.h"

#define VX_THUMBNAIL_SIDE  8
#define VX_THUMBNAIL_CELLS (VX_THUMBNAIL_SIDE * VX_THUMBNAIL_SIDE)

#define VX_THUMBNAIL_LAG 5 /* a change is measured over this many thumbnails */

#define VX_DETAIL_SIDE 32 /* of the pictures that ffmpeg gives */

/* All values are luma, in 8-bit levels. */
typedef struct VxThumbnail {
    float picture[VX_THUMBNAIL_CELLS]; /* less its mean */
    float change[VX_THUMBNAIL_CELLS];
    float picture_energy, change_energy; /* their sums of squares */
    float activity; /* the logarithm of the change in finer detail, which a crop hardly alters */
    bool moves;     /* by more than an encoder's noise */
} VxThumbnail;

typedef struct VxThumbnails {
    VxThumbnail *items;
    int count, capacity;
    bool has_ended;

    VxProcess process;
    uint16_t details[VX_THUMBNAIL_LAG + 1][VX_DETAIL_SIDE * VX_DETAIL_SIDE]; /* a ring */
} VxThumbnails;

/* Starts making up to `capacity` thumbnails. The caller closes them, also after an error. */
int vx_thumbnails_start(VxThumbnails *thumbnails, const VxTitle *title, const VxInput *input,
                        double rate, int capacity, VxError *error);

/* Waits until there are so many, or until the input has ended. */
int vx_thumbnails_read(VxThumbnails *thumbnails, int count, VxError *error);

void vx_thumbnails_close(VxThumbnails *thumbnails);

#endif /* VMAFX_HOST_COMMAND_SCORE_THUMBNAILS_H */
