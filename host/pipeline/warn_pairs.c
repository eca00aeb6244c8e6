/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Warnings that the wrong frames may have met, from the content check and the frame rates. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "host/pipeline/warn.h"
#include "host/util/message.h"

#define LEAST_UNLIKE_SECONDS 2

const char *vx_rate_text(VxNumberText *buffer, const VxReader *reader)
{
    return vx_format_general(buffer, round(1000 * vx_input_rate(reader->input)) / 1000);
}

/* Marks the warning that has just been given, if there was one. */
static int mark_finding(VxRendition *rendition, int status, int nb_before, VxFinding finding)
{
    VxWarnings *warnings = &rendition->stats.warnings;

    if (warnings->count > nb_before)
        warnings->items[nb_before].finding = finding;
    return status;
}

void vx_announce_pairing(VxRendition *rendition)
{
    VxNumberText rates[2];

    if (rendition->pairing.placing == VX_BY_PERIODS && rendition->pairing.rates == VX_RATES_NTSC)
        vx_message(
            &rendition->logger, VMAFX_INFO,
            "pairing frames by index, because %s and %s frames a second differ by only 1000/1001",
            vx_rate_text(&rates[0], rendition->distorted),
            vx_rate_text(&rates[1], rendition->reference));
}

static int warn_about_rates(VxRendition *rendition, const char *evidence)
{
    VxNumberText rates[2];

    return vx_rendition_warn(rendition, VX_CODE_FRAMES,
                             "the encode has %s frames a second and the reference %s, and frames "
                             "are paired by time; %s set pair=index",
                             vx_rate_text(&rates[0], rendition->distorted),
                             vx_rate_text(&rates[1], rendition->reference), evidence);
}

static int explain_offset(VxRendition *rendition, const VxPathStep *outcome)
{
    const int applied = rendition->pairing.offset;
    const long long offset = (long long)outcome->offset + vx_min(applied, 0);
    VxFramesText frames;

    return vx_rendition_warn(rendition, VX_CODE_OFFSET,
                             "the encode starts %s%s %s the reference, but is scored with "
                             "offset=%d, so the scores are too low; set offset=%lld or align=auto",
                             outcome->is_confirmed ? "" : "about ",
                             vx_frames_text(&frames, llabs(offset)), offset < 0 ? "before" : "into",
                             applied, offset);
}

/* "at frame 40 (00:00:01.600), the encode loses 3 frames". */
static const char *describe_splice(char *text, size_t size, const VxReview *review)
{
    const int64_t lead = vx_review_lead(review);
    const char *verb = lead > 0 ? "loses" : "doubles or adds";
    VxFramesText frames;
    VxNumberText time;

    snprintf(text, size, "at frame %" PRId64 " (%s), the encode %s %s", review->move.frame,
             vx_format_time(&time, review->move.time), lead ? verb : "freezes for",
             vx_frames_text(&frames, lead ? llabs(lead) : review->nb_held));
    return text;
}

static int explain_splice(VxRendition *rendition, const VxReview *review, const char *remedy)
{
    char splice[512];

    return vx_rendition_warn(rendition, VX_CODE_FRAMES,
                             "%s, which its timestamps do not show, so %s are scored against other "
                             "pictures; %s",
                             describe_splice(splice, sizeof(splice), review),
                             vx_review_lead(review) ? "the later frames" : "those frames", remedy);
}

static int explain_drift(VxRendition *rendition, const VxReview *review)
{
    const VxPairing *pairing = &rendition->pairing;
    VxNumberText rates[2];

    if (pairing->rates == VX_RATES_EQUAL)
        return vx_rendition_warn(rendition, VX_CODE_FRAMES,
                                 "from frame %" PRId64 " on, the timestamps pair some of the "
                                 "wrong frames, so the scores are too low; set align=auto",
                                 review->move.frame);
    vx_rate_text(&rates[0], rendition->reference);
    vx_rate_text(&rates[1], rendition->distorted);
    if (pairing->placing == VX_BY_TIME)
        return vx_rendition_warn(
            rendition, VX_CODE_FRAMES,
            "the frame rate was converted from %s to %s, and other frames were kept than the "
            "timestamps say, as by ffmpeg's -r, so the scores are too low; set align=auto",
            rates[0].text, rates[1].text);
    return vx_rendition_warn(rendition, VX_CODE_FRAMES,
                             "the frame rate was converted from %s to %s, by dropping or repeating "
                             "frames, but they are paired in order; from frame %" PRId64
                             " on, the scores are too low; set %salign=auto",
                             rates[0].text, rates[1].text, review->move.frame,
                             pairing->placing == VX_BY_INDEX ? "pair=auto and " : "");
}

static int explain_fault(VxRendition *rendition, const VxReview *review)
{
    const VxPairing *pairing = &rendition->pairing;

    if (review->fault == VX_FAULT_ORDER && pairing->placing == VX_BY_TIME &&
        pairing->rates != VX_RATES_EQUAL)
        return warn_about_rates(rendition, "both show the same frames, so");
    if (review->fault == VX_FAULT_ORDER)
        return vx_rendition_warn(rendition, VX_CODE_FRAMES,
                                 "from frame %" PRId64
                                 " on, the timestamps pair the wrong frames, although both inputs "
                                 "have the same frames in the same order; set pair=index",
                                 review->move.frame);
    if (review->fault == VX_FAULT_DRIFT ||
        (pairing->placing == VX_BY_INDEX && pairing->rates > VX_RATES_NTSC))
        return explain_drift(rendition, review);
    if (review->fault == VX_FAULT_OFFSET)
        return explain_offset(rendition, &review->outcome);
    return explain_splice(rendition, review, "set align=auto");
}

