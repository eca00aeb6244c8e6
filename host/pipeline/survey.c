/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/survey.h"

#include "host/pipeline/rendition.h"

bool vx_survey_may_adjust(const VxRendition *rendition)
{
    return rendition->shared->options.align;
}

int vx_survey_open(VxRendition *rendition)
{
    rendition->survey.is_open = rendition->survey.is_over = true;
    return 0;
}

int vx_survey_sample(VxRendition *rendition, VxFrame *distorted, VxFrame *reference)
{
    (void)rendition, (void)distorted, (void)reference;
    return 0;
}

int vx_survey_conclude(VxRendition *rendition)
{
    (void)rendition;
    return 0;
}

void vx_survey_free(VxSurvey *survey)
{
    (void)survey;
}
