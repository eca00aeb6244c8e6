/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/survey_clues.h"

#include <math.h>

/* Ladders round their sizes to even numbers or whole blocks: 416x240 is 2.5% off 16:9. */
#define ASPECT_TOLERANCE 1.03

/* H.273 code points. */
#define TRANSFER_UNKNOWN 2
#define TRANSFER_PQ      16
#define TRANSFER_HLG     18

int vx_missing_colour_tags(const VxPipelineInput *distorted, const VxPipelineInput *reference)
{
    const VmafxInput *yuv = &(vx_input_is_rgb(reference) ? distorted : reference)->description;

    if (vx_input_is_rgb(distorted) == vx_input_is_rgb(reference))
        return 0;
    return (vx_matrix_name(yuv->matrix) ? 0 : VX_MISFIT_MATRIX) |
           (yuv->range == VMAFX_RANGE_UNKNOWN ? VX_MISFIT_RANGE : 0);
}

static int hdr_transfer(const VxPipelineInput *input)
{
    const int transfer = input->description.transfer;

    return transfer == TRANSFER_PQ || transfer == TRANSFER_HLG ? transfer : 0;
}

const char *vx_transfer_name(const VxPipelineInput *input)
{
    switch (input->description.transfer) {
    case 0:
    case TRANSFER_UNKNOWN:
        return NULL;
    case TRANSFER_PQ:
        return "PQ";
    case TRANSFER_HLG:
        return "HLG";
    default:
        return "SDR";
    }
}

static double stored_aspect(const VxPipelineInput *input)
{
    return (double)input->description.format.width / input->description.format.height;
}

static double pixel_aspect(const VxPipelineInput *input)
{
    return vx_rational_value(input->description.sample_aspect_ratio);
}

double vx_shown_aspect(const VxPipelineInput *input)
{
    return stored_aspect(input) * (pixel_aspect(input) ? pixel_aspect(input) : 1);
}

static double ratio(double a, double b)
{
    return fmax(a / b, b / a);
}

/* An input that does not state the shape of its pixels may have the other one's. */
static double compare_aspects(const VxPipelineInput *a, const VxPipelineInput *b)
{
    const double shown = ratio(vx_shown_aspect(a), vx_shown_aspect(b));

    if (pixel_aspect(a) && pixel_aspect(b))
        return shown;
    return fmin(shown, ratio(stored_aspect(a), stored_aspect(b)));
}

/* Nobody scales by a few per cent, and a scaler keeps the shape to within two pixels. */
static bool suggests_crop(const VxPipelineInput *distorted, const VxPipelineInput *reference)
{
    const VmafxFormat *dis = &distorted->description.format, *ref = &reference->description.format;
    const double scale = fmax(ratio(dis->width, ref->width), ratio(dis->height, ref->height));

    return scale > 1 && (scale < 1.1 || compare_aspects(distorted, reference) >
                                            1 + 2.0 / vx_min(dis->width, dis->height));
}

/* Inverse telecine makes four frames of five. */
static bool suggests_fields(const VxPipelineInput *distorted, const VxPipelineInput *reference)
{
    if (distorted->description.field_order > VMAFX_FIELDS_PROGRESSIVE)
        return false;
    return reference->description.field_order > VMAFX_FIELDS_PROGRESSIVE ||
           fabs(vx_input_rate(reference) - 1.25 * vx_input_rate(distorted)) <
               0.002 * vx_input_rate(reference);
}

static bool is_grey(const VxPipelineInput *input)
{
    return !vx_input_is_rgb(input) && input->description.format.nb_components == 1;
}

static VxColourSpace space_of(const VxReader *reader)
{
    const VmafxInput *description =
        vx_input_is_rgb(reader->input) ? &reader->wanted : &reader->input->description;

    return (VxColourSpace){ description->matrix, description->range };
}

/* Range tags mean nothing for RGB, and are not to be trusted on grey. */
static bool do_range_tags_differ(const VxPipelineInput *a, const VxPipelineInput *b)
{
    return !vx_input_is_rgb(a) && !vx_input_is_rgb(b) && !is_grey(a) && !is_grey(b) &&
           (a->description.range == VMAFX_RANGE_FULL) != (b->description.range == VMAFX_RANGE_FULL);
}

VxClues vx_read_clues(const VxReader *distorted, const VxReader *reference)
{
    const VxPipelineInput *dis = distorted->input, *ref = reference->input;
    const bool is_encode_source = vx_input_is_rgb(dis) && !vx_input_is_rgb(ref);

    return (VxClues){
        .colour.source = space_of(is_encode_source ? distorted : reference),
        .colour.result = space_of(is_encode_source ? reference : distorted),
        .colour.is_source_certain = vx_input_is_rgb(dis) || vx_input_is_rgb(ref),
        .colour.is_grey = is_grey(dis) || is_grey(ref),
        .is_encode_source = is_encode_source,
        .has_no_colour_space = vx_input_is_rgb(dis) && vx_input_is_rgb(ref),
        .is_matrix_free = vx_missing_colour_tags(dis, ref) & VX_MISFIT_MATRIX,
        .do_range_tags_differ = do_range_tags_differ(dis, ref),
        .is_one_hdr = hdr_transfer(dis) != hdr_transfer(ref),
        .are_both_transfers_tagged = vx_transfer_name(dis) && vx_transfer_name(ref),
        .suggests_fields = suggests_fields(dis, ref),
        .suggests_crop = suggests_crop(dis, ref),
        .do_aspects_differ = compare_aspects(dis, ref) >= ASPECT_TOLERANCE,
    };
}
