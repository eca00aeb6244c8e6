/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/input.h"

#include <string.h>

static const VmafxRational default_time_base = { 1, 25 };

int vx_copy_sized(void *to, size_t size, const void *from, size_t least, const char *type,
                  VxError *error)
{
    const size_t given = *(const size_t *)from;

    if (given < least)
        return vx_fail(error, "the member `size` of a %s is %zu; set it to sizeof(%s)", type, given,
                       type);
    if (given > size)
        return vx_fail(error, "a %s of %zu bytes needs a later release of the library than %s",
                       type, given, vmafx_version());
    memset(to, 0, size);
    memcpy(to, from, given);
    return 0;
}

static int take_converter(VxPipelineInput *input, const VmafxRgbConverter *given, VxError *error)
{
    VmafxRgbConverter *converter = &input->converter;
    const int ret = given ? VX_COPY_SIZED(VmafxRgbConverter, converter, given, close, error) : 0;

    if (ret >= 0 && (!given || !converter->open || !converter->convert || !converter->close))
        return vx_fail(error,
                       "the %s input is RGB, and needs an rgb_converter with all three functions",
                       input->name);
    return ret;
}

int vx_input_describe(VxPipelineInput *input, const VmafxInput *description, VxError *error)
{
    VmafxInput copy = { 0 };
    int ret = VX_COPY_SIZED(VmafxInput, &copy, description, format, error);

    if (ret >= 0 && copy.flags & VMAFX_INPUT_RGB)
        ret = take_converter(input, copy.rgb_converter, error);
    if (ret < 0)
        return ret;

    copy.rgb_converter = NULL;
    copy.format.name[sizeof(copy.format.name) - 1] = 0;
    copy.codec[sizeof(copy.codec) - 1] = 0;
    if (!vx_rational_value(copy.time_base))
        copy.time_base = (VmafxRational){ copy.frame_rate.den, copy.frame_rate.num };
    if (!vx_rational_value(copy.time_base))
        copy.time_base = default_time_base;
    input->description = copy;
    input->is_described = true;
    return 0;
}

static void complete_description(VmafxInput *description, const VmafxInput *first_frame)
{
    description->sample_aspect_ratio = first_frame->sample_aspect_ratio;
    description->field_order = first_frame->field_order;
    description->matrix = first_frame->matrix;
    description->transfer = first_frame->transfer;
    description->primaries = first_frame->primaries;
    if (first_frame->range != VMAFX_RANGE_UNKNOWN)
        description->range = first_frame->range;

    /* A decoder's cropping shows only in the frames, and no scorer has been opened for them yet. */
    if (description->cuda_context) {
        description->format.width = first_frame->format.width;
        description->format.height = first_frame->format.height;
    }
}

static void compare_format(VxFrame *frame, const VmafxInput *own, const VmafxInput *expected)
{
    const VmafxFormat *a = &own->format, *b = &expected->format;

    frame->width = a->width;
    frame->height = a->height;
    memcpy(frame->format_name, a->name, sizeof(a->name) - 1);
    frame->is_misfit = a->width != b->width || a->height != b->height || a->depth != b->depth ||
                       strcmp(frame->format_name, b->name) != 0 ||
                       !own->cuda_context != !expected->cuda_context;
}

VxFrame *vx_input_take_frame(VxPipelineInput *input, const VmafxFrame *given)
{
    VxFrame *frame = vx_frame_wrap(given->picture);

    if (!frame)
        return NULL;
    frame->serial = input->nb_frames++;
    frame->time = vx_nanoseconds(given->pts, input->description.time_base);
    frame->duration = vx_nanoseconds(given->duration, input->description.time_base);
    frame->type = given->type;
    frame->is_scarce = given->flags & VMAFX_FRAME_SCARCE;
    input->lacks_grain |= given->flags & VMAFX_FRAME_LACKS_GRAIN;
    if (!given->description)
        return frame;
    if (!frame->serial)
        complete_description(&input->description, given->description);
    compare_format(frame, given->description, &input->description);
    return frame;
}

double vx_input_frame_size(const VxPipelineInput *input)
{
    const VmafxFormat *format = &input->description.format;
    const int chroma_shift = (format->log2_chroma_w + format->log2_chroma_h) & 7;
    double samples = 4; /* in a pixel of RGB, which may have alpha */

    if (!vx_input_is_rgb(input))
        samples = format->nb_components > 1 ? 1 + 2.0 / (1 << chroma_shift) : 1;
    return samples * format->width * format->height * vx_ceil_div(format->depth + format->shift, 8);
}
