/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which frames of the encode the survey looks at, and how one adds to its evidence. */

#ifndef VMAFX_HOST_PIPELINE_SURVEY_LOOK_H
#define VMAFX_HOST_PIPELINE_SURVEY_LOOK_H

#include "host/pipeline/rendition.h"

#define VX_LOOK_GAP     7    /* frames this far apart meet every phase of a telecine */
#define VX_LAST_LOOK    7200 /* is the last frame that is looked at, if all before are flat */
#define VX_MAX_SEARCHES 4    /* in the opening, and as many again later */

/* The reference frames that a frame of the encode may have been made from, in the order of time. */
typedef struct VxCandidates {
    VxFrame **frames;
    int count;
    int expected; /* the one that the timestamps point to */
    int match;    /* the one that it was made from, or -1 */
} VxCandidates;

/* Call it after each look, with the frame's serial. */
void vx_survey_plan_next_look(VxSurvey *survey, int64_t frame);

bool vx_survey_has_seen_enough(const VxSurvey *survey);

/* Whether another frame of a pan or zoom would give this geometry too. */
bool vx_survey_may_be_motion(const VxRendition *rendition, const VxGeometry *geometry);

/* Takes a pair as it is, which is quick. If it does not fit, this sets the survey's wants_search.
 */
int vx_survey_glance(VxRendition *rendition, VxFrame *distorted, VxFrame *reference);

/* Looks for the frame in the candidates, in any place, size and orientation. */
int vx_survey_search(VxRendition *rendition, VxFrame *distorted, VxCandidates *candidates);

#endif /* VMAFX_HOST_PIPELINE_SURVEY_LOOK_H */
