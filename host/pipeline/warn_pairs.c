/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Warnings that the wrong frames may have met. */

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
        vx_message(&rendition->logger, VMAFX_INFO,
                   "pairing by index, since %s and %s frames a second differ by just 1000/1001",
                   rate_text(&rates[0], rendition->distorted),
                   rate_text(&rates[1], rendition->reference));
}

int vx_warn_about_search(VxRendition *rendition)
{
    const VxOffsetSearch *search = &rendition->search;
    VxNumberText seconds;

    if (search->state == VX_SEARCH_FOUND)
        vx_message(&rendition->logger, VMAFX_INFO, "found offset=%d", search->offset);
    if (search->state != VX_SEARCH_UNDECIDED)
        return 0;
    return vx_rendition_warn(
        rendition, VX_CODE_OFFSET_UNKNOWN,
        "offset=auto cannot tell the offset from the first %s seconds, and uses 0: the "
        "content is too still, or the inputs are more than two seconds apart",
        vx_format_fixed(&seconds, vx_offset_search_seconds(search), 1));
}

static int warn_about_rates(VxRendition *rendition, const char *evidence)
{
    VxNumberText rates[2];

    return vx_rendition_warn(
        rendition, VX_CODE_FRAMES,
        "the distorted input has %s frames a second and the reference %s, and they "
        "are paired by time; %s, set pair=index",
        rate_text(&rates[0], rendition->distorted), rate_text(&rates[1], rendition->reference),
        evidence);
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

static int explain_mismatch(VxRendition *rendition)
{
    const VxPairing *pairing = &rendition->pairing;
    const VxMismatch *found = &rendition->content.mismatch;
    const char *plural = abs(found->shift) == 1 ? "" : "s";
    const char *direction = found->shift > 0 ? "later" : "earlier";
    const bool by_time = pairing->placing == VX_BY_TIME;

    if (found->by_index && by_time && pairing->rates != VX_RATES_EQUAL)
        return warn_about_rates(rendition, "since they show the same frames");
    if (found->by_index)
        return vx_rendition_warn(rendition, VX_CODE_FRAMES,
                                 "from about frame %" PRId64
                                 " on, timestamps pair the wrong frames, though "
                                 "the inputs show the same ones; set pair=index",
                                 found->frame);
    if (has_drifted(pairing, found))
        return vx_rendition_warn(rendition, VX_CODE_FRAMES,
                                 "from about frame %" PRId64
                                 " on, the pictures drift apart: the frame rate "
                                 "was converted, not just labelled anew; set pair=timestamp",
                                 found->frame);
    if (found->after_match)
        return vx_rendition_warn(
            rendition, VX_CODE_FRAMES,
            "from about frame %" PRId64 " on, the distorted frames match the reference "
            "%d frame%s %s than they are paired; frames were lost or added there%s",
            found->frame, abs(found->shift), plural, direction,
            by_time ? "" : ", so try pair=timestamp");
    return vx_rendition_warn(
        rendition, VX_CODE_OFFSET,
        "the distorted frames match the reference %s%d frame%s %s than they are paired, so "
        "the scores are too low; set offset=%d%s",
        found->is_sharp ? "" : "about ", abs(found->shift), plural, direction,
        pairing->offset + found->shift, found->is_sharp ? " or offset=auto" : "");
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
    return vx_rendition_warn(rendition, VX_CODE_CONTENT,
                             "the pictures do not look alike; are these the same video, and less "
                             "than two seconds apart?");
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
        return warn_about_rates(rendition, "they have equally many, so if those are the same");
    if (is_doubtful && pairing->rates == VX_RATES_UNRELATED)
        return warn_about_rates(rendition, "if they are the same frames");
    return check_likeness(rendition);
}

typedef struct Count {
    int64_t frames;
    const char *code; /* NULL if the count is to be expected, and only mentioned */
    const char *text;
} Count;

static int tell_counts(VxRendition *rendition, const Count *counts, int nb_counts)
{
    int ret = 0;

    for (const Count *count = counts; count < counts + nb_counts && ret >= 0; count++) {
        if (count->frames && !count->code)
            vx_message(&rendition->logger, VMAFX_INFO, "%s: %" PRId64, count->text, count->frames);
        else if (count->frames)
            ret = vx_rendition_warn(rendition, count->code, "%s: %" PRId64, count->text,
                                    count->frames);
    }
    return ret;
}

/* Whether as many frames were skipped or repeated as the two frame rates call for. */
static bool follows_from_rates(const VxPairing *pairing)
{
    const double ratio = pairing->distorted.period / pairing->reference.period;
    const double expected = (double)pairing->nb_pairs * fabs(ratio - 1);

    return pairing->placing == VX_BY_TIME && pairing->rates != VX_RATES_EQUAL &&
           fabs((double)(pairing->skipped + pairing->repeated) - expected) <= ceil(ratio);
}

int vx_warn_about_pairing(VxRendition *rendition)
{
    const VxPairing *pairing = &rendition->pairing;
    const bool as_labelled = follows_from_rates(pairing);
    const Count counts[] = {
        { pairing->repeated, as_labelled ? NULL : VX_CODE_FRAMES,
          as_labelled ? "reference frames used again, since the frame rates differ"
                      : "reference frames used again, since the distorted input has more" },
        { pairing->skipped, as_labelled ? NULL : VX_CODE_FRAMES,
          as_labelled
              ? "reference frames skipped, since the frame rates differ"
              : "reference frames skipped, since the distorted input has none at their time" },
        { pairing->leading, pairing->is_resumed ? VX_CODE_STREAM_CHANGE : NULL,
          pairing->is_resumed
              ? "frames not scored, since FFmpeg dropped their partners at the break"
              : "frames left out by the offset" },
        { pairing->unpaired_distorted, VX_CODE_LENGTH,
          "distorted frames not scored, since the reference ended" },
        { pairing->unpaired_reference, VX_CODE_LENGTH,
          rendition->is_reference_cut
              ? "reference frames left over, at least, since the distorted input ended"
              : "reference frames left over, since the distorted input ended" },
        { pairing->placing == VX_BY_INDEX
              ? 0
              : pairing->distorted.nb_guessed + pairing->reference.nb_guessed,
          VX_CODE_TIMESTAMPS,
          "frames placed after the one before, since their timestamp is missing or goes back" },
    };
    const int nb_before = rendition->stats.warnings.count;
    int ret = 0;

    if (!rendition->content.has_mismatch)
        ret = mark_finding(rendition, explain_doubt(rendition), nb_before, VX_FINDING_DOUBT);
    /* The last part has the counts of the whole title. */
    if (ret < 0 || vx_part_has_later(&rendition->shared->part))
        return ret;
    return tell_counts(rendition, counts, VX_COUNT(counts));
}

static int explain_given_mismatch(VxRendition *rendition)
{
    const VxMismatch *found = &rendition->content.mismatch;
    const int64_t nb_repeated = rendition->given.repeated_distorted;

    /* A last frame that is repeated stops matching, and has a warning of its own. */
    if (nb_repeated && found->frame + VX_CHECK_BLOCK > rendition->nb_sent - nb_repeated)
        return 0;
    if (found->by_index)
        return vx_rendition_warn(
            rendition, VX_CODE_FRAMES,
            "from about frame %" PRId64
            " on, timestamps pair the wrong frames; the vmafx filter has pair=index",
            found->frame);
    return vx_rendition_warn(rendition, found->after_match ? VX_CODE_FRAMES : VX_CODE_OFFSET,
                             "from about frame %" PRId64
                             " on, the distorted frames match the reference at an offset of %d "
                             "frames; the vmafx filter has offset=auto",
                             found->frame, found->shift);
}

int vx_warn_about_given_pairs(VxRendition *rendition)
{
    const Count counts[] = {
        { rendition->given.repeated_distorted, VX_CODE_LENGTH,
          "scores that repeat the last distorted frame, since that input ended (shortest=1 stops "
          "there)" },
        { rendition->stats.repeated, VX_CODE_FRAMES,
          "reference frames used again, since that input ended or the timestamps differ" },
        { rendition->stats.skipped, VX_CODE_FRAMES,
          "reference frames skipped, since the timestamps differ (the vmafx filter allows for "
          "rounding and start times)" },
        { rendition->stats.unpaired, VX_CODE_LENGTH,
          "distorted frames not scored, since the reference has none at their time" },
    };
    const int ret = rendition->content.has_mismatch ? explain_given_mismatch(rendition)
                                                    : check_likeness(rendition);

    return ret < 0 ? ret : tell_counts(rendition, counts, VX_COUNT(counts));
}
