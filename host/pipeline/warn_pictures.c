/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Warnings about what the two inputs hold. */

#include <math.h>
#include <string.h>

#include "host/pipeline/warn.h"
#include "host/score/scorer.h"
#include "host/util/number.h"

/* Ladders round their sizes to even numbers or whole blocks: 416x240 is 2.5% off 16:9. */
#define ASPECT_TOLERANCE 1.03

/* H.273 code points. */
#define TRANSFER_PQ  16
#define TRANSFER_HLG 18

static bool has_psnr(const VxResults *results)
{
    for (int i = 0; i < results->nb_metrics; i++)
        if (!strncmp(results->metrics[i].name, "psnr_", strlen("psnr_")))
            return true;
    return false;
}

static bool hides_depth(const VxPipelineInput *input)
{
    return input->description.flags & VMAFX_INPUT_HIDDEN_DEPTH;
}

static int check_depth(VxRendition *rendition)
{
    const VxPipelineInput *input = rendition->distorted->input;

    if (!hides_depth(input))
        input = rendition->reference->input;
    if (!hides_depth(input) || rendition->shared->options.depth ||
        !has_psnr(&rendition->scorer->results))
        return 0;
    return vx_rendition_warn(
        rendition, VX_CODE_HIDDEN_DEPTH,
        "the %s input is %s, which NVDEC also uses for 10-bit and 12-bit video; PSNR and PSNR-HVS "
        "assume 16 bits, so for such video set depth=10 or depth=12",
        input->name, input->description.format.name);
}

static int check_size(VxRendition *rendition)
{
    const VmafxFormat *dis = &rendition->distorted->input->description.format;
    const VmafxFormat *ref = &rendition->reference->input->description.format;

    if ((int64_t)dis->width * dis->height <= (int64_t)ref->width * ref->height)
        return 0;
    return vx_rendition_warn(
        rendition, VX_CODE_SWAPPED,
        "the encode (%dx%d) is larger than the reference (%dx%d), and is scaled down; check that "
        "the inputs are not swapped: the reference comes last",
        dis->width, dis->height, ref->width, ref->height);
}

static bool is_same_aspect(double a, double b)
{
    return fmax(a / b, b / a) < ASPECT_TOLERANCE;
}

static int check_aspect(VxRendition *rendition)
{
    const VmafxInput *inputs[] = { &rendition->distorted->input->description,
                                   &rendition->reference->input->description };
    double stored[2], shown[2];
    bool both_state_it = true;
    VxNumberText texts[2];

    for (int i = 0; i < 2; i++) {
        const double pixel = vx_rational_value(inputs[i]->sample_aspect_ratio);

        stored[i] = (double)inputs[i]->format.width / inputs[i]->format.height;
        shown[i] = stored[i] * (pixel ? pixel : 1);
        both_state_it &= pixel != 0;
    }
    /* An input that does not state the shape of its pixels may have the other one's. */
    if (is_same_aspect(shown[0], shown[1]) ||
        (!both_state_it && is_same_aspect(stored[0], stored[1])))
        return 0;
    return vx_rendition_warn(
        rendition, VX_CODE_CROP,
        "the encode's aspect ratio is %s:1 and the reference's %s:1, so the encode is stretched "
        "for scoring; crop or pad one input to match the other",
        vx_format_fixed(&texts[0], shown[0], 3), vx_format_fixed(&texts[1], shown[1], 3));
}

static bool is_hdr(const VxReader *reader)
{
    const int transfer = reader->input->description.transfer;

    return transfer == TRANSFER_PQ || transfer == TRANSFER_HLG;
}

static int check_hdr(VxRendition *rendition)
{
    if (!rendition->scorer->results.nb_models ||
        (!is_hdr(rendition->distorted) && !is_hdr(rendition->reference)))
        return 0;
    return vx_rendition_warn_common(
        rendition, VX_CODE_HDR,
        "the video is HDR, but the VMAF models were trained on SDR; use the score to rank encodes, "
        "not to predict what viewers see");
}

static int check_window(VxRendition *rendition)
{
    if (!rendition->shared->options.window || vmafx_log_takes_windows(rendition->log))
        return 0;
    return vx_rendition_warn_common(rendition, VX_CODE_OPTION,
                                    "window has no effect without a log in json or jsonl");
}

int vx_warn_about_inputs(VxRendition *rendition)
{
    static int (*const checks[])(VxRendition *) = { check_size, check_aspect, check_hdr,
                                                    check_depth, check_window };
    const VxWarnings *common = &rendition->shared->common_warnings;
    int ret = 0;

    for (int i = 0; i < common->count && ret >= 0; i++)
        ret = vx_rendition_warn_common(rendition, common->items[i].code, common->items[i].text);
    for (int i = 0; i < VX_COUNT(checks) && ret >= 0; i++)
        ret = checks[i](rendition);
    return ret;
}

int vx_warn_about_subsampling(VxRendition *rendition)
{
    (void)rendition;
    return 0;
}
