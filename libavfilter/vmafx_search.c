/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/mem.h"

#include "vmafx_search.h"

/*
 * It looks past a black or still opening for so long, or for less where that holds too many frames.
 */
#define MAX_SECONDS   10
#define LEAST_SECONDS 3.5
#define MAX_PIXELS    (300.0 * 1920 * 1080) /* of the reference */

#define GO_ON (VMAFX_SEARCH_OVER + 1)

struct VmafxSearch {
    VmafxRun *run;
    const VmafxFeed *distorted, *reference;
    VmafxPairing pairing;
    VmafxMatcher matcher;
    VmafxProbe probe;  /* of the distorted frames */
    int64_t nb_probed; /* reference frames */
};

int ff_vmafx_search_open(VmafxSearch **result, VmafxRun *run, const VmafxPairing *pairing,
                         const VmafxFeed *distorted, const VmafxFeed *reference)
{
    VmafxSearch *search = *result = av_malloc(sizeof(*search));

    if (!search)
        return AVERROR(ENOMEM);
    *search = (VmafxSearch){
        .run = run,
        .distorted = distorted,
        .reference = reference,
        .pairing = *pairing,
        .probe = { .input = &run->distorted,
                   .backend = run->probe.backend,
                   .logger = &run->logger },
    };
    return ff_vmafx_match_init(&search->matcher, ff_vmafx_run_reach(run), 0, true);
}

static int take_fingerprint(VmafxSearch *search, VmafxProbe *probe, const AVFrame *frame,
                            VmafxProbed *probed)
{
    int ret;

    if (ff_vmafx_is_decoder_surface(frame)) {
        ff_vmafx_run_log(search->run, AV_LOG_ERROR,
                         "offset=auto holds seconds of frames, which -hwaccel_flags +unsafe_output "
                         "cannot spare");
        return AVERROR(EINVAL);
    }
    ret = ff_vmafx_probe_send(probe, frame, 0);
    return ret < 0 ? ret : ff_vmafx_probe_receive(probe, 1, probed);
}

static int look_at_reference(VmafxSearch *search)
{
    const AVFrame *frame = ff_vmafx_feed_peek(search->reference, search->nb_probed);
    VmafxProbed probed;
    int ret;

    if (!frame && !search->reference->ended)
        return VMAFX_SEARCH_WANTS_REFERENCE;
    if (!frame) {
        ff_vmafx_match_flush(&search->matcher, false);
        return GO_ON;
    }
    if ((ret = take_fingerprint(search, &search->run->probe, frame, &probed)) < 0)
        return ret;
    ff_vmafx_match_add_reference(&search->matcher, search->nb_probed++, &probed.print);
    return GO_ON;
}

static int look_at_distorted(VmafxSearch *search)
{
    VmafxOrigin origin = ff_vmafx_origin_of(&search->pairing);
    VmafxProbed probed;
    const int ret = take_fingerprint(search, &search->probe,
                                     ff_vmafx_feed_peek(search->distorted, origin.frame), &probed);

    if (ret < 0)
        return ret;
    /* Frames past the end of a short reference may still belong to it. */
    origin.reference_frame += search->pairing.unpaired_distorted;
    ff_vmafx_match_add_pair(&search->matcher, &origin, &probed.print);
    return GO_ON;
}

static bool has_seen_enough(const VmafxSearch *search)
{
    const VmafxFormat *format = &search->run->reference.format;
    const double seconds = (double)search->pairing.distorted.time / 1e9;
    const double pixels = (double)search->nb_probed * format->width * format->height;

    /* The count is for timestamps that stand still. */
    return search->pairing.distorted.ended || seconds > MAX_SECONDS ||
           search->pairing.distorted.nb_frames > MAX_SECONDS * 240 ||
           (seconds > LEAST_SECONDS && pixels > MAX_PIXELS);
}

static int take_step(VmafxSearch *search)
{
    VmafxPairing *pairing = &search->pairing;
    const bool has_more =
        !search->reference->ended || ff_vmafx_feed_peek(search->reference, search->nb_probed);

    if (search->matcher.nb_matched || search->matcher.has_mismatch)
        return VMAFX_SEARCH_OVER;
    if (ff_vmafx_match_is_waiting(&search->matcher) ||
        search->nb_probed < pairing->reference.nb_frames)
        return look_at_reference(search);
    if (has_seen_enough(search)) {
        if (has_more && search->nb_probed <= pairing->reference_frame + search->matcher.reach + 1)
            return look_at_reference(search);
        ff_vmafx_match_flush(&search->matcher, true);
        return VMAFX_SEARCH_OVER;
    }

    switch (ff_vmafx_pairing_step(pairing)) {
    case VMAFX_NEED_DISTORTED:
        return ff_vmafx_feed_tell(search->distorted, pairing->distorted.nb_frames, pairing,
                                  &pairing->distorted)
                   ? GO_ON
                   : VMAFX_SEARCH_WANTS_DISTORTED;
    case VMAFX_NEED_REFERENCE:
        return ff_vmafx_feed_tell(search->reference, pairing->reference.nb_frames, pairing,
                                  &pairing->reference)
                   ? GO_ON
                   : VMAFX_SEARCH_WANTS_REFERENCE;
    case VMAFX_PAIR:
    case VMAFX_PASS_UNPAIRED:
        return look_at_distorted(search);
    default:
        return GO_ON;
    }
}

int ff_vmafx_search_advance(VmafxSearch *search, int *offset)
{
    const VmafxMatcher *matcher = &search->matcher;
    int ret;

    while ((ret = take_step(search)) == GO_ON)
        ;
    if (ret != VMAFX_SEARCH_OVER)
        return ret;

    *offset = matcher->has_mismatch && !matcher->mismatch.after_match ? matcher->mismatch.shift : 0;
    if (matcher->has_mismatch || matcher->nb_matched)
        ff_vmafx_run_log(search->run, AV_LOG_INFO, "found offset=%d", *offset);
    else if (search->nb_probed && search->pairing.distorted.nb_frames)
        ret = ff_vmafx_run_warn(
            search->run,
            "offset=auto cannot tell the offset from the first %.1f seconds, and uses 0: the "
            "content is too still, or the inputs are more than two seconds apart",
            (double)search->pairing.distorted.time / 1e9);
    return ret < 0 ? ret : VMAFX_SEARCH_OVER;
}

void ff_vmafx_search_close(VmafxSearch **search)
{
    if (!*search)
        return;
    ff_vmafx_probe_close(&(*search)->probe);
    ff_vmafx_match_free(&(*search)->matcher);
    av_freep(search);
}
