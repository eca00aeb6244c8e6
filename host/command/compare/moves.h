/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The ranges of frames in which a metric has moved. Only the largest moves are kept. */

#ifndef VMAFX_HOST_COMMAND_COMPARE_MOVES_H
#define VMAFX_HOST_COMMAND_COMPARE_MOVES_H

#include <stdbool.h>
#include <stddef.h>

#define VX_MOVES_KEPT 5 /* in each direction */

/* A frame of the baseline. */
typedef struct VxPlace {
    double number, time; /* the time is NaN if it is not known */
} VxPlace;

typedef struct VxMove {
    VxPlace first;
    double last; /* its number */
    double peak; /* the largest change of a frame in it, or 0 for no move */
} VxMove;

/* It starts out zeroed. */
typedef struct VxMoves {
    double threshold; /* a frame has moved if it has changed by more */
    VxMove open;
    VxMove kept[2][VX_MOVES_KEPT]; /* down and up, the largest first */
    size_t count;                  /* of all, kept or not */
} VxMoves;

/* Takes every frame in turn. A change of 0 or NaN ends the present move. */
void vx_moves_add(VxMoves *moves, VxPlace place, double change);

/* Ends the present move, lists the largest in the order of their frames, and returns how many. */
int vx_moves_list(VxMoves *moves, bool is_up_better, VxMove list[2 * VX_MOVES_KEPT]);

#endif /* VMAFX_HOST_COMMAND_COMPARE_MOVES_H */
