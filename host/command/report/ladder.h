/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Quality against bitrate: the rungs that waste bits, and how ladders compare. */

#ifndef VMAFX_HOST_COMMAND_REPORT_LADDER_H
#define VMAFX_HOST_COMMAND_REPORT_LADDER_H

#include "host/command/logs/bd_rate.h"
#include "host/command/report/rendition.h"

typedef struct VxLadder {
    char *name;
    VxRendition *rungs; /* the cheapest first */
    int nb_rungs;

    VxError difference; /* of two of its rungs' logs, as a predicate; empty if there is none */
    VxCurve curve;

    VxError obstacle; /* to a BD-rate against the first ladder; empty if there is none */
    VxBdRate bd_rate;
} VxLadder;

typedef struct VxLadders {
    VxLadder *ladders;
    int nb_ladders;
    VxRendition *renditions;
    int nb_renditions;

    /* These hold for the whole page. */
    int decimals;
    bool has_times;
} VxLadders;

/*
 * Sorts the renditions, marks the wasted rungs and computes the BD-rates. Each rendition must have
 * its ladder and cost already.
 */
int vx_ladders_analyse(VxLadders *all, VxError *error);

/* Returns the renditions in the order of lists and tables, in which a top rung comes first. */
static inline const VxRendition *vx_listed_rung(const VxLadders *all, int index)
{
    const VxRendition *sorted = &all->renditions[index];

    return &all->ladders[sorted->ladder].rungs[sorted->place];
}

void vx_ladders_free(VxLadders *all);

#endif /* VMAFX_HOST_COMMAND_REPORT_LADDER_H */
