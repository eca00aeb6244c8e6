/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Warnings about what the two inputs hold. */

#include <stdio.h>
#include <string.h>

#include "host/pipeline/score_size.h"
#include "host/pipeline/warn.h"
#include "host/results/subsampling.h"
#include "host/score/scorer.h"

#define TRANSFER_UNKNOWN 2 /* in H.273 */

static bool has_psnr(const VxResults *results)
{
    for (int i = 0; i < results->nb_metrics; i++)
        if (results->metrics[i].kind != VMAFX_METRIC_MODEL &&
            strstr(results->metrics[i].name, "psnr_"))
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
        "the %s input is %s, which NVDEC also uses for 10-bit and 12-bit video; PSNR, PSNR-HVS and "
        "XPSNR assume 16 bits, so for such video set depth=10 or depth=12",
        input->name, input->description.format.name);
}

static bool is_hdr(const VxReader *reader)
{
    return vx_transfer_is_hdr(reader->input->description.transfer);
}

static bool is_sdr(const VxReader *reader)
{
    const int transfer = reader->input->description.transfer;

    return transfer && transfer != TRANSFER_UNKNOWN && !is_hdr(reader);
}

/* If one input is HDR and the other is known to be SDR, the warning `transfer` says more. */
static int check_hdr(VxRendition *rendition)
{
    if (!rendition->scorer->results.nb_models ||
        (!is_hdr(rendition->distorted) && !is_hdr(rendition->reference)) ||
        is_sdr(rendition->distorted) || is_sdr(rendition->reference))
        return 0;
    return vx_rendition_warn_common(
        rendition, VX_CODE_HDR,
        "the video is HDR, but the VMAF models were trained on SDR; use the score to rank encodes, "
        "not to predict what viewers see");
}

static int check_grain_of(VxRendition *rendition, const VxPipelineInput *input)
{
    char text[512];

    snprintf(text, sizeof(text),
             "the %s input has film grain that its decoder leaves out, as NVDEC does for H.264 and "
             "HEVC, so these are not the pictures that a player shows; decode that input in "
             "software, without -hwaccel and -export_side_data",
             input->name);
    if (!input->lacks_grain || vx_warnings_contain(&rendition->stats.warnings, text))
        return 0;
    return vx_rendition_warn_common(rendition, VX_CODE_FILM_GRAIN, text);
}

static int check_grain(VxRendition *rendition)
{
    const int ret = check_grain_of(rendition, rendition->distorted->input);

    return ret < 0 ? ret : check_grain_of(rendition, rendition->reference->input);
}

static int check_window(VxRendition *rendition)
{
    const VxShared *shared = rendition->shared;

    if (!shared->options.window || vmafx_log_takes_windows(rendition->log) ||
        vx_gates_need_windows(shared->gates) || shared->part.is_part)
        return 0;
    return vx_rendition_warn_common(rendition, VX_CODE_OPTION,
                                    "window has no effect without a log in json or jsonl");
}

int vx_warn_about_inputs(VxRendition *rendition)
{
    static int (*const checks[])(VxRendition *) = { check_hdr, vx_warn_about_model_size,
                                                    check_depth, check_grain, check_window };
    const VxWarnings *common = &rendition->shared->common_warnings;
    int ret = 0;

    for (int i = 0; i < common->count && ret >= 0; i++)
        ret = vx_rendition_warn_common(rendition, common->items[i].code, common->items[i].text);
    for (int i = 0; i < VX_COUNT(checks) && ret >= 0; i++)
        ret = checks[i](rendition);
    return ret;
}

static int check_subsampling(VxRendition *rendition)
{
    const VxShared *shared = rendition->shared;
    VxSubsamplingText buffer;
    const char *text =
        vx_subsampling_warning(&buffer, &rendition->stats, shared->options.n_subsample);

    if (!text || shared->part.is_part) /* merging counts the frames of all parts */
        return 0;
    return vx_rendition_warn(rendition, VX_CODE_SUBSAMPLE, "%s", text);
}

int vx_warn_about_frames(VxRendition *rendition)
{
    const int ret = check_grain(rendition); /* it may begin in any scene */

    return ret < 0 ? ret : check_subsampling(rendition);
}
