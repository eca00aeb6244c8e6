/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One input of the pipeline: what the caller has said of it, and the frames that come in. */

#ifndef VMAFX_HOST_PIPELINE_INPUT_H
#define VMAFX_HOST_PIPELINE_INPUT_H

#include "host/pipeline/frame.h"
#include "host/pipeline/pairing.h"
#include "kernels/feature.h"

typedef struct VxPipelineInput {
    int index;
    const char *name; /* for messages: a rendition's label, "distorted" or "reference" */
    bool is_described;
    VmafxInput description; /* whole, with a time base, and without the pointer to its converter */
    VmafxRgbConverter converter;
    int64_t nb_frames;
    bool lacks_grain; /* in any frame so far */
} VxPipelineInput;

/*
 * Copies a public struct that starts with its size into one of today's size, and zeroes the members
 * that the caller's release did not have. `least` is the size up to the last member that it needs.
 */
int vx_copy_sized(void *to, size_t size, const void *from, size_t least, const char *type,
                  VxError *error);

#define VX_COPY_SIZED(type, to, from, needed, error)                                               \
    vx_copy_sized(to, sizeof(type), from, offsetof(type, needed) + sizeof((to)->needed), #type,    \
                  error)

int vx_input_describe(VxPipelineInput *input, const VmafxInput *description, VxError *error);

/* Takes the frame's picture, also if it returns NULL because memory is short. */
VxFrame *vx_input_take_frame(VxPipelineInput *input, const VmafxFrame *frame);

/* The bytes of a frame's samples. */
double vx_input_frame_size(const VxPipelineInput *input);

static inline bool vx_input_is_rgb(const VxPipelineInput *input)
{
    return input->description.flags & VMAFX_INPUT_RGB;
}

static inline bool vx_input_is_on_gpu(const VxPipelineInput *input)
{
    return input->description.cuda_context;
}

/* Returns 0 for a ratio that is not known. */
static inline double vx_rational_value(VmafxRational ratio)
{
    return ratio.num > 0 && ratio.den > 0 ? (double)ratio.num / ratio.den : 0;
}

/* Frames a second as the input is labelled, or 0. */
static inline double vx_input_rate(const VxPipelineInput *input)
{
    return vx_rational_value(input->description.frame_rate);
}

static inline VxClock vx_input_clock(const VxPipelineInput *input)
{
    return (VxClock){ vx_nanoseconds(1, input->description.time_base), vx_input_rate(input) };
}

#endif /* VMAFX_HOST_PIPELINE_INPUT_H */
