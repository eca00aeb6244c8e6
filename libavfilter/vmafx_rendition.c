/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "vmafx_rendition.h"
#include "vmafx_advice.h"
#include "vmafx_ladder.h"

/* A reference that goes on after the distorted input is counted this far; it may never end. */
#define MAX_LEFT_OVER 10000

static const VmafxPart *part_of(const VmafxRendition *rendition)
{
    return &rendition->run->ladder->part;
}

static int input_of(const VmafxRendition *rendition)
{
    return (int)(rendition->run - rendition->run->ladder->runs);
}

static int offset_of(const VmafxRendition *rendition)
{
    const VmafxPart *part = part_of(rendition);

    return ff_vmafx_part_has_earlier(part) ? (int)part->spans[input_of(rendition)]->offset
                                           : rendition->run->ladder->options->offset;
}

static void start_pairing(VmafxRendition *rendition, int offset)
{
    VmafxRun *run = rendition->run;

    run->report.offset = offset;
    ff_vmafx_pairing_init(&rendition->pairing, run->ladder->options->pair,
                          ff_vmafx_feed_clock(&rendition->distorted),
                          ff_vmafx_feed_clock(&rendition->reference), offset);
}

int ff_vmafx_rendition_init(VmafxRendition *rendition, VmafxRun *run, const int64_t *origins)
{
    const VmafxPairing *pairing = &rendition->pairing;
    int offset, ret;

    rendition->run = run;
    offset = offset_of(rendition);
    if ((ret = ff_vmafx_feed_init(&rendition->distorted, &run->distorted)) < 0 ||
        (ret = ff_vmafx_feed_init(&rendition->reference, &run->reference)) < 0)
        return ret;
    start_pairing(rendition, offset == VMAFX_OFFSET_AUTO ? 0 : offset);
    if (origins)
        ff_vmafx_pairing_resume(&rendition->pairing, origins);
    run->report.by_index = pairing->placing != VMAFX_BY_TIME;
    if (pairing->placing == VMAFX_BY_PERIODS && pairing->rates == VMAFX_RATES_NTSC)
        ff_vmafx_run_log(
            run, AV_LOG_INFO,
            "pairing by index, since %.5g and %.5g frames a second differ by just 1000/1001",
            ff_vmafx_input_rate(&run->distorted), ff_vmafx_input_rate(&run->reference));
    if (offset != VMAFX_OFFSET_AUTO)
        return 0;
    return ff_vmafx_search_open(&rendition->search, run, pairing, &rendition->distorted,
                                &rendition->reference);
}

static int64_t origin_of(const VmafxTimeline *line, const VmafxInput *input)
{
    return line->has_origin ? line->origin : input->has_begun ? input->first_time : VMAFX_NO_TIME;
}

void ff_vmafx_rendition_get_origins(const VmafxRendition *rendition, int64_t origins[2])
{
    origins[0] = origin_of(&rendition->pairing.distorted, &rendition->run->distorted);
    origins[1] = origin_of(&rendition->pairing.reference, &rendition->run->reference);
}

/* The content check needs the frames that no pair has, too, as far as it can reach them. */
static int drop_reference(VmafxRendition *rendition)
{
    const VmafxPairing *pairing = &rendition->pairing;
    const int64_t number = pairing->reference_frame - 1;
    VmafxRun *run = rendition->run;
    AVFrame *frame = ff_vmafx_feed_take(&rendition->reference);
    int ret = 0;

    if (!rendition->is_reference_used && !ff_vmafx_is_ghost(frame) &&
        number >= pairing->offset - (int64_t)ff_vmafx_run_reach(run) &&
        pairing->unpaired_reference <= ff_vmafx_run_reach(run))
        ret = ff_vmafx_probe_send(&run->probe, frame, number);
    rendition->is_reference_used = false;
    av_frame_free(&frame);
    return ret;
}

static int send_pair(VmafxRendition *rendition, VmafxPlaced *placed)
{
    const VmafxOrigin origin = ff_vmafx_origin_of(&rendition->pairing);
    const AVFrame *reference = ff_vmafx_feed_peek(&rendition->reference, 0);
    VmafxRole role = ff_vmafx_part_role(part_of(rendition), input_of(rendition), origin.frame);
    VmafxRun *run = rendition->run;
    int ret;

    if (ff_vmafx_is_ghost(reference)) {
        ff_vmafx_run_log(run, AV_LOG_ERROR,
                         "frame %" PRId64 " meets an earlier reference frame than was foreseen",
                         origin.frame);
        return VMAFX_CANNOT_CUT;
    }
    role.nb_unsent = rendition->pairing.nb_pairs - 1 - run->nb_sent;
    if ((ret = ff_vmafx_run_send(run, ff_vmafx_feed_peek(&rendition->distorted, 0), reference,
                                 &origin, role)) < 0)
        return ret;
    rendition->is_reference_used = true;
    *placed = (VmafxPlaced){ ff_vmafx_feed_take(&rendition->distorted), origin.reference_frame };
    return VMAFX_HAS_FRAME;
}

