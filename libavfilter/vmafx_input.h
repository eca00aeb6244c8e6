/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Describes one of the filter's input links, and its frames, to the engine. */

#ifndef AVFILTER_VMAFX_INPUT_H
#define AVFILTER_VMAFX_INPUT_H

#include <vmafx_pipeline.h>

#include "avfilter.h"

typedef struct VmafxFilterInput {
    const char *name; /* for messages */
    VmafxInput description;
    enum AVPixelFormat pix_fmt; /* of the samples, in CUDA frames too */
    AVBufferRef *device;        /* of CUDA frames, else NULL */
    VmafxRgbConverter converter;

    /* These belong to vmafx_workarounds.c. */
    bool has_begun;     /* a frame has reached the link, whether or not it was taken from there */
    int64_t first_time; /* its timestamp in nanoseconds */
} VmafxFilterInput;

/* A frame for the pipeline, together with the description that it points to. */
typedef struct VmafxFilterFrame {
    VmafxFrame frame;
    VmafxInput description;
} VmafxFilterFrame;

int ff_vmafx_input_open(VmafxFilterInput *input, AVFilterLink *link, const char *name);

/* The result owns the AVFrame, which is its picture's `opaque`. It must not be moved. */
void ff_vmafx_input_wrap(const VmafxFilterInput *input, AVFrame *frame, VmafxFilterFrame *result);

void ff_vmafx_input_close(VmafxFilterInput *input);

/* A picture that owns the frame. */
VmafxPicture ff_vmafx_picture(AVFrame *frame);

/* The CUcontext of a device, or NULL if it is no CUDA device or NULL itself. */
void *ff_vmafx_cuda_context(const AVBufferRef *device);

#endif /* AVFILTER_VMAFX_INPUT_H */
