/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Warnings about what the two inputs hold. */

#include <math.h>

#include "libavutil/avstring.h"
#include "libavutil/pixdesc.h"

#include "vmafx_advice.h"
#include "vmafx_ladder.h"

/* Ladders round their sizes to even numbers or whole blocks: 416x240 is 2.5% off 16:9. */
#define ASPECT_TOLERANCE 1.03

static bool has_psnr(const VmafxRun *run)
{
    int count;
    const VmafxMetric *metrics = vmafx_scorer_metrics(run->scorer, &count);

    for (int i = 0; i < count; i++)
        if (av_strstart(metrics[i].name, "psnr_", NULL))
            return true;
    return false;
}

static int advise_on_depth(VmafxRun *run)
{
    const VmafxInput *wide =
        ff_vmafx_input_hides_depth(&run->distorted) ? &run->distorted : &run->reference;

    if (run->ladder->options->depth || !ff_vmafx_input_hides_depth(wide) || !has_psnr(run))
        return 0;
    return ff_vmafx_run_warn(run,
                             "the %s input is %s, which NVDEC also uses for fewer bits; PSNR and "
                             "PSNR-HVS assume 16, so set depth= if the video has 10 or 12",
                             wide->role, wide->format.name);
}

static int advise_on_size(VmafxRun *run)
{
    const VmafxFormat *dis = &run->distorted.format, *ref = &run->reference.format;

    if ((int64_t)dis->width * dis->height <= (int64_t)ref->width * ref->height)
        return 0;
    return ff_vmafx_run_warn(
        run,
        "the distorted picture (%dx%d) is larger than the reference (%dx%d), and is "
        "scaled down; are the inputs swapped? The reference comes last",
        dis->width, dis->height, ref->width, ref->height);
}

static bool is_same_shape(double a, double b)
{
    return fmax(a / b, b / a) < ASPECT_TOLERANCE;
}

static int advise_on_shape(VmafxRun *run, const AVFrame *distorted, const AVFrame *reference)
{
    const VmafxFormat *formats[] = { &run->distorted.format, &run->reference.format };
    const AVRational pixels[] = { distorted->sample_aspect_ratio, reference->sample_aspect_ratio };
    double stored[2], shown[2];

    for (int i = 0; i < 2; i++) {
        stored[i] = (double)formats[i]->width / formats[i]->height;
        shown[i] = stored[i] * (pixels[i].num > 0 && pixels[i].den > 0 ? av_q2d(pixels[i]) : 1);
    }
    /* An input that does not state the shape of its pixels may have the other one's. */
    if (is_same_shape(shown[0], shown[1]) ||
        (!(pixels[0].num && pixels[1].num) && is_same_shape(stored[0], stored[1])))
        return 0;
    return ff_vmafx_run_warn(
        run,
        "the aspect ratios differ, %.3f:1 against the reference's %.3f:1; the whole of "
        "one picture is laid over the whole of the other, so crop or pad them alike first",
        shown[0], shown[1]);
}

static bool is_hdr(const AVFrame *frame)
{
    return frame->color_trc == AVCOL_TRC_SMPTE2084 || frame->color_trc == AVCOL_TRC_ARIB_STD_B67;
}

static int advise_on_hdr(VmafxRun *run, const AVFrame *distorted, const AVFrame *reference)
{
    if ((!is_hdr(distorted) && !is_hdr(reference)) ||
        ff_vmafx_run_leading_metric(run)->kind != VMAFX_METRIC_MODEL)
        return 0;
    return ff_vmafx_run_warn_all(
        run, "the video is HDR, but VMAF's models were trained on SDR; the score "
             "may rank encodes, but does not say what viewers would");
}

static int range_tag(const VmafxInput *input, const AVFrame *frame)
{
    if (input->converter || input->format.nb_components == 1)
        return AVCOL_RANGE_NB; /* tags say nothing of these */
    return ff_vmafx_input_is_full_range(input) ? AVCOL_RANGE_JPEG : frame->color_range;
}

