/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs parts on this machine, as many at once as it has workers. */

#ifndef VMAFX_HOST_COMMAND_SCORE_SCHEDULE_H
#define VMAFX_HOST_COMMAND_SCORE_SCHEDULE_H

#include "host/command/merge/part_set.h"
#include "host/command/score/machine.h"

/*
 * A part is finished if each rendition has a readable file of it that belongs to this plan. If so,
 * this adds those files to the set.
 */
int vx_collect_part(const VxTitle *title, int part, VxPartSet *set, bool *is_finished,
                    VxError *error);

/* Collects the parts from `first` to `last`, and scores those that are not finished. */
int vx_run_parts(VxTitle *title, const VxMachine *machine, int first, int last, VxPartSet *set,
                 VxError *error);

#endif /* VMAFX_HOST_COMMAND_SCORE_SCHEDULE_H */
