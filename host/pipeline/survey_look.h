/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The survey's look at one frame of the encode, which adds to its evidence. */

#ifndef VMAFX_HOST_PIPELINE_SURVEY_LOOK_H
#define VMAFX_HOST_PIPELINE_SURVEY_LOOK_H

#include "host/pipeline/rendition.h"

/* The reference frames that a frame of the encode may have been made from, in the order of time. */
typedef struct VxCandidates {
    VxFrame **frames;
    int count;
    int expected; /* the one that the timestamps point to */
    int match;    /* the one that it was made from, or -1 */
} VxCandidates;

/* Whether another frame of a pan or zoom would give this geometry too. */
bool vx_survey_may_be_motion(const VxRendition *rendition, const VxGeometry *geometry);

/* Takes a pair as it is, which is quick. If it does not fit, this sets the survey's wants_search.
 */
int vx_survey_glance(VxRendition *rendition, VxFrame *distorted, VxFrame *reference);

/* Looks for the frame in the candidates, in any place, size and orientation. */
int vx_survey_search(VxRendition *rendition, VxFrame *distorted, VxCandidates *candidates);

#endif /* VMAFX_HOST_PIPELINE_SURVEY_LOOK_H */
