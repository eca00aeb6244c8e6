/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>

#include "libavutil/avstring.h"

#include "vmafx_advice.h"
#include "vmafx_ladder.h"

/* Ladders round their sizes to even numbers or whole blocks: 416x240 is 2.5% off 16:9. */
#define ASPECT_TOLERANCE 1.03

/* A conversion between 24000/1001 and 24 first adds or drops a frame near the 500th. */
#define FIRST_DRIFT 250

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

int ff_vmafx_advise_on_inputs(VmafxRun *run, const AVFrame *distorted, const AVFrame *reference)
{
    int ret;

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

static int advise_on_rates(VmafxRun *run, const char *evidence)
{
    return ff_vmafx_run_warn(
        run,
        "the distorted input has %.5g frames a second and the reference %.5g, and they "
        "are paired by time; %s, set pair=index",
        ff_vmafx_input_rate(&run->distorted), ff_vmafx_input_rate(&run->reference), evidence);
}

int ff_vmafx_advise_on_mismatch(VmafxRun *run, const VmafxPairing *pairing)
{
    const VmafxMismatch *found = &run->matcher.mismatch;
    const char *plural = abs(found->shift) == 1 ? "" : "s";
    const bool by_time = pairing->placing == VMAFX_BY_TIME;
    const bool drifts = pairing->rates == VMAFX_RATES_NTSC && found->frame >= FIRST_DRIFT &&
                        abs(found->shift) <= 1 + found->frame / 1000;

    if (found->by_index && by_time && pairing->rates != VMAFX_RATES_EQUAL)
        return advise_on_rates(run, "since they show the same frames");
    if (found->by_index)
        return ff_vmafx_run_warn(run,
                                 "from about frame %" PRId64
                                 " on, timestamps pair the wrong frames, though "
                                 "the inputs show the same ones; set pair=index",
                                 found->frame);
    if (!by_time &&
        (drifts || (pairing->placing == VMAFX_BY_INDEX && pairing->rates != VMAFX_RATES_EQUAL)))
        return ff_vmafx_run_warn(run,
                                 "from about frame %" PRId64
                                 " on, the pictures drift apart: the frame rate "
                                 "was converted, not just labelled anew; set pair=timestamp",
                                 found->frame);
    if (found->after_match)
        return ff_vmafx_run_warn(
            run,
            "from about frame %" PRId64 " on, the distorted frames match the reference "
            "%d frame%s %s than they are paired; frames were lost or added there%s",
            found->frame, abs(found->shift), plural, found->shift > 0 ? "later" : "earlier",
            by_time ? "" : ", so try pair=timestamp");
    return ff_vmafx_run_warn(
        run,
        "the distorted frames match the reference %s%d frame%s %s than they are paired, so "
        "the scores are too low; set offset=%d%s",
        found->is_sharp ? "" : "about ", abs(found->shift), plural,
        found->shift > 0 ? "later" : "earlier", pairing->offset + found->shift,
        found->is_sharp ? " or offset=auto" : "");
}

/* Without a verdict from the content, the frame counts have to speak. */
static int advise_without_mismatch(VmafxRun *run, const VmafxPairing *pairing)
{
    const VmafxMatcher *matcher = &run->matcher;
    const bool doubtful = run->ladder->options->pair == VMAFX_PAIR_AUTO &&
                          pairing->rates >= VMAFX_RATES_MULTIPLE &&
                          2 * matcher->nb_matched <= matcher->nb_blocks;

    if (doubtful && pairing->distorted.nb_frames == pairing->reference.nb_frames &&
        pairing->distorted.ended && pairing->reference.ended)
        return advise_on_rates(run, "they have equally many, so if those are the same");
    if (doubtful && pairing->rates == VMAFX_RATES_UNRELATED)
        return advise_on_rates(run, "if they are the same frames");
    if (2 * matcher->nb_unlike > matcher->nb_blocks)
        return ff_vmafx_run_warn(
            run, "the pictures do not look alike; are these the same video, and less "
                 "than two seconds apart?");
    return 0;
}

static bool is_regular(const VmafxPairing *pairing)
{
    const double ratio = pairing->distorted.period / pairing->reference.period;
    const double expected = (double)pairing->nb_pairs * (ratio > 1 ? ratio - 1 : 1 - ratio);

    return fabs((double)(pairing->skipped + pairing->repeated) - expected) <= ceil(ratio);
}

int ff_vmafx_advise_on_pairing(VmafxRun *run, const VmafxPairing *pairing, bool cut)
{
    /* A rendition at a lower rate is a rung like any other. */
    const bool as_labelled = pairing->placing == VMAFX_BY_TIME &&
                             pairing->rates != VMAFX_RATES_EQUAL && is_regular(pairing);
    const struct {
        int64_t count;
        bool is_expected;
        const char *text;
    } findings[] = {
        { pairing->repeated, as_labelled,
          as_labelled ? "reference frames used again, since the frame rates differ"
                      : "reference frames used again, since the distorted input has more" },
        { pairing->skipped, as_labelled,
          as_labelled
              ? "reference frames skipped, since the frame rates differ"
              : "reference frames skipped, since the distorted input has none at their time" },
        { pairing->leading, true, "frames left out by the offset" },
        { pairing->unpaired_distorted, false,
          "distorted frames not scored, since the reference ended" },
        { pairing->unpaired_reference, false,
          cut ? "reference frames left over, at least, since the distorted input ended"
              : "reference frames left over, since the distorted input ended" },
        { pairing->placing == VMAFX_BY_INDEX
              ? 0
              : pairing->distorted.nb_guessed + pairing->reference.nb_guessed,
          false,
          "frames placed after the one before, since their timestamp is missing or goes back" },
    };
    int ret = run->matcher.has_mismatch ? 0 : advise_without_mismatch(run, pairing);

    for (size_t i = 0; i < FF_ARRAY_ELEMS(findings) && ret >= 0; i++) {
        if (findings[i].count && findings[i].is_expected)
            ff_vmafx_run_log(run, AV_LOG_INFO, "%s: %" PRId64, findings[i].text, findings[i].count);
        else if (findings[i].count)
            ret = ff_vmafx_run_warn(run, "%s: %" PRId64, findings[i].text, findings[i].count);
    }
    return ret;
}