/* Only the libvmaf names let FFmpeg convert for their sake. */
static int advise_on_conversion(VmafxRun *run, const VmafxInput *input)
{
    const AVFilterLink *to = input->link, *from;
    const AVPixFmtDescriptor *before, *after;

    if (!to->src->name || !av_strstart(to->src->name, "auto_scale", NULL))
        return 0;
    from = to->src->inputs[0];
    before = av_pix_fmt_desc_get(from->format);
    after = av_pix_fmt_desc_get(to->format);
    if (from->colorspace == to->colorspace &&
        (from->color_range == AVCOL_RANGE_JPEG) == (to->color_range == AVCOL_RANGE_JPEG) &&
        before->comp[0].depth <= after->comp[0].depth &&
        before->log2_chroma_w >= after->log2_chroma_w &&
        before->log2_chroma_h >= after->log2_chroma_h)
        return 0;
    return ff_vmafx_run_warn(
        run,
        "FFmpeg converts the %s input from %s (%s, %s range) to %s (%s, %s range) first, "
        "which may change the scores; the vmafx filter takes each input as it is",
        input->role, before->name, av_color_space_name(from->colorspace),
        av_color_range_name(from->color_range), after->name, av_color_space_name(to->colorspace),
        av_color_range_name(to->color_range));
}

int ff_vmafx_advise_on_inputs(VmafxRun *run, const AVFrame *distorted, const AVFrame *reference)
{
    int ret;

    for (int i = 0; i < run->ladder->notes.count; i++)
        if ((ret = ff_vmafx_run_warn_all(run, run->ladder->notes.items[i])) < 0)
            return ret;
    if (run->ladder->options->dialect == VMAFX_DIALECT_LIBVMAF &&
        ((ret = advise_on_conversion(run, &run->distorted)) < 0 ||
         (ret = advise_on_conversion(run, &run->reference)) < 0))
        return ret;
    run->range.tags[0] = range_tag(&run->distorted, distorted);
    run->range.tags[1] = range_tag(&run->reference, reference);
    if ((ret = advise_on_size(run)) < 0 || (ret = advise_on_shape(run, distorted, reference)) < 0 ||
        (ret = advise_on_hdr(run, distorted, reference)) < 0 || (ret = advise_on_depth(run)) < 0)
        return ret;
    if (run->ladder->options->window && !vmafx_log_takes_windows(run->log))
        return ff_vmafx_run_warn_all(run, "window has no effect without a log in json or jsonl");
    return 0;
}

int ff_vmafx_advise_on_range(VmafxRun *run)
{
    const int *tags = run->range.tags;
    const bool full[] = { tags[0] == AVCOL_RANGE_JPEG, tags[1] == AVCOL_RANGE_JPEG };
    const bool conflict =
        full[0] != full[1] && tags[0] != AVCOL_RANGE_NB && tags[1] != AVCOL_RANGE_NB;
    const VmafxRangeFit tagged = full[0] ? VMAFX_RANGE_FULL_DISTORTED : VMAFX_RANGE_FULL_REFERENCE;
    VmafxRangeFit fit = ff_vmafx_range_fit(&run->range);
    const char *own, *wanted;

    if (fit == VMAFX_RANGE_UNCLEAR && conflict)
        fit = run->range.errors[VMAFX_RANGE_SAME] < run->range.errors[tagged] / 2 ? VMAFX_RANGE_SAME
                                                                                  : tagged;
    if (fit == VMAFX_RANGE_SAME && conflict)
        return ff_vmafx_run_warn(
            run,
            "the %s input is tagged as full range and the other is not, though "
            "their samples agree; the score ignores tags but players do not, so "
            "correct the wrong one, as with setparams=range=",
            full[0] ? "distorted" : "reference");
    if (fit == VMAFX_RANGE_SAME || fit == VMAFX_RANGE_UNCLEAR)
        return 0;

    own = fit == VMAFX_RANGE_FULL_DISTORTED ? "full" : "limited";
    wanted = fit == VMAFX_RANGE_FULL_DISTORTED ? "limited" : "full";
    return ff_vmafx_run_warn(
        run,
        "the distorted input has %s range and the reference %s; samples are compared "
        "as they are, so put scale=in_range=%s:out_range=%s after the distorted one",
        own, wanted, own, wanted);
}
