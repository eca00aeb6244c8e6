/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/advance.h"

#include "host/pipeline/scoring.h"
#include "host/pipeline/warn.h"
#include "host/util/message.h"

/* A reference that goes on after the encode is counted this far, since it may never end. */
#define MAX_LEFT_OVER 10000

static void start_pairing(VxRendition *rendition, int offset)
{
    rendition->stats.offset = offset;
    vx_pairing_init(&rendition->pairing, rendition->shared->options.pair,
                    vx_input_clock(rendition->distorted->input),
                    vx_input_clock(rendition->reference->input), offset);
}

static int start_search(VxRendition *rendition)
{
    const VxSearchInput distorted = { &rendition->distorted_queue, &rendition->distorted_prints };
    const VxSearchInput reference = { &rendition->reference_queue, &rendition->reference_prints };

    if (vx_offset_search_init(&rendition->search, &rendition->pairing, distorted, reference,
                              vx_rendition_reach(rendition)) < 0)
        return vx_log_out_of_memory(&rendition->logger);
    rendition->is_searching = true;
    return 0;
}

int vx_advance_start(VxRendition *rendition)
{
    const VxShared *shared = rendition->shared;
    const VxTaskInput *distorted = &shared->part.task.inputs[rendition->index];
    const VxTaskInput *reference = &shared->part.task.inputs[shared->nb_renditions];
    const int64_t origins[] = { shared->origins[rendition->index],
                                shared->origins[shared->nb_renditions] };
    int offset = shared->options.offset.frames;

    /* A part that does not see the title's start cannot search, and is told the offset. */
    if (vx_part_has_earlier(&shared->part) || distorted->span.first || reference->span.first)
        offset = (int)distorted->span.offset;

    rendition->stats.alignment = distorted->alignment;
    vx_frame_queue_init(&rendition->distorted_queue, distorted);
    vx_frame_queue_init(&rendition->reference_queue, reference);
    start_pairing(rendition, offset == VX_OFFSET_AUTO ? 0 : offset);
    vx_pairing_resume(&rendition->pairing, origins);
    return offset == VX_OFFSET_AUTO ? start_search(rendition) : 0;
}

static int advance_search(VxRendition *rendition)
{
    VxOffsetSearch *search = &rendition->search;
    int ret = vx_offset_search_advance(search);

    if (ret < 0)
        return ret;
    if (search->state == VX_SEARCH_WANTS_DISTORTED || search->state == VX_SEARCH_WANTS_REFERENCE) {
        rendition->state =
            search->state == VX_SEARCH_WANTS_DISTORTED ? VX_WANTS_DISTORTED : VX_WANTS_REFERENCE;
        return 0;
    }
    ret = vx_warn_about_search(rendition);
    start_pairing(rendition, search->offset);
    vx_offset_search_free(search);
    vx_fingerprinter_close(&rendition->distorted_prints);
    rendition->is_searching = false;
    return ret;
}

/* The content check needs the frames that are in no pair too, as far as it can reach them. */
static int drop_reference(VxRendition *rendition)
{
    const VxPairing *pairing = &rendition->pairing;
    const int64_t number = pairing->reference_frame - 1;
    const int64_t reach = vx_rendition_reach(rendition);
    VxFrame *frame = vx_frame_queue_take(&rendition->reference_queue);
    int ret = 0;

    if (frame && !rendition->is_reference_used && number >= pairing->offset - reach &&
        pairing->unpaired_reference <= reach)
        ret = vx_fingerprinter_send(&rendition->reference_prints, frame, number);
    rendition->is_reference_used = false;
    vx_frame_unref(frame);
    return ret;
}

static int send_pair(VxRendition *rendition, VxFrame *distorted)
{
    const VmafxOrigin origin = vx_pairing_origin(&rendition->pairing);
    VxFrame *reference = vx_frame_queue_get(&rendition->reference_queue, origin.reference_frame);
    VmafxRole role = vx_part_role(&rendition->shared->part, rendition->index, origin.frame);

    if (!reference) {
        vx_message(&rendition->logger, VMAFX_ERROR,
                   "frame %" PRId64 " needs a reference frame from before the part's start",
                   origin.frame);
        return VX_CANNOT_CUT;
    }
    role.nb_unsent = rendition->pairing.nb_pairs - 1 - rendition->nb_sent;
    rendition->is_reference_used = true;
    return vx_scoring_send(rendition, distorted, reference, origin, role);
}

