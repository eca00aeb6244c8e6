/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The size at which a rendition is scored, and whether that suits the models. */

#ifndef VMAFX_HOST_PIPELINE_SCORE_SIZE_H
#define VMAFX_HOST_PIPELINE_SCORE_SIZE_H

#include "host/pipeline/rendition.h"

/* Refuses score_size=model unless the first model's size is known. Call it before the next. */
int vx_score_size_check(const VxShared *shared, VxError *error);

/* Returns what the option score_size means for the reference's pictures, after any crop. */
VxScoreSize vx_score_size(const VxRendition *rendition);

/* Call it once the scorer is open. */
int vx_warn_about_model_size(VxRendition *rendition);

#endif /* VMAFX_HOST_PIPELINE_SCORE_SIZE_H */
