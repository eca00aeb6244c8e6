/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Corrects what the survey has found. Each `misfits` is a set of VX_MISFIT_* that the fit names. */

#ifndef VMAFX_HOST_PIPELINE_SURVEY_APPLY_H
#define VMAFX_HOST_PIPELINE_SURVEY_APPLY_H

#include "host/pipeline/rendition.h"

/* The misfits that this rendition corrects if they show in time. */
int vx_survey_correctable(const VxRendition *rendition);

/* Sets the rendition's readers and what is applied. Call it once, before the first pair. */
int vx_survey_apply(VxRendition *rendition, int misfits);

#endif /* VMAFX_HOST_PIPELINE_SURVEY_APPLY_H */
