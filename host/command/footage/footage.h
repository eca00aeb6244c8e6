/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Adds to a report what only the videos can tell: bitrate, keyframes, and the worst pictures. */

#ifndef VMAFX_HOST_COMMAND_FOOTAGE_FOOTAGE_H
#define VMAFX_HOST_COMMAND_FOOTAGE_FOOTAGE_H

#include "host/command/merge/part_set.h"
#include "host/command/report/report.h"
#include "host/command/score/title.h"

/*
 * The report must be that of the title's logs, in order, and the set must hold the parts behind
 * them. What cannot be had is left out or excused on the page. Only an interruption is an error.
 */
int vx_add_footage(VxReport *report, VxTitle *title, const VxPartSet *set, VxError *error);

#endif /* VMAFX_HOST_COMMAND_FOOTAGE_FOOTAGE_H */
