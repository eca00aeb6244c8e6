/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From files to a plan: probes them, finds the offsets, and cuts. */

#ifndef VMAFX_HOST_COMMAND_SCORE_PLANNING_H
#define VMAFX_HOST_COMMAND_SCORE_PLANNING_H

#include "host/command/score/machine.h"

/*
 * Takes the saved plan if it is still good, or else makes one, which is not saved yet. Meanwhile it
 * finds out about the machine, unless that is NULL: the plan is then for a cluster.
 */
int vx_plan_title(VxTitle *title, VxMachine *machine, VxError *error);

/* After VX_CANNOT_CUT: a new plan if a header has misled the old one, or else one pass. */
int vx_plan_again(VxTitle *title, const VxMachine *machine, VxError *error);

/* Says why there can be no parts, which `error` holds, and sets a plan of one pass. */
int vx_plan_one_pass(VxTitle *title, VxError *error);

#endif /* VMAFX_HOST_COMMAND_SCORE_PLANNING_H */
