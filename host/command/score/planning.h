/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From files to a plan: probes them, matches the renditions, and cuts. */

#ifndef VMAFX_HOST_COMMAND_SCORE_PLANNING_H
#define VMAFX_HOST_COMMAND_SCORE_PLANNING_H

#include "host/command/score/machine.h"

/*
 * Loads the saved plan if it is still valid, or else makes a new one, without saving it. It also
 * fills in `machine`. If that is NULL, the plan is for a cluster.
 */
int vx_plan_title(VxTitle *title, VxMachine *machine, VxError *error);

/*
 * Replaces a plan that has failed with VX_CANNOT_CUT, whose reason is in `error`. It lists every
 * packet, and cuts again if the timestamps are not those that a header suggested. Otherwise it
 * plans one pass.
 */
int vx_plan_again(VxTitle *title, const VxMachine *machine, VxError *error);

/* Tells the user why the title cannot be cut, and plans one pass. `reason` may be `error`. */
int vx_plan_one_pass(VxTitle *title, const VxError *reason, VxError *error);

#endif /* VMAFX_HOST_COMMAND_SCORE_PLANNING_H */
