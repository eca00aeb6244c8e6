/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Converts an RGB input to the YUV that the other input is in. */

#ifndef AVFILTER_VMAFX_RGB_H
#define AVFILTER_VMAFX_RGB_H

#include "vmafx_input.h"

/* Sets the input's converter and converted_fmt, and logs the choice. */
int ff_vmafx_rgb_open(VmafxInput *input, const VmafxInput *other);

/* Fills an empty frame. */
int ff_vmafx_rgb_convert(const VmafxInput *input, AVFrame *yuv, const AVFrame *rgb);

#endif /* AVFILTER_VMAFX_RGB_H */
