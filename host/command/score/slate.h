/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Searches for a slate or pre-roll of up to two minutes, before either input. */

#ifndef VMAFX_HOST_COMMAND_SCORE_SLATE_H
#define VMAFX_HOST_COMMAND_SCORE_SLATE_H

#include "host/command/score/title.h"

#define VX_MAX_SLATES 3

/* Each is right to within a few frames if it is right at all, which only a trial can tell. */
typedef struct VxSlates {
    VxSlate items[VX_MAX_SLATES]; /* the likeliest first */
    int count;
    bool is_sure; /* of the first, since the pictures move alike there */
} VxSlates;

/* The search takes less than 10 MB. */
int vx_find_slates(const VxTitle *title, int rendition, VxSlates *slates, VxError *error);

#endif /* VMAFX_HOST_COMMAND_SCORE_SLATE_H */
