/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/reader.h"

#include <string.h>

#include "host/align/colour.h"
#include "host/util/message.h"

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
        .matrix = VX_MATRIX_BT709,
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
    if (vx_matrix_name(other->matrix))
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

VxReader vx_reader_with_space(const VxReader *reader, VxColourSpace space)
{
    VxReader other = { .input = reader->input, .wanted = reader->wanted };

    other.wanted.matrix = space.matrix;
    other.wanted.range = space.range;
    return other;
}

VxReader vx_reader_with_crop(VxReader *whole, VxRect crop)
{
    return (VxReader){ .input = whole->input, .whole = whole, .crop = crop };
}

static bool is_same(const VxReader *a, const VxReader *b)
{
    const VmafxFormat *first = &a->wanted.format, *second = &b->wanted.format;

    return a->input == b->input && a->whole == b->whole &&
           !memcmp(&a->crop, &b->crop, sizeof(a->crop)) && a->true_depth == b->true_depth &&
           a->wanted.flags == b->wanted.flags && a->wanted.matrix == b->wanted.matrix &&
           a->wanted.range == b->wanted.range && first->depth == second->depth &&
           first->nb_components == second->nb_components &&
           first->log2_chroma_w == second->log2_chroma_w &&
           first->log2_chroma_h == second->log2_chroma_h;
}

static void describe_conversion(const VxReader *reader, VmafxLevel level, const char *verb,
                                const VmafxLogger *logger)
{
    vx_message(logger, level,
               "%s the %s input from RGB (%s) to %.31s with the %s matrix and %s range", verb,
               reader->input->name, reader->input->description.format.name,
               *reader->converted.format.name ? reader->converted.format.name : "YUV",
               vx_matrix_name(reader->wanted.matrix), vx_range_name(reader->wanted.range));
}

static bool keeps_rgb(const VxReader *reader)
{
    return reader->wanted.flags & VMAFX_INPUT_RGB;
}

static bool needs_converter(const VxReader *reader)
{
    return vx_input_is_rgb(reader->input) && !reader->whole &&
           !(keeps_rgb(reader) && reader->input->description.format.nb_components);
}

static int open_converter(VxReader *reader, const VmafxLogger *logger)
{
    const VmafxRgbConverter *converter = &reader->input->converter;
    int ret;

    reader->converted = reader->wanted;
    reader->has_converter = true;
    ret = converter->open(&reader->converter_state, converter->opaque, &reader->converted);
    if (ret == -ENOSYS && keeps_rgb(reader))
        vx_message(logger, VMAFX_ERROR,
                   "the %s input is %s, which cannot be read as RGB; convert it with "
                   "format=gbrp16le first",
                   reader->input->name, reader->input->description.format.name);
    else if (ret < 0 && keeps_rgb(reader))
        vx_message(logger, VMAFX_ERROR, "cannot unpack the RGB of the %s input: %s",
                   reader->input->name, strerror(-ret));
    else if (ret < 0)
        describe_conversion(reader, VMAFX_ERROR, "cannot convert", logger);
    return ret;
}

int vx_readers_get(VxReaders *readers, const VxReader *wanted, VxReader **result,
                   const VmafxLogger *logger)
{
    VxReader *reader = readers->items;

    while (reader < readers->items + readers->count && !is_same(reader, wanted))
        reader++;
    *result = reader;
    if (reader < readers->items + readers->count)
        return 0;
    readers->count++;
    *reader = *wanted;
    return needs_converter(reader) ? open_converter(reader, logger) : 0;
}

int vx_readers_get_rgb(VxReaders *readers, const VxReader *yuv, VxReader **result,
                       const VmafxLogger *logger)
{
    const VmafxFormat *format = &yuv->input->description.format;
    VxReader wanted = {
        .input = yuv->input,
        .wanted = { .size = sizeof(VmafxInput), .format = *format, .flags = VMAFX_INPUT_RGB },
    };
    const int ret = vx_readers_get(readers, &wanted, result, logger);

    if (ret < 0 || !yuv->whole)
        return ret;
    wanted = vx_reader_with_crop(*result, yuv->crop);
    return vx_readers_get(readers, &wanted, result, logger);
}

void vx_readers_close(VxReaders *readers)
{
    for (VxReader *reader = readers->items; reader < readers->items + readers->count; reader++) {
        vx_frame_unref(reader->last);
        if (reader->has_converter)
            reader->input->converter.close(reader->converter_state);
    }
}

void vx_reader_announce(VxReader *reader, const VmafxLogger *logger)
{
    if (reader->whole)
        reader = reader->whole;
    if (reader->has_converter && !reader->is_announced)
        describe_conversion(reader, VMAFX_INFO, "converting", logger);
    reader->is_announced = true;
}

static VmafxFormat whole_format(const VxReader *reader)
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

/* The bytes of a row before column x. Chroma rounds down, as in FFmpeg's crop with exact=1. */
static int bytes_before(const VmafxFormat *format, int component, int x)
{
    return (component ? x >> format->log2_chroma_w : x) * format->components[component].step;
}

/* The components of a packed format share a pointer, which moves as far as all of them do. */
static int plane_bytes_before(const VmafxFormat *format, int component, int x)
{
    int least = bytes_before(format, component, x);

    for (int i = 0; i < format->nb_components; i++)
        if (format->components[i].plane == format->components[component].plane)
            least = vx_min(least, bytes_before(format, i, x));
    return least;
}

VmafxFormat vx_reader_format(const VxReader *reader)
{
    VmafxFormat format = whole_format(reader->whole ? reader->whole : reader);
    const int x = reader->crop.x;

    if (!reader->whole)
        return format;
    format.width = reader->crop.width;
    format.height = reader->crop.height;
    for (int i = 0; i < format.nb_components; i++)
        format.components[i].offset +=
            bytes_before(&format, i, x) - plane_bytes_before(&format, i, x);
    return format;
}

static void move_pointers(const VxReader *reader, VmafxPicture *picture)
{
    const VmafxFormat format = whole_format(reader->whole);
    const VmafxPicture whole = *picture;

    for (int i = 0; i < format.nb_components; i++) {
        const int plane = format.components[i].plane;
        const int y = i ? reader->crop.y >> format.log2_chroma_h : reader->crop.y;

        if (whole.data[plane]) /* the scorer refuses a picture that lacks a plane */
            picture->data[plane] = whole.data[plane] + y * whole.pitch[plane] +
                                   plane_bytes_before(&format, i, reader->crop.x);
    }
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

static int read_whole(VxReader *reader, VxFrame *frame, VmafxPicture *picture,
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

int vx_reader_read(VxReader *reader, VxFrame *frame, VmafxPicture *picture,
                   const VmafxLogger *logger)
{
    const int ret = read_whole(reader->whole ? reader->whole : reader, frame, picture, logger);

    if (ret >= 0 && reader->whole)
        move_pointers(reader, picture);
    return ret;
}
