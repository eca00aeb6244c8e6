/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Improves a mapping that is nearly right, by Gauss-Newton steps on the detail of tiles of both
 * pictures, and tells how exact the result is.
 */

#ifndef VMAFX_HOST_ALIGN_GEOMETRY_FIT_H
#define VMAFX_HOST_ALIGN_GEOMETRY_FIT_H

#include "host/align/geometry/patch.h"

/* Of all pairs together. */
#define VX_MAX_TILES 384

/* A smaller picture has too few samples to tell anything. */
static inline bool vx_can_fit(const VxImage *image)
{
    return vx_min(image->width, image->height) >= 24;
}

typedef struct VxFitTask {
    const VxImagePair *pairs;
    int nb_pairs;
    VxSpan box[2]; /* the part of the encode that is compared */
    /* The distance between samples, in the coarser picture's pixels. A start may be off by that. */
    double step;
    int max_tiles; /* in each pair; they are spread over the box if they cannot cover it */
} VxFitTask;

/* The covariance of a map's errors at the two ends of a span, in the encode's pixels. */
typedef struct VxAxisError {
    VxSpan span;
    double start, end, both;
} VxAxisError;

typedef struct VxEstimate {
    VxMapping mapping;
    VxAxisError errors[2];
    double residual; /* as in VxGeometry, before the last step */
    double detail;   /* the mean square of the flatter picture's detail, in 8-bit levels */
} VxEstimate;

typedef struct VxFitter VxFitter;

/* Returns NULL if memory is short. */
VxFitter *vx_fitter_alloc(void);

/* Frees the fitter. Returns -ENOMEM if memory was short at any time, and else 0. */
int vx_fitter_close(VxFitter *fitter);

VxScratch *vx_fitter_scratch(VxFitter *fitter);

/* Takes up to `max_steps` steps. With 0, it only measures the residual and the detail. */
VxEstimate vx_fit(VxFitter *fitter, const VxFitTask *task, VxMapping start, int max_steps);

/* Returns the step at which the box has about so many samples. */
double vx_fit_step(const VxSpan box[2], const VxMapping *mapping, int nb_samples);

/* Returns the larger standard deviation of an axis, in the coarser picture's pixels. */
double vx_estimate_deviation(const VxEstimate *estimate, int axis);

/* Returns how far apart two maps are at the worse end of a span, in the encode's pixels. */
double vx_map_distance(VxAxisMap a, VxAxisMap b, VxSpan span);

#endif /* VMAFX_HOST_ALIGN_GEOMETRY_FIT_H */
