/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A rendition's worst moments, and what is known of why they are bad. */

#ifndef VMAFX_HOST_COMMAND_REPORT_MOMENTS_H
#define VMAFX_HOST_COMMAND_REPORT_MOMENTS_H

#include "host/align/alignment.h"
#include "host/command/text.h"

#define VX_MAX_MOMENTS 5

typedef enum VxImageKind {
    VX_IMAGE_REFERENCE,
    VX_IMAGE_ENCODE,
    VX_IMAGE_REFERENCE_CROP,
    VX_IMAGE_ENCODE_CROP,
    VX_IMAGE_ERROR_MAP,
    VX_NB_IMAGES,
} VxImageKind;

typedef struct VxJpeg {
    uint8_t *data;
    size_t size;
} VxJpeg;

/* What only the videos can tell, and so only `vmafx score` fills in. Zero stands for unknown. */
typedef struct VxFootage {
    VmafxFrameType type;
    bool is_keyframe;
    double size, mean_size; /* in bytes: of this frame, and of the encode's average one */
    VxStrings commands;     /* that extract the encode's frame, and the reference's */

    VxJpeg images[VX_NB_IMAGES]; /* all or none */
    int width, height;           /* as scored */
    VxRect crop;
    double map_scale; /* the error that is white on the map, in 8-bit levels */
    char *excuse;     /* why there are no images, or NULL */
} VxFootage;

typedef struct VxMoment {
    size_t frame, first, last; /* indices among the log's frames: the worst, and its dip's ends */
    double reference;          /* the number of its reference frame, or NaN */
    double *values;            /* of each metric at that frame */
    VxFootage footage;
} VxMoment;

typedef struct VxDipSearch {
    const double *scores;
    size_t count;
    double sign; /* a score times this is higher where quality is better */
    double median;
    double least_drop; /* from the median, for any moment but the first */
} VxDipSearch;

/* Sets the indices of up to VX_MAX_MOMENTS moments, the worst first, and returns their count. */
int vx_find_moments(VxMoment *moments, const VxDipSearch *search);

void vx_footage_drop_images(VxFootage *footage);
void vx_moment_free(VxMoment *moment);

#endif /* VMAFX_HOST_COMMAND_REPORT_MOMENTS_H */
