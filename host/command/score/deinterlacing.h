/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds by samples which deinterlacer an encode went through. */

#ifndef VMAFX_HOST_COMMAND_SCORE_DEINTERLACING_H
#define VMAFX_HOST_COMMAND_SCORE_DEINTERLACING_H

#include "host/command/score/trial.h"

/*
 * Sets the correction's deinterlacer and parity, unless none fits clearly better than the reference
 * as it is. `trial` is the one that has found the encode deinterlaced.
 */
int vx_choose_deinterlacer(const VxTitle *title, int rendition, const VxTrial *trial,
                           VxCorrection *correction, VxError *error);

#endif /* VMAFX_HOST_COMMAND_SCORE_DEINTERLACING_H */