int vx_warn_about_mismatch(VxRendition *rendition)
{
    const VxReview *review = &rendition->content.review;
    const int nb_before = rendition->stats.warnings.count;

    if (!review->fault || rendition->survey.explains_times ||
        vx_warnings_find(&rendition->stats.warnings, VX_FINDING_MISMATCH))
        return 0;
    if (rendition->shared->options.align) {
        vx_message(&rendition->logger, VMAFX_ERROR,
                   "from frame %" PRId64 " on, the encode is aligned otherwise than its opening",
                   review->move.frame);
        return VX_CANNOT_CUT;
    }
    return mark_finding(rendition, explain_fault(rendition, review), nb_before,
                        VX_FINDING_MISMATCH);
}

static bool is_mostly_unlike(const VxReview *review)
{
    return 2 * review->nb_unlike > review->nb_steps;
}

static int check_likeness(VxRendition *rendition, const VxReview *review)
{
    const VxStretch *unlike = &review->longest_unlike;
    VxFramesText frames;
    VxNumberText times[2];

    if (is_mostly_unlike(review))
        return vx_rendition_warn(
            rendition, VX_CODE_CONTENT,
            "the encode does not look like the reference; check that they are the same video. If "
            "one has a slate, give its length as the offset, or use vmafx score --align auto");
    if (unlike->end - unlike->start >= LEAST_UNLIKE_SECONDS)
        return vx_rendition_warn(rendition, VX_CODE_CONTENT,
                                 "from %s to %s, the encode does not look like the reference; "
                                 "check whether one of them was edited there",
                                 vx_format_time(&times[0], unlike->start),
                                 vx_format_time(&times[1], unlike->end));
    if (review->strays.nb_frames)
        return vx_rendition_warn(
            rendition, VX_CODE_FRAMES,
            "the encode has %s that the reference lacks, the first at %s; each "
            "is scored against a reference frame that was already used",
            vx_frames_text(&frames, review->strays.nb_frames),
            vx_format_time(&times[0], review->strays.start));
    return 0;
}

/* Whether the pairs depend on two frame rates that the content has not confirmed. */
static bool are_rates_doubtful(const VxRendition *rendition)
{
    const VxPairing *pairing = &rendition->pairing;

    /* The last part has the counts of the whole title. */
    if (rendition->shared->options.pair != VX_PAIR_AUTO || pairing->rates < VX_RATES_MULTIPLE ||
        !(pairing->skipped + pairing->repeated) || vx_part_has_later(&rendition->shared->part))
        return false;
    /* A rate that was only relabelled changes the length too. */
    if (pairing->unpaired_distorted + pairing->unpaired_reference <= 1)
        return false;
    if (rendition->has_scarce_frames) /* steering has not looked at them */
        return !rendition->content.review.confirms_time;
    return rendition->stats.alignment.is_time_unsure;
}

static int explain_doubt(VxRendition *rendition)
{
    const VxPairing *pairing = &rendition->pairing;
    const VxReview *review =
        rendition->content.is_off ? &rendition->steering.review : &rendition->content.review;
    const bool is_doubtful = are_rates_doubtful(rendition) && !is_mostly_unlike(review);

    if (is_doubtful && pairing->distorted.nb_frames == pairing->reference.nb_frames &&
        pairing->distorted.ended && pairing->reference.ended)
        return warn_about_rates(
            rendition, "both have the same number of frames, so if the rate was only relabelled,");
    if (is_doubtful && pairing->rates == VX_RATES_UNRELATED)
        return warn_about_rates(rendition, "if the rate was only relabelled,");
    return check_likeness(rendition, review);
}

int vx_warn_about_pairing(VxRendition *rendition)
{
    const int nb_before = rendition->stats.warnings.count;
    int ret = 0;

    if (!rendition->content.review.fault && !rendition->survey.explains_times)
        ret = mark_finding(rendition, explain_doubt(rendition), nb_before, VX_FINDING_DOUBT);
    /* The last part has the counts of the whole title. */
    if (ret < 0 || vx_part_has_later(&rendition->shared->part))
        return ret;
    return vx_warn_about_counts(rendition);
}

static int explain_given_fault(VxRendition *rendition, const VxReview *review)
{
    const int64_t nb_repeated = rendition->given.repeated_distorted, lead = vx_review_lead(review);
    VxFramesText frames;

    /* A last frame that is repeated stops matching, and has a warning of its own. */
    if (nb_repeated && review->move.frame >= rendition->nb_sent - nb_repeated)
        return 0;
    if (review->fault == VX_FAULT_OFFSET)
        return vx_rendition_warn(rendition, VX_CODE_OFFSET,
                                 "the encode is %s %s the reference, so the scores are too low; "
                                 "use the vmafx filter with align=auto",
                                 vx_frames_text(&frames, llabs(lead)),
                                 lead > 0 ? "ahead of" : "behind");
    if (review->fault == VX_FAULT_SPLICE)
        return explain_splice(rendition, review, "use the vmafx filter with align=auto");
    return vx_rendition_warn(rendition, VX_CODE_FRAMES,
                             "from frame %" PRId64 " on, the timestamps pair the wrong frames; use "
                             "the vmafx filter with %s",
                             review->move.frame,
                             review->fault == VX_FAULT_ORDER ? "pair=index" : "align=auto");
}

int vx_warn_about_given_pairs(VxRendition *rendition)
{
    const VxReview *review = &rendition->content.review;
    int ret = 0;

    if (!rendition->survey.explains_times)
        ret = review->fault ? explain_given_fault(rendition, review)
                            : check_likeness(rendition, review);
    return ret < 0 ? ret : vx_warn_about_given_counts(rendition);
}