static bool is_part_complete(const VmafxRendition *rendition)
{
    return !rendition->pairing.has_distorted &&
           ff_vmafx_part_is_complete(part_of(rendition), input_of(rendition),
                                     rendition->pairing.distorted.nb_frames);
}

/* Drops the next distorted frame if it only stands in for one before the part. */
static bool drop_ghost(VmafxRendition *rendition)
{
    AVFrame *frame = ff_vmafx_feed_peek(&rendition->distorted, 0);

    if (!ff_vmafx_is_ghost(frame))
        return false;
    frame = ff_vmafx_feed_take(&rendition->distorted);
    av_frame_free(&frame);
    return true;
}

static int pair_frames(VmafxRendition *rendition, VmafxPlaced *placed)
{
    VmafxPairing *pairing = &rendition->pairing;
    int ret;

    while (!pairing->has_distorted || !ff_vmafx_run_is_full(rendition->run)) {
        switch (ff_vmafx_pairing_step(pairing)) {
        case VMAFX_NEED_DISTORTED:
            if (is_part_complete(rendition))
                return VMAFX_FINISHED;
            if (!ff_vmafx_feed_tell(&rendition->distorted, 0, pairing, &pairing->distorted))
                return VMAFX_WANTS_DISTORTED;
            break;
        case VMAFX_NEED_REFERENCE:
            rendition->is_reference_cut = pairing->unpaired_reference >= MAX_LEFT_OVER;
            if (rendition->is_reference_cut)
                return VMAFX_FINISHED;
            if (!ff_vmafx_feed_tell(&rendition->reference, pairing->nb_references, pairing,
                                    &pairing->reference))
                return VMAFX_WANTS_REFERENCE;
            break;
        case VMAFX_DROP_REFERENCE:
            if ((ret = drop_reference(rendition)) < 0)
                return ret;
            break;
        case VMAFX_PAIR:
            if (drop_ghost(rendition))
                break;
            return send_pair(rendition, placed);
        case VMAFX_PASS_UNPAIRED:
            if (drop_ghost(rendition))
                break;
            *placed = (VmafxPlaced){ ff_vmafx_feed_take(&rendition->distorted), -1 };
            return VMAFX_HAS_FRAME;
        default:
            return VMAFX_FINISHED;
        }
    }
    return VMAFX_WANTS_ROOM;
}

int ff_vmafx_rendition_advance(VmafxRendition *rendition, VmafxPlaced *placed)
{
    if (rendition->search) {
        int offset;
        const int ret = ff_vmafx_search_advance(rendition->search, &offset);

        if (ret != VMAFX_SEARCH_OVER)
            return ret < 0                               ? ret
                   : ret == VMAFX_SEARCH_WANTS_DISTORTED ? VMAFX_WANTS_DISTORTED
                                                         : VMAFX_WANTS_REFERENCE;
        ff_vmafx_search_close(&rendition->search);
        start_pairing(rendition, offset);
    }
    return pair_frames(rendition, placed);
}

bool ff_vmafx_rendition_is_draining(const VmafxRendition *rendition)
{
    return rendition->pairing.distorted.ended || rendition->pairing.unpaired_distorted ||
           is_part_complete(rendition);
}

static int advise_once(VmafxRendition *rendition)
{
    VmafxRun *run = rendition->run;

    if (run->report.mismatch || !run->matcher.has_mismatch)
        return 0;
    return ff_vmafx_advise_on_mismatch(run, &rendition->pairing);
}

int ff_vmafx_rendition_receive(VmafxRendition *rendition, VmafxScores *scores, bool wait)
{
    int ret;

    if (ff_vmafx_rendition_is_draining(rendition))
        ff_vmafx_run_end(rendition->run);
    ret = ff_vmafx_run_receive(rendition->run, scores, wait);
    return ret < 0 ? ret : advise_once(rendition);
}

int ff_vmafx_rendition_conclude(VmafxRendition *rendition)
{
    const VmafxPairing *pairing = &rendition->pairing;
    VmafxRun *run = rendition->run;
    int ret;

    run->report.repeated = pairing->repeated;
    run->report.skipped = pairing->skipped;
    run->report.unpaired =
        pairing->leading + pairing->unpaired_distorted + pairing->unpaired_reference;
    run->report.nb_distorted = pairing->distorted.nb_frames;
    run->report.nb_reference = rendition->is_reference_cut ? -1 : pairing->reference.nb_frames;
    if ((ret = ff_vmafx_run_conclude(run)) < 0 || (ret = advise_once(rendition)) < 0)
        return ret;
    return ff_vmafx_advise_on_pairing(run, pairing, rendition->is_reference_cut);
}

void ff_vmafx_rendition_uninit(VmafxRendition *rendition)
{
    ff_vmafx_search_close(&rendition->search);
    ff_vmafx_feed_uninit(&rendition->distorted);
    ff_vmafx_feed_uninit(&rendition->reference);
}
