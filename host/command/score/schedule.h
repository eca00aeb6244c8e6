/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs parts on this machine, as many at once as it has workers. */

#ifndef VMAFX_HOST_COMMAND_SCORE_SCHEDULE_H
#define VMAFX_HOST_COMMAND_SCORE_SCHEDULE_H

#include "host/command/merge/part_set.h"
#include "host/command/score/machine.h"

/*
 * Adds a part's files to the set if all of them are finished, and of this plan. Returns 1 if so,
 * else 0 or an error.
 */
int vx_collect_part(const VxTitle *title, int part, VxPartSet *set, VxError *error);

/* Collects the parts from `first` to `last`, and scores those that are not finished. */
int vx_run_parts(VxTitle *title, const VxMachine *machine, int first, int last, VxPartSet *set,
                 VxError *error);

#endif /* VMAFX_HOST_COMMAND_SCORE_SCHEDULE_H */
