/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Warnings about frames that were repeated, skipped or left without a partner. */

#include <math.h>
#include <stdio.h>

#include "host/pipeline/warn.h"
#include "host/util/message.h"
#include "host/util/number.h"

const char *vx_frames_text(VxFramesText *buffer, int64_t count)
{
    snprintf(buffer->text, sizeof(buffer->text), "%" PRId64 " frame%s", count,
             count == 1 ? "" : "s");
    return buffer->text;
}

/* "25 frames (1.00 s)", at the input's mean frame rate. */
static const char *length_text(VxFramesText *buffer, int64_t count, const VxTimeline *line)
{
    VxFramesText frames;
    VxNumberText seconds;

    if (line->nb_frames < 2)
        return vx_frames_text(buffer, count);
    vx_format_fixed(&seconds,
                    (double)count * (double)line->time / 1e9 / (double)(line->nb_frames - 1), 2);
    snprintf(buffer->text, sizeof(buffer->text), "%.30s (%.24s s)", vx_frames_text(&frames, count),
             seconds.text);
    return buffer->text;
}

/* Whether as many frames were skipped or repeated as the two frame rates call for. */
static bool follows_from_rates(const VxPairing *pairing)
{
    const double ratio = pairing->distorted.period / pairing->reference.period;
    const double expected = (double)pairing->nb_pairs * fabs(ratio - 1);

    return pairing->placing == VX_BY_TIME && pairing->rates != VX_RATES_EQUAL &&
           fabs((double)(pairing->skipped + pairing->repeated) - expected) <= ceil(ratio);
}

/* A rendition at another frame rate is a rung like any other, and draws no warning. */
static void mention_rates(const VxRendition *rendition)
{
    const VxPairing *pairing = &rendition->pairing;
    VxFramesText frames;

    if (pairing->repeated)
        vx_message(&rendition->logger, VMAFX_INFO,
                   "the frame rates differ, so reference frames are reused for %s of the encode",
                   vx_frames_text(&frames, pairing->repeated));
    if (pairing->skipped)
        vx_message(&rendition->logger, VMAFX_INFO,
                   "the frame rates differ, so scoring skips %s of the reference",
                   vx_frames_text(&frames, pairing->skipped));
}

static int check_gaps(VxRendition *rendition)
{
    const VxPairing *pairing = &rendition->pairing;
    VxFramesText frames;
    VxNumberText time;
    int ret = 0;

    if (follows_from_rates(pairing)) {
        mention_rates(rendition);
        return 0;
    }
    if (pairing->repeated)
        ret = vx_rendition_warn(rendition, VX_CODE_FRAMES,
                                "the encode has %s that the reference lacks, the first at %s; each "
                                "is scored against a reference frame that was already used",
                                vx_frames_text(&frames, pairing->repeated),
                                vx_format_time(&time, (double)pairing->first_repeat / 1e9));
    if (ret >= 0 && pairing->skipped)
        ret = vx_rendition_warn(rendition, VX_CODE_FRAMES,
                                "the encode lacks %s of the reference, the first at %s; the score "
                                "does not count missing frames",
                                length_text(&frames, pairing->skipped, &pairing->reference),
                                vx_format_time(&time, (double)pairing->first_skip / 1e9));
    return ret;
}

static int check_start(VxRendition *rendition)
{
    const VxPairing *pairing = &rendition->pairing;
    VxFramesText frames;

    vx_frames_text(&frames, pairing->leading);
    if (pairing->leading && pairing->is_resumed)
        return vx_rendition_warn(rendition, VX_CODE_STREAM_CHANGE,
                                 "FFmpeg dropped frames when it rebuilt the graph, which leaves %s "
                                 "without a partner and not scored",
                                 frames.text);
    if (pairing->leading)
        vx_message(&rendition->logger, VMAFX_INFO, "the offset leaves out %s at the start",
                   frames.text);
    return 0;
}

static int check_end(VxRendition *rendition)
{
    const VxPairing *pairing = &rendition->pairing;
    VxFramesText frames;
    int ret = 0;

    if (pairing->unpaired_distorted)
        ret = vx_rendition_warn(
            rendition, VX_CODE_LENGTH,
            "the encode is longer than the reference by %s; that part is not scored",
            length_text(&frames, pairing->unpaired_distorted, &pairing->distorted));
    if (ret >= 0 && pairing->unpaired_reference)
        ret = vx_rendition_warn(
            rendition, VX_CODE_LENGTH,
            "the encode is shorter than the reference by %s%s; that part is not scored",
            rendition->is_reference_cut ? "at least " : "",
            length_text(&frames, pairing->unpaired_reference, &pairing->reference));
    return ret;
}

static int check_timestamps(VxRendition *rendition)
{
    const VxPairing *pairing = &rendition->pairing;
    const int64_t count = pairing->distorted.nb_guessed + pairing->reference.nb_guessed;
    VxFramesText frames;

    if (!count || pairing->placing == VX_BY_INDEX)
        return 0;
    return vx_rendition_warn(rendition, VX_CODE_TIMESTAMPS,
                             "the timestamp is missing or goes back in %s; each such frame is "
                             "placed right after the one before it",
                             vx_frames_text(&frames, count));
}

int vx_warn_about_counts(VxRendition *rendition)
{
    static int (*const checks[])(VxRendition *) = { check_gaps, check_start, check_end,
                                                    check_timestamps };
    int ret = 0;

    for (int i = 0; i < VX_COUNT(checks) && ret >= 0; i++)
        ret = checks[i](rendition);
    return ret;
}

int vx_warn_about_given_counts(VxRendition *rendition)
{
    const struct {
        int64_t count;
        const char *code, *before, *after;
    } counts[] = {
        { rendition->given.repeated_distorted, VX_CODE_LENGTH,
          "the encode is shorter than the reference, so its last frame is scored again for",
          "; set shortest=1 to stop at its end" },
        { rendition->stats.repeated, VX_CODE_FRAMES, "a reference frame is reused for",
          ", because the reference is shorter or the timestamps differ" },
        { rendition->stats.skipped, VX_CODE_FRAMES, "scoring skips",
          " of the reference, because the timestamps differ; the vmafx filter allows for rounded "
          "timestamps and different start times" },
        { rendition->stats.unpaired, VX_CODE_LENGTH, "the reference has no picture for",
          " at the start or end of the encode; that part is not scored" },
    };
    VxFramesText frames;
    int ret = 0;

    for (int i = 0; i < VX_COUNT(counts) && ret >= 0; i++)
        if (counts[i].count)
            ret = vx_rendition_warn(rendition, counts[i].code, "%s %s%s", counts[i].before,
                                    vx_frames_text(&frames, counts[i].count), counts[i].after);
    return ret;
}
