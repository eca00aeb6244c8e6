/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the inputs' tags and sizes tell the survey. */

#ifndef VMAFX_HOST_PIPELINE_SURVEY_CLUES_H
#define VMAFX_HOST_PIPELINE_SURVEY_CLUES_H

#include "host/align/evidence.h"
#include "host/pipeline/reader.h"

/* The first frames must have completed the inputs' descriptions. */
VxClues vx_read_clues(const VxReader *distorted, const VxReader *reference);

/* If one input is RGB: VX_MISFIT_MATRIX and VX_MISFIT_RANGE, where the other has no such tag. */
int vx_missing_colour_tags(const VxPipelineInput *distorted, const VxPipelineInput *reference);

/* "PQ", "HLG", "SDR", or NULL without a tag. */
const char *vx_transfer_name(const VxPipelineInput *input);

/* Width over height on a screen. */
double vx_shown_aspect(const VxPipelineInput *input);

#endif /* VMAFX_HOST_PIPELINE_SURVEY_CLUES_H */
