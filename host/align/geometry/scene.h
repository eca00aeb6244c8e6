/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pairs of pictures at full resolution with their bars: what the check and the refinement share. */

#ifndef VMAFX_HOST_ALIGN_GEOMETRY_SCENE_H
#define VMAFX_HOST_ALIGN_GEOMETRY_SCENE_H

#include "host/align/geometry/bars.h"
#include "host/align/geometry/fit.h"

/* With less detail than this, a picture is flat. */
#define VX_MIN_DETAIL 0.01

typedef struct VxScene {
    VxFitter *fitter;
    const VxImagePair *pairs;
    int nb_pairs;
    VxBars distorted_bars, reference_bars; /* those that all the pairs have */
} VxScene;

VxScene vx_scene_make(VxFitter *fitter, const VxImagePair *pairs, int nb_pairs, int orientation);

/* Sets the task's pairs, and its box to the content that both show. Fails if that is too little. */
bool vx_scene_overlap(const VxScene *scene, const VxMapping *mapping, VxFitTask *task);

/* Returns how many lines of the encode are padding at one end of an axis. */
int vx_scene_padding(const VxScene *scene, const VxMapping *mapping, const VxSpan box[2], int axis,
                     int end);

#endif /* VMAFX_HOST_ALIGN_GEOMETRY_SCENE_H */
