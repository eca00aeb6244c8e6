/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Has a rendition's pairs scored, and passes the scores to its log and to its checks. */

#ifndef VMAFX_HOST_PIPELINE_SCORING_H
#define VMAFX_HOST_PIPELINE_SCORING_H

#include "host/pipeline/rendition.h"

/* Call it once the backend is open. For pictures in device memory, the scorer waits for a pair. */
int vx_scoring_start(VxRendition *rendition);

bool vx_scoring_is_full(const VxRendition *rendition);

/* The scorer must not be full. It takes references of its own to the frames. */
int vx_scoring_send(VxRendition *rendition, VxFrame *distorted, VxFrame *reference,
                    VmafxOrigin origin, VmafxRole role, const VxCheckedPair *checked);

/* Says that no pair follows. */
void vx_scoring_end(VxRendition *rendition);

/* Works as vmafx_scorer_receive() does. */
int vx_scoring_receive(VxRendition *rendition, VmafxScores *scores, bool wait);

/* Brings the checks to their verdicts. Nothing is received after that. */
int vx_scoring_conclude(VxRendition *rendition);

#endif /* VMAFX_HOST_PIPELINE_SCORING_H */
