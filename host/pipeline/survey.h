/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Measures how a rendition's pictures relate to the reference's in space and in colour. It then
 * warns, or with align=auto corrects the pictures that are scored.
 */

#ifndef VMAFX_HOST_PIPELINE_SURVEY_H
#define VMAFX_HOST_PIPELINE_SURVEY_H

#include "host/pipeline/frame.h"

typedef struct VxSurvey {
    bool is_open;        /* pairs may be scored */
    bool is_over;        /* it needs no further sample */
    bool explains_times; /* a fault that it has named would mislead the checks of time */
} VxSurvey;

struct VxRendition;

/* Whether the pictures that are scored may depend on the survey. */
bool vx_survey_may_adjust(const struct VxRendition *rendition);

/*
 * Call it before the first pair, until is_open is set. Meanwhile the rendition's state says which
 * input it needs, and the frames stay in their queues. The offset's frames have left those already.
 */
int vx_survey_open(struct VxRendition *rendition);

/* Call it with each pair, before that is sent. It looks at few of them, and holds none. */
int vx_survey_sample(struct VxRendition *rendition, VxFrame *distorted, VxFrame *reference);

/* Call it after the last pair. */
int vx_survey_conclude(struct VxRendition *rendition);

void vx_survey_free(VxSurvey *survey);

#endif /* VMAFX_HOST_PIPELINE_SURVEY_H */
