/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Warnings that the wrong frames may have met, from the content check and the frame rates. */

#include <math.h>
#include <stdlib.h>

#include "host/pipeline/warn.h"
#include "host/util/message.h"
#include "host/util/number.h"

/* A conversion between 24000/1001 and 24 first adds or drops a frame near the 500th. */
#define FIRST_DRIFT 250

static const char *rate_text(VxNumberText *buffer, const VxReader *reader)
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
            rate_text(&rates[0], rendition->distorted), rate_text(&rates[1], rendition->reference));
}

int vx_warn_about_search(VxRendition *rendition)
{
    const VxOffsetSearch *search = &rendition->search;
    VxNumberText seconds;

    if (search->state == VX_SEARCH_FOUND)
        vx_message(&rendition->logger, VMAFX_INFO, "found offset=%d", search->offset);
    if (search->state != VX_SEARCH_UNDECIDED)
        return 0;
    return vx_rendition_warn(rendition, VX_CODE_OFFSET_UNKNOWN,
                             "offset=auto found no offset in the first %s seconds, and uses 0: the "
                             "picture moves too little, or the inputs start more than two seconds "
                             "apart; if you know the offset, give it in frames",
                             vx_format_fixed(&seconds, vx_offset_search_seconds(search), 1));
}

static int warn_about_rates(VxRendition *rendition, const char *evidence)
{
    VxNumberText rates[2];

    return vx_rendition_warn(rendition, VX_CODE_FRAMES,
                             "the encode has %s frames a second and the reference %s, and frames "
                             "are paired by time; %s set pair=index",
                             rate_text(&rates[0], rendition->distorted),
                             rate_text(&rates[1], rendition->reference), evidence);
}

/* Whether frames were paired by index, although one input's frame rate was really converted. */
static bool has_drifted(const VxPairing *pairing, const VxMismatch *found)
{
    if (pairing->placing == VX_BY_TIME)
        return false;
    if (pairing->placing == VX_BY_INDEX && pairing->rates != VX_RATES_EQUAL)
        return true;
    return pairing->rates == VX_RATES_NTSC && found->frame >= FIRST_DRIFT &&
           abs(found->shift) <= 1 + found->frame / 1000;
}

static int explain_offset(VxRendition *rendition)
{
    const VxMismatch *found = &rendition->content.mismatch;
    const long long offset = (long long)rendition->pairing.offset + found->shift;
    VxFramesText frames;

    return vx_rendition_warn(rendition, VX_CODE_OFFSET,
                             "the encode starts %s%s %s the reference, but is scored with "
                             "offset=%d, so the scores are too low; set offset=%lld%s",
                             found->is_sharp ? "" : "about ",
                             vx_frames_text(&frames, llabs(offset)), offset < 0 ? "before" : "into",
                             rendition->pairing.offset, offset,
                             found->is_sharp ? " or offset=auto" : "");
}

static int explain_mismatch(VxRendition *rendition)
{
    const VxPairing *pairing = &rendition->pairing;
    const VxMismatch *found = &rendition->content.mismatch;
    const bool by_time = pairing->placing == VX_BY_TIME;
    VxFramesText frames;

    if (found->by_index && by_time && pairing->rates != VX_RATES_EQUAL)
        return warn_about_rates(rendition, "but both show the same frames, so");
    if (found->by_index)
        return vx_rendition_warn(rendition, VX_CODE_FRAMES,
                                 "from about frame %" PRId64
                                 " on, the timestamps pair the wrong frames, although both inputs "
                                 "have the same frames in the same order; set pair=index",
                                 found->frame);
    if (has_drifted(pairing, found))
        return vx_rendition_warn(
            rendition, VX_CODE_FRAMES,
            "from about frame %" PRId64
            " on, the pictures drift apart: the frame rate was converted by dropping or repeating "
            "frames, not just relabelled; set pair=timestamp",
            found->frame);
    if (!found->after_match)
        return explain_offset(rendition);
    return vx_rendition_warn(rendition, VX_CODE_FRAMES,
                             "from about frame %" PRId64
                             " on, the encode is %s %s the reference: frames were lost or added "
                             "there, so the later scores are too low; %s",
                             found->frame, vx_frames_text(&frames, abs(found->shift)),
                             found->shift > 0 ? "ahead of" : "behind",
                             by_time ? "encode with -fps_mode passthrough" : "try pair=timestamp");
}

