/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Tells what the survey has found. All of it follows from the rendition's fit and the
 * inputs' descriptions, so a part that is given the fit says what one pass says. Each `misfits` is
 * a set of VX_MISFIT_* that the fit names.
 */

#ifndef VMAFX_HOST_PIPELINE_SURVEY_FINDINGS_H
#define VMAFX_HOST_PIPELINE_SURVEY_FINDINGS_H

#include "host/pipeline/rendition.h"

/* No reader makes up for these, so the checks of time cannot tell which frames belong together. */
#define VX_MISLEADING_MISFITS                                                                      \
    (VX_MISFIT_ROTATION | VX_MISFIT_INTERLACE | VX_MISFIT_DISTORTED_DEPTH |                        \
     VX_MISFIT_REFERENCE_DEPTH | VX_MISFIT_TRANSFER | VX_MISFIT_DISTORTED_PQ |                     \
     VX_MISFIT_REFERENCE_PQ)

/* Gives each misfit its warning, adjustment or choice. */
int vx_survey_tell(VxRendition *rendition, int misfits);

/* Says what was left as it is, because the opening could not tell or found it right. */
int vx_survey_tell_unknowns(VxRendition *rendition);

#endif /* VMAFX_HOST_PIPELINE_SURVEY_FINDINGS_H */
