/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Warnings that the wrong frames may have met. */

#include <math.h>

#include "vmafx_advice.h"
#include "vmafx_ladder.h"

/* A conversion between 24000/1001 and 24 first adds or drops a frame near the 500th. */
#define FIRST_DRIFT 250

static int advise_on_rates(VmafxRun *run, const char *evidence)
{
    return ff_vmafx_run_warn(
        run,
        "the distorted input has %.5g frames a second and the reference %.5g, and they "
        "are paired by time; %s, set pair=index",
        ff_vmafx_input_rate(&run->distorted), ff_vmafx_input_rate(&run->reference), evidence);
}

static int warn_of_mismatch(VmafxRun *run, const VmafxPairing *pairing)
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

int ff_vmafx_advise_on_mismatch(VmafxRun *run, const VmafxPairing *pairing)
{
    const int ret = warn_of_mismatch(run, pairing);

    if (ret >= 0)
        run->report.mismatch = run->warnings.items[run->warnings.count - 1];
    return ret;
}

static int advise_on_likeness(VmafxRun *run)
{
    if (2 * run->matcher.nb_unlike <= run->matcher.nb_blocks)
        return 0;
    return ff_vmafx_run_warn(run,
                             "the pictures do not look alike; are these the same video, and less "
                             "than two seconds apart?");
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
    return advise_on_likeness(run);
}

typedef struct Count {
    int64_t frames;
    bool is_expected;
    const char *text;
} Count;

static int tell_counts(VmafxRun *run, const Count *counts, size_t nb_counts)
{
    int ret = 0;

    for (const Count *count = counts; count < counts + nb_counts && ret >= 0; count++) {
        if (count->frames && count->is_expected)
            ff_vmafx_run_log(run, AV_LOG_INFO, "%s: %" PRId64, count->text, count->frames);
        else if (count->frames)
            ret = ff_vmafx_run_warn(run, "%s: %" PRId64, count->text, count->frames);
    }
    return ret;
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
    const Count counts[] = {
        { pairing->repeated, as_labelled,
          as_labelled ? "reference frames used again, since the frame rates differ"
                      : "reference frames used again, since the distorted input has more" },
        { pairing->skipped, as_labelled,
          as_labelled
              ? "reference frames skipped, since the frame rates differ"
              : "reference frames skipped, since the distorted input has none at their time" },
        { pairing->leading, !pairing->is_resumed,
          pairing->is_resumed
              ? "frames not scored, since FFmpeg dropped their partners at the break"
              : "frames left out by the offset" },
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
    const int nb_warnings = run->warnings.count;
    const int ret = run->matcher.has_mismatch ? 0 : advise_without_mismatch(run, pairing);

    if (run->warnings.count > nb_warnings)
        run->report.doubt = run->warnings.items[nb_warnings];
    /* The last part has the counts of the whole title. */
    if (ret < 0 || ff_vmafx_part_has_later(&run->ladder->part))
        return ret;
    return tell_counts(run, counts, FF_ARRAY_ELEMS(counts));
}

int ff_vmafx_advise_on_framesync(VmafxRun *run, const VmafxSyncCounts *sync)
{
    const VmafxMismatch *found = &run->matcher.mismatch;
    const Count counts[] = {
        { sync->repeated_distorted, false,
          "scores that repeat the last distorted frame, since that input ended (shortest=1 stops "
          "there)" },
        { sync->repeated_reference, false,
          "reference frames used again, since that input ended or the timestamps differ" },
        { sync->skipped, false,
          "reference frames skipped, since the timestamps differ (the vmafx filter allows for "
          "rounding and start times)" },
        { sync->unpaired, false,
          "distorted frames not scored, since the reference has none at their time" },
    };
    int ret;

    if (!run->matcher.has_mismatch)
        ret = advise_on_likeness(run);
    else if (sync->repeated_distorted &&
             found->frame + VMAFX_MATCH_BLOCK > run->nb_sent - sync->repeated_distorted)
        ret = 0; /* the repeats are the cause, and are told below */
    else if (found->by_index)
        ret = ff_vmafx_run_warn(
            run,
            "from about frame %" PRId64
            " on, timestamps pair the wrong frames; the vmafx filter has pair=index",
            found->frame);
    else
        ret = ff_vmafx_run_warn(run,
                                "from about frame %" PRId64
                                " on, the distorted frames match the reference at an offset of %d "
                                "frames; the vmafx filter has offset=auto",
                                found->frame, found->shift);
    if (ret >= 0 && sync->is_cut_short)
        ret = ff_vmafx_run_warn(run, "one input is longer, and the rest of it is not scored");
    return ret < 0 ? ret : tell_counts(run, counts, FF_ARRAY_ELEMS(counts));
}
