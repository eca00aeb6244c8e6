/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One input of the filter: describes its frames to the engine, and converts only RGB. */

#ifndef AVFILTER_VMAFX_INPUT_H
#define AVFILTER_VMAFX_INPUT_H

#include <vmafx_engine.h>

#include "avfilter.h"

typedef struct VmafxInput {
    AVFilterLink *link;
    const char *role;           /* for messages */
    enum AVPixelFormat pix_fmt; /* of the samples, in CUDA frames too */
    AVBufferRef *device;        /* of CUDA frames, else NULL */
    VmafxFormat format;         /* as the engine sees it */

    bool has_size; /* CUDA frames carry their cropping, so the first one sets it */

    bool has_begun;     /* a frame has reached the link, whether or not it was taken from there */
    int64_t first_time; /* its timestamp in nanoseconds */

    struct VmafxConverter *converter; /* from RGB, else NULL */
} VmafxInput;

int ff_vmafx_input_open(VmafxInput *input, AVFilterLink *link, const char *role);

/* Sets the format once both inputs are open. `depth` is the true bit depth, or 0. */
int ff_vmafx_input_describe(VmafxInput *input, const VmafxInput *other, int depth);

/* Whether it is an NVDEC layout that may hold fewer bits than it says. */
bool ff_vmafx_input_hides_depth(const VmafxInput *input);

bool ff_vmafx_input_is_full_range(const VmafxInput *input);

/* Frames a second as the link is labelled, or 0. */
double ff_vmafx_input_rate(const VmafxInput *input);

/* From the link's time base. AV_NOPTS_VALUE becomes VMAFX_NO_TIME. */
int64_t ff_vmafx_input_nanoseconds(const VmafxInput *input, int64_t ticks);

/* Sets has_begun and first_time. */
void ff_vmafx_input_watch(VmafxInput *input);

/* The picture holds its own reference to the frame's data. */
int ff_vmafx_input_picture(VmafxInput *input, const AVFrame *frame, VmafxPicture *picture);

void ff_vmafx_input_close(VmafxInput *input);

/* Whether it is one of NVDEC's few own surfaces, as with -hwaccel_flags +unsafe_output. */
bool ff_vmafx_is_decoder_surface(const AVFrame *frame);

/* The CUcontext of a device, or NULL if it is no CUDA device or NULL itself. */
void *ff_vmafx_cuda_context(const AVBufferRef *device);

#endif /* AVFILTER_VMAFX_INPUT_H */
