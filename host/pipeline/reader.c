/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/reader.h"

#include <string.h>

#include "host/util/message.h"

#define MATRIX_BT709 1

/* The matrices that RGB can be converted with, by H.273 code point, under FFmpeg's names. */
static const char *const matrix_names[] = {
    [MATRIX_BT709] = "bt709", [4] = "fcc",       [5] = "bt470bg",
    [6] = "smpte170m",        [7] = "smpte240m", [9] = "bt2020nc",
};

static bool is_known_matrix(int matrix)
{
    return matrix >= 0 && matrix < VX_COUNT(matrix_names) && matrix_names[matrix];
}

static int usual_depth_for(int depth)
{
    static const int depths[] = { 8, 10, 12 };

    for (int i = 0; i < VX_COUNT(depths); i++)
        if (depth <= depths[i])
            return depths[i];
    return 16;
}

/* RGB takes the other input's layout, matrix and range. Two RGB inputs become 4:4:4. */
static VmafxInput choose_yuv(const VmafxInput *rgb, const VmafxInput *other)
{
    VmafxInput yuv = {
        .size = sizeof(yuv),
        .format = { .width = rgb->format.width, .height = rgb->format.height, .nb_components = 3 },
        .matrix = MATRIX_BT709,
        .range = VMAFX_RANGE_LIMITED,
    };

    if (other->flags & VMAFX_INPUT_RGB) {
        yuv.format.depth = usual_depth_for(vx_max(rgb->format.depth, other->format.depth));
        return yuv;
    }
    yuv.format.depth = other->format.depth;
    yuv.format.nb_components = other->format.nb_components;
    yuv.format.log2_chroma_w = other->format.log2_chroma_w;
    yuv.format.log2_chroma_h = other->format.log2_chroma_h;
    if (is_known_matrix(other->matrix))
        yuv.matrix = other->matrix;
    if (other->range == VMAFX_RANGE_FULL)
        yuv.range = VMAFX_RANGE_FULL;
    return yuv;
}

VxReader vx_reader_choose(const VxPipelineInput *input, const VxPipelineInput *other, int depth)
{
    VxReader reader = { .input = input };

    if (vx_input_is_rgb(input))
        reader.wanted = choose_yuv(&input->description, &other->description);
    /* Beside CUDA frames, a software input has not come from NVDEC and has the depth it states. */
    else if (input->description.flags & VMAFX_INPUT_PADDED_DEPTH &&
             (vx_input_is_on_gpu(input) || !vx_input_is_on_gpu(other)))
        reader.true_depth = depth;
    return reader;
}

bool vx_reader_is_same(const VxReader *a, const VxReader *b)
{
    const VmafxFormat *first = &a->wanted.format, *second = &b->wanted.format;

    return a->input == b->input && a->true_depth == b->true_depth &&
           a->wanted.matrix == b->wanted.matrix && a->wanted.range == b->wanted.range &&
           first->depth == second->depth && first->nb_components == second->nb_components &&
           first->log2_chroma_w == second->log2_chroma_w &&
           first->log2_chroma_h == second->log2_chroma_h;
}

int vx_reader_open(VxReader *reader, const VmafxLogger *logger)
{
    const VxPipelineInput *input = reader->input;
    int ret;

    if (!vx_input_is_rgb(input))
        return 0;
    reader->converted = reader->wanted;
    reader->has_converter = true;
    ret = input->converter.open(&reader->converter_state, input->converter.opaque,
                                &reader->converted);
    vx_message(logger, ret < 0 ? VMAFX_ERROR : VMAFX_INFO,
               "%s the %s input from RGB (%s) to %.31s with the %s matrix and %s range",
               ret < 0 ? "cannot convert" : "converting", input->name,
               input->description.format.name,
               *reader->converted.format.name ? reader->converted.format.name : "YUV",
               matrix_names[reader->wanted.matrix],
               reader->wanted.range == VMAFX_RANGE_FULL ? "full" : "limited");
    return ret;
}

void vx_reader_close(VxReader *reader)
{
    vx_frame_unref(reader->last);
    if (reader->has_converter)
        reader->input->converter.close(reader->converter_state);
}

VmafxFormat vx_reader_format(const VxReader *reader)
{
    const VmafxFormat *own = &reader->input->description.format;
    VmafxFormat format = reader->has_converter ? reader->converted.format : *own;

    memcpy(format.name, own->name, sizeof(format.name)); /* logs name what the input has */
    if (reader->true_depth) {
        format.depth = reader->true_depth;
        format.shift = 16 - reader->true_depth;
    }
    return format;
}

static int convert(VxReader *reader, const VxFrame *rgb, const VmafxLogger *logger)
{
    VmafxPicture yuv = { 0 };
    const int ret = reader->input->converter.convert(reader->converter_state, &rgb->picture, &yuv);

    if (ret < 0) {
        vx_message(logger, VMAFX_ERROR, "cannot convert a frame of the %s input from RGB: %s",
                   reader->input->name, strerror(-ret));
        return ret;
    }
    vx_frame_unref(reader->last);
    if (!(reader->last = vx_frame_wrap(yuv)))
        return vx_log_out_of_memory(logger);
    reader->last->serial = rgb->serial;
    return 0;
}

int vx_reader_read(VxReader *reader, VxFrame *frame, VmafxPicture *picture,
                   const VmafxLogger *logger)
{
    const VmafxFormat *format = &reader->input->description.format;
    int ret;

    if (frame->is_misfit) {
        vx_message(
            logger, VMAFX_ERROR,
            "the %s input changes from %dx%d %s to %dx%d %s; put scale and format before the "
            "filter to keep it constant",
            reader->input->name, format->width, format->height, format->name, frame->width,
            frame->height, frame->format_name);
        return -EINVAL;
    }
    if (reader->has_converter) {
        const bool is_converted = reader->last && reader->last->serial == frame->serial;

        if (!is_converted && (ret = convert(reader, frame, logger)) < 0)
            return ret;
        frame = reader->last;
    }
    *picture = vx_frame_lend(frame);
    return 0;
}
