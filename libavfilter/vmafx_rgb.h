/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Converts RGB to the YUV that the pipeline asks for, with libswscale. */

#ifndef AVFILTER_VMAFX_RGB_H
#define AVFILTER_VMAFX_RGB_H

#include <vmafx_pipeline.h>

#include "avfilter.h"

VmafxRgbConverter ff_vmafx_rgb_converter(AVFilterLink *link);

#endif /* AVFILTER_VMAFX_RGB_H */
