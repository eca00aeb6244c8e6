/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/offset_search.h"

#include "host/util/message.h"

/*
 * The search looks past a black or still opening for MAX_SECONDS. It gives up sooner if the held
 * reference frames have more than MAX_PIXELS, but not before LEAST_SECONDS.
 */
#define MAX_SECONDS   10
#define LEAST_SECONDS 3.5
#define MAX_PIXELS    (300.0 * 1920 * 1080)
#define MAX_FRAMES    (MAX_SECONDS * 240) /* for timestamps that stand still */

int vx_offset_search_init(VxOffsetSearch *search, const VxPairing *pairing, VxSearchInput distorted,
                          VxSearchInput reference, int reach)
{
    *search =
        (VxOffsetSearch){ .distorted = distorted, .reference = reference, .pairing = *pairing };
    return vx_content_check_init(&search->check, reach, 0, true);
}

static int take_fingerprint(const VxSearchInput *input, int64_t number,
                            const VxFingerprinted **result)
{
    VxFrame *frame = vx_frame_queue_get(input->queue, number);
    int ret;

    if (frame->is_scarce) {
        vx_message(input->fingerprinter->logger, VMAFX_ERROR,
                   "offset=auto must hold several seconds of frames, but with -hwaccel_flags "
                   "+unsafe_output the decoder has only a few; remove that flag, or give the "
                   "offset as a number");
        return -EINVAL;
    }
    ret = vx_fingerprinter_send(input->fingerprinter, frame, number);
    return ret < 0 ? ret : vx_fingerprinter_receive(input->fingerprinter, INT64_MAX, result);
}

static bool has_queued_reference(const VxOffsetSearch *search)
{
    return vx_frame_queue_get(search->reference.queue, search->nb_references);
}

static int look_at_reference(VxOffsetSearch *search)
{
    const VxFingerprinted *result;
    int ret;

    if (!has_queued_reference(search)) {
        if (search->reference.queue->ended)
            vx_content_check_flush(&search->check, false);
        else
            search->state = VX_SEARCH_WANTS_REFERENCE;
        return 0;
    }
    if ((ret = take_fingerprint(&search->reference, search->nb_references, &result)) < 0)
        return ret;
    vx_content_check_add_reference(&search->check, search->nb_references++, &result->print);
    return 0;
}

static int look_at_distorted(VxOffsetSearch *search)
{
    VmafxOrigin origin = vx_pairing_origin(&search->pairing);
    const VxFingerprinted *result;
    const int ret = take_fingerprint(&search->distorted, origin.frame, &result);

    if (ret < 0)
        return ret;
    /* Frames past the end of a short reference may still belong to it. */
    origin.reference_frame += search->pairing.unpaired_distorted;
    vx_content_check_add_pair(&search->check, &origin, &result->print);
    return 0;
}

static bool has_seen_enough(const VxOffsetSearch *search)
{
    const VmafxFormat *format = &search->reference.fingerprinter->reader->input->description.format;
    const double seconds = vx_offset_search_seconds(search);
    const double pixels = (double)search->nb_references * format->width * format->height;

    return search->pairing.distorted.ended || seconds > MAX_SECONDS ||
           search->pairing.distorted.nb_frames > MAX_FRAMES ||
           (seconds > LEAST_SECONDS && pixels > MAX_PIXELS);
}

static bool has_answer(const VxOffsetSearch *search)
{
    return search->check.nb_matched || search->check.has_mismatch;
}

static void conclude(VxOffsetSearch *search)
{
    const VxContentCheck *check = &search->check;

    /* A mismatch after frames that matched is a loss in mid-stream, and no offset. */
    if (check->has_mismatch && !check->mismatch.after_match)
        search->offset = check->mismatch.shift;
    if (has_answer(search))
        search->state = VX_SEARCH_FOUND;
    else if (search->nb_references && search->pairing.distorted.nb_frames)
        search->state = VX_SEARCH_UNDECIDED;
    else
        search->state = VX_SEARCH_EMPTY;
}

/* The last distorted frames need the reference frames within reach after them. */
static int wind_up(VxOffsetSearch *search)
{
    const bool has_more = !search->reference.queue->ended || has_queued_reference(search);
    const int64_t last_needed = search->pairing.reference_frame + search->check.reach + 1;

    if (has_more && search->nb_references <= last_needed)
        return look_at_reference(search);
    vx_content_check_flush(&search->check, true);
    conclude(search);
    return 0;
}

static int pair_next(VxOffsetSearch *search)
{
    VxPairing *pairing = &search->pairing;

    switch (vx_pairing_step(pairing)) {
    case VX_NEED_DISTORTED:
        if (!vx_frame_queue_feed(search->distorted.queue, pairing, &pairing->distorted))
            search->state = VX_SEARCH_WANTS_DISTORTED;
        return 0;
    case VX_NEED_REFERENCE:
        if (!vx_frame_queue_feed(search->reference.queue, pairing, &pairing->reference))
            search->state = VX_SEARCH_WANTS_REFERENCE;
        return 0;
    case VX_PAIR:
    case VX_PASS_UNPAIRED:
        return look_at_distorted(search);
    default:
        return 0;
    }
}

int vx_offset_search_advance(VxOffsetSearch *search)
{
    int ret = 0;

    search->state = VX_SEARCH_RUNNING;
    while (ret >= 0 && search->state == VX_SEARCH_RUNNING) {
        if (has_answer(search))
            conclude(search);
        else if (vx_content_check_is_waiting(&search->check) ||
                 search->nb_references < search->pairing.reference.nb_frames)
            ret = look_at_reference(search);
        else if (has_seen_enough(search))
            ret = wind_up(search);
        else
            ret = pair_next(search);
    }
    return ret;
}

void vx_offset_search_free(VxOffsetSearch *search)
{
    vx_content_check_free(&search->check);
}
