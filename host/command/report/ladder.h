/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Quality against bitrate: the rungs that waste bits, and how ladders compare. */

#ifndef VMAFX_HOST_COMMAND_REPORT_LADDER_H
#define VMAFX_HOST_COMMAND_REPORT_LADDER_H

#include "host/command/report/bd_rate.h"
#include "host/command/report/rendition.h"

/* Why scores cannot be compared. */
typedef enum VxObstacle {
    VX_OBSTACLE_NONE,
    VX_OBSTACLE_REFERENCES,
    VX_OBSTACLE_MODELS,
    VX_OBSTACLE_FEW_RUNGS,
    VX_OBSTACLE_NO_OVERLAP,
} VxObstacle;

typedef struct VxLadder {
    char *name;
    VxRendition *rungs; /* the cheapest first */
    int nb_rungs;

    VxObstacle inner_obstacle; /* to comparing its own rungs with each other */
    VxCurve curve;             /* the rungs that have a bitrate and are not dominated */

    VxObstacle obstacle; /* to a comparison with the first ladder */
    VxBdRate bd_rate;
} VxLadder;

typedef struct VxLadders {
    VxLadder *ladders;
    int nb_ladders;
    VxRendition *renditions;
    int nb_renditions;
} VxLadders;

/*
 * Sorts the renditions, marks the wasted rungs and computes the BD-rates. Each rendition must have
 * its ladder and bitrate already.
 */
int vx_ladders_analyse(VxLadders *all, VxError *error);

void vx_ladders_free(VxLadders *all);

#endif /* VMAFX_HOST_COMMAND_REPORT_LADDER_H */
