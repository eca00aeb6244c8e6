/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How alike two inputs' thumbnails are, when one starts later than the other. */

#ifndef VMAFX_HOST_COMMAND_SCORE_LIKENESS_H
#define VMAFX_HOST_COMMAND_SCORE_LIKENESS_H

#include "host/command/score/thumbnails.h"

/* Each is a correlation, which is 1 at best. The last two are 0 where nothing moves. */
typedef struct VxLikeness {
    double picture;
    double change;   /* tells apart the frames of one scene */
    double activity; /* survives a crop, and added bars */
} VxLikeness;

static inline double vx_likeness_sum(VxLikeness likeness)
{
    return likeness.picture + likeness.change + likeness.activity;
}

/* Compares the first seconds with motion in two runs of thumbnails, in the best orientation. */
VxLikeness vx_likeness(const VxThumbnail *distorted, const VxThumbnail *reference, int count);

#endif /* VMAFX_HOST_COMMAND_SCORE_LIKENESS_H */
