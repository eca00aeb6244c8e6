/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Opens a rendition's scorer, for the size, colour and backend that it is to be scored with. */

#ifndef VMAFX_HOST_PIPELINE_SCORER_SETUP_H
#define VMAFX_HOST_PIPELINE_SCORER_SETUP_H

#include "host/pipeline/rendition.h"
#include "host/score/scorer.h"

/*
 * Opens it at once, so that errors come early, unless only the first frames can tell the pictures'
 * form. Then the first pair calls the second function.
 */
int vx_scorer_setup_start(VxRendition *rendition);
int vx_scorer_setup_open(VxRendition *rendition);

#endif /* VMAFX_HOST_PIPELINE_SCORER_SETUP_H */
