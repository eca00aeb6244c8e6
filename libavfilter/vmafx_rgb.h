/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Converts an RGB input to the YUV that the other input is in. */

#ifndef AVFILTER_VMAFX_RGB_H
#define AVFILTER_VMAFX_RGB_H

#include "vmafx_input.h"

typedef struct VmafxConverter {
    struct SwsContext *scaler;
    enum AVPixelFormat pix_fmt;
    enum AVColorSpace matrix;
    bool full_range;
    AVFrame *rgb, *yuv; /* the last frame, for which other renditions may ask too */
    int nb_users;
} VmafxConverter;

/* Sets the input's converter, and logs the choice. */
int ff_vmafx_rgb_open(VmafxInput *input, const VmafxInput *other);

/* Whether two renditions see the same pictures of the reference. */
bool ff_vmafx_rgb_agree(const VmafxInput *a, const VmafxInput *b);

/* If so, the first takes over the other's converter. */
void ff_vmafx_rgb_share(VmafxInput *input, const VmafxInput *other);

/* Fills an empty frame. */
int ff_vmafx_rgb_convert(VmafxConverter *converter, AVFrame *yuv, const AVFrame *rgb);

void ff_vmafx_rgb_close(VmafxConverter **converter);

#endif /* AVFILTER_VMAFX_RGB_H */
