/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Encoders give I- and P-frames more bits than B-frames. If n_subsample is in step with their
 * pattern, the frames that are scored do not stand for the others.
 */

#ifndef VMAFX_HOST_RESULTS_SUBSAMPLING_H
#define VMAFX_HOST_RESULTS_SUBSAMPLING_H

#include "host/results/stats.h"

typedef struct VxSubsamplingText {
    char text[384];
} VxSubsamplingText;

/* Returns the warning's text, or NULL. One pass and the merging of parts both give it. */
const char *vx_subsampling_warning(VxSubsamplingText *buffer, const VxStats *stats, int subsample);

#endif /* VMAFX_HOST_RESULTS_SUBSAMPLING_H */