int vx_warn_about_mismatch(VxRendition *rendition)
{
    const int nb_before = rendition->stats.warnings.count;

    if (!rendition->content.has_mismatch ||
        vx_warnings_find(&rendition->stats.warnings, VX_FINDING_MISMATCH))
        return 0;
    return mark_finding(rendition, explain_mismatch(rendition), nb_before, VX_FINDING_MISMATCH);
}

static int check_likeness(VxRendition *rendition)
{
    if (2 * rendition->content.nb_unlike <= rendition->content.nb_blocks)
        return 0;
    return vx_rendition_warn(
        rendition, VX_CODE_CONTENT,
        "the encode does not look like the reference; check that they are the same video, with the "
        "same crop and rotation, and that they start less than two seconds apart");
}

/* Where the content has not confirmed the pairs, the frame rates and counts are the evidence. */
static int explain_doubt(VxRendition *rendition)
{
    const VxPairing *pairing = &rendition->pairing;
    const bool is_doubtful = rendition->shared->options.pair == VX_PAIR_AUTO &&
                             pairing->rates >= VX_RATES_MULTIPLE &&
                             2 * rendition->content.nb_matched <= rendition->content.nb_blocks;

    if (is_doubtful && pairing->distorted.nb_frames == pairing->reference.nb_frames &&
        pairing->distorted.ended && pairing->reference.ended)
        return warn_about_rates(
            rendition, "both have the same number of frames, so if the rate was only relabelled,");
    if (is_doubtful && pairing->rates == VX_RATES_UNRELATED)
        return warn_about_rates(rendition, "if the rate was only relabelled,");
    return check_likeness(rendition);
}

int vx_warn_about_pairing(VxRendition *rendition)
{
    const int nb_before = rendition->stats.warnings.count;
    int ret = 0;

    if (!rendition->content.has_mismatch)
        ret = mark_finding(rendition, explain_doubt(rendition), nb_before, VX_FINDING_DOUBT);
    /* The last part has the counts of the whole title. */
    if (ret < 0 || vx_part_has_later(&rendition->shared->part))
        return ret;
    return vx_warn_about_counts(rendition);
}

static int explain_given_mismatch(VxRendition *rendition)
{
    const VxMismatch *found = &rendition->content.mismatch;
    const int64_t nb_repeated = rendition->given.repeated_distorted;
    VxFramesText frames;

    /* A last frame that is repeated stops matching, and has a warning of its own. */
    if (nb_repeated && found->frame + VX_CHECK_BLOCK > rendition->nb_sent - nb_repeated)
        return 0;
    if (found->by_index)
        return vx_rendition_warn(
            rendition, VX_CODE_FRAMES,
            "from about frame %" PRId64
            " on, the timestamps pair the wrong frames; use the vmafx filter with pair=index",
            found->frame);
    return vx_rendition_warn(rendition, found->after_match ? VX_CODE_FRAMES : VX_CODE_OFFSET,
                             "from about frame %" PRId64
                             " on, the encode is %s %s the reference, so the scores are too low; "
                             "use the vmafx filter with offset=auto",
                             found->frame, vx_frames_text(&frames, abs(found->shift)),
                             found->shift > 0 ? "ahead of" : "behind");
}

int vx_warn_about_given_pairs(VxRendition *rendition)
{
    const int ret = rendition->content.has_mismatch ? explain_given_mismatch(rendition)
                                                    : check_likeness(rendition);

    return ret < 0 ? ret : vx_warn_about_given_counts(rendition);
}
