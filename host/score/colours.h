/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tells the features that read colour what they will see of each input. */

#ifndef VMAFX_HOST_SCORE_COLOURS_H
#define VMAFX_HOST_SCORE_COLOURS_H

#include "host/score/plan.h"

/* Sets the plan's video, its colour views and its RGB formats, from its form and its setup. */
int vx_plan_describe_colours(VxPlan *plan, VxError *error);

#endif /* VMAFX_HOST_SCORE_COLOURS_H */