/* A frame from before the part has no picture, and is only counted. */
static int place_distorted(VxRendition *rendition, bool is_paired, VxPlacedFrame *placed)
{
    VxFrame *frame = vx_frame_queue_take(&rendition->distorted_queue);
    const int ret = frame && is_paired ? send_pair(rendition, frame) : 0;

    if (ret < 0)
        vx_frame_unref(frame);
    else
        *placed = (VxPlacedFrame){ frame, is_paired ? rendition->pairing.reference_frame : -1 };
    return ret;
}

static bool is_part_complete(const VxRendition *rendition)
{
    return !rendition->pairing.has_distorted && rendition->pairing.nb_pairs &&
           vx_part_is_complete(&rendition->shared->part, rendition->index,
                               rendition->pairing.distorted.nb_frames);
}

static int stop(VxRendition *rendition, VxRenditionState state)
{
    rendition->state = state;
    return 0;
}

static int pair_frames(VxRendition *rendition, VxPlacedFrame *placed)
{
    VxPairing *pairing = &rendition->pairing;
    int ret = 0;

    while (ret >= 0 && !placed->frame) {
        if (pairing->has_distorted && vx_scoring_is_full(rendition))
            return stop(rendition, VX_WANTS_ROOM);

        switch (vx_pairing_step(pairing)) {
        case VX_NEED_DISTORTED:
            if (is_part_complete(rendition))
                return stop(rendition, VX_FINISHED);
            if (!vx_frame_queue_feed(&rendition->distorted_queue, pairing, &pairing->distorted))
                return stop(rendition, VX_WANTS_DISTORTED);
            break;
        case VX_NEED_REFERENCE:
            rendition->is_reference_cut = pairing->unpaired_reference >= MAX_LEFT_OVER;
            if (rendition->is_reference_cut)
                return stop(rendition, VX_FINISHED);
            if (!vx_frame_queue_feed(&rendition->reference_queue, pairing, &pairing->reference))
                return stop(rendition, VX_WANTS_REFERENCE);
            break;
        case VX_DROP_REFERENCE:
            ret = drop_reference(rendition);
            break;
        case VX_PAIR:
            ret = place_distorted(rendition, true, placed);
            break;
        case VX_PASS_UNPAIRED:
            ret = place_distorted(rendition, false, placed);
            break;
        case VX_PAIRING_DONE:
            return stop(rendition, VX_FINISHED);
        }
    }
    return ret;
}

int vx_advance(VxRendition *rendition, VxPlacedFrame *placed)
{
    int ret;

    *placed = (VxPlacedFrame){ 0 };
    if (rendition->given.is_used && rendition->distorted_queue.ended)
        return stop(rendition, VX_FINISHED);
    if (rendition->given.is_used)
        return stop(rendition, vx_scoring_is_full(rendition) ? VX_WANTS_ROOM : VX_WANTS_DISTORTED);
    if (!rendition->survey.is_open && (ret = vx_survey_open(rendition)) < 0)
        return ret;
    if (!rendition->survey.is_open)
        return 0;
    if (rendition->is_searching && (ret = advance_search(rendition)) < 0)
        return ret;
    return rendition->is_searching ? 0 : pair_frames(rendition, placed);
}

int vx_advance_given_pair(VxRendition *rendition, const VxGivenPair *pair)
{
    VxGivenPairs *given = &rendition->given;
    VxStats *stats = &rendition->stats;
    VmafxOrigin origin = { rendition->nb_sent, pair->reference_number, 0 };

    if (!pair->reference) {
        stats->unpaired++;
        given->has_ended = rendition->nb_sent > 0;
        return 0;
    }
    if (!rendition->nb_sent) {
        given->last_distorted = given->last_reference = -1;
        given->first_time = pair->distorted->time;
    }
    given->repeated_distorted += pair->distorted_number == given->last_distorted;
    stats->repeated += pair->reference_number == given->last_reference;
    if (pair->reference_number > given->last_reference)
        stats->skipped += pair->reference_number - given->last_reference - 1;
    given->last_distorted = pair->distorted_number;
    given->last_reference = pair->reference_number;

    if (pair->distorted->time != VMAFX_NO_TIME && given->first_time != VMAFX_NO_TIME)
        origin.time = ((double)pair->distorted->time - (double)given->first_time) / 1e9;
    return vx_scoring_send(rendition, pair->distorted, pair->reference, origin, (VmafxRole){ 0 });
}

bool vx_advance_is_draining(const VxRendition *rendition)
{
    if (rendition->given.is_used)
        return rendition->given.has_ended || rendition->distorted_queue.ended;
    return rendition->pairing.distorted.ended || rendition->pairing.unpaired_distorted ||
           is_part_complete(rendition);
}
