/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/survey_apply.h"

#include "host/pipeline/survey_clues.h"
#include "host/util/message.h"

int vx_survey_correctable(const VxRendition *rendition)
{
    if (rendition->shared->options.align)
        return VX_CORRECTABLE_MISFITS;
    return vx_missing_colour_tags(rendition->distorted->input, rendition->reference->input);
}

static bool lies_within(VxRect region, const VxPipelineInput *input)
{
    const VmafxFormat *format = &input->description.format;

    return !region.width ||
           (region.x >= 0 && region.y >= 0 && region.width > 0 && region.height > 0 &&
            region.width <= format->width - region.x && region.height <= format->height - region.y);
}

static int crop_reader(VxRendition *rendition, VxReader **reader, VxRect region)
{
    const VxReader wanted = vx_reader_with_crop(*reader, region);

    if (!lies_within(region, wanted.input)) {
        vx_message(&rendition->logger, VMAFX_ERROR,
                   "the crop in the task file does not lie within the %s input",
                   wanted.input->name);
        return VX_CANNOT_CUT;
    }
    if (!region.width)
        return 0;
    return vx_readers_get(&rendition->shared->readers, &wanted, reader, &rendition->logger);
}

/* RGB is converted to the fitting YUV in one step, and other references by the scorer. */
static int apply_colour(VxRendition *rendition, int misfits)
{
    const VxFit *fit = &rendition->stats.alignment.fit;
    VxReader **rgb = vx_input_is_rgb(rendition->reference->input) ? &rendition->reference
                                                                  : &rendition->distorted;
    const bool is_rgb = vx_input_is_rgb((*rgb)->input);
    VxColourSpace from = fit->from, to;
    VxReader wanted;

    if (is_rgb)
        from = (VxColourSpace){ (*rgb)->wanted.matrix, (*rgb)->wanted.range };
    else if (!(misfits & VX_MISFIT_MATRIX))
        from.matrix = VX_MATRIX_BT709; /* any matrix gives the same */
    to.matrix = misfits & VX_MISFIT_MATRIX ? fit->to.matrix : from.matrix;
    to.range = misfits & VX_MISFIT_RANGE ? fit->to.range : from.range;
    rendition->corrected.matrix = misfits & VX_MISFIT_MATRIX ? to.matrix : 0;
    rendition->corrected.range = misfits & VX_MISFIT_RANGE ? to.range : VMAFX_RANGE_UNKNOWN;
    if (!is_rgb) {
        rendition->applied.from = from;
        rendition->applied.to = to;
        rendition->applied.is_clipped = fit->is_clipped;
        return 0;
    }
    wanted = vx_reader_with_space(*rgb, to);
    return vx_readers_get(&rendition->shared->readers, &wanted, rgb, &rendition->logger);
}

int vx_survey_apply(VxRendition *rendition, int misfits)
{
    const VxFit *fit = &rendition->stats.alignment.fit;
    const int corrected = misfits & vx_survey_correctable(rendition);
    int ret;

    if (corrected & (VX_MISFIT_RANGE | VX_MISFIT_MATRIX) &&
        (ret = apply_colour(rendition, corrected)) < 0)
        return ret;
    vx_reader_announce(rendition->distorted, &rendition->shared->logger);
    vx_reader_announce(rendition->reference, &rendition->shared->logger);
    rendition->fitted_distorted = rendition->distorted;
    rendition->fitted_reference = rendition->reference;
    if (!(misfits & VX_MISFIT_CROP) || fit->orientation)
        return 0;

    if ((ret = crop_reader(rendition, &rendition->fitted_distorted, fit->distorted)) < 0 ||
        (ret = crop_reader(rendition, &rendition->fitted_reference, fit->reference)) < 0)
        return ret;
    if (corrected & VX_MISFIT_CROP) {
        rendition->distorted = rendition->fitted_distorted;
        rendition->reference = rendition->fitted_reference;
        rendition->applied.distorted = fit->distorted;
        rendition->applied.reference = fit->reference;
    }
    return 0;
}
