/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Scorers of one reference share the passes that read nothing else, such as motion. The first to be
 * sent a reference frame runs them, and lends its sums to the jobs of the others.
 */

#ifndef VMAFX_HOST_SCORE_SHARING_H
#define VMAFX_HOST_SCORE_SHARING_H

#include "host/score/scorer.h"

/* Puts the scorer in its sibling's ring, if there is one and the two do the same work. */
void vx_sharing_join(VmafxScorer *scorer, VmafxScorer *sibling);

/* Before a job is submitted: finds a lender, if it can. */
void vx_sharing_borrow(VmafxScorer *scorer, VxJob *job);

/* Once a job's own sums are complete, and its lender's: completes it, and serves its borrowers. */
void vx_sharing_settle(const VxPlan *plan, VxJob *job);

#endif /* VMAFX_HOST_SCORE_SHARING_H */
