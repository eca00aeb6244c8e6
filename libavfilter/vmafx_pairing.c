/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "vmafx_pairing.h"

#define MILLISECOND      INT64_C(1000000)
#define GUESSED_INTERVAL (40 * MILLISECOND)
#define MAX_TIME         (INT64_MAX / 4) /* 73 years, which leaves room for sums */

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Containers round to a millisecond at worst. A longer tick is a frame rate, and exact. */
static int64_t rounding_of(int64_t tick)
{
    return tick > MILLISECOND ? 1 : tick + 1;
}

void ff_vmafx_pairing_init(VmafxPairing *pairing, int64_t distorted_tick, int64_t reference_tick)
{
    *pairing = (VmafxPairing){
        .distorted.rounding = rounding_of(distorted_tick),
        .reference.rounding = rounding_of(reference_tick),
    };
}

static int64_t interval_of(const VmafxTimeline *line)
{
    return line->interval ? line->interval : GUESSED_INTERVAL;
}

static void advance(VmafxTimeline *line, int64_t timestamp, int64_t duration)
{
    const bool known = timestamp > -MAX_TIME && timestamp < MAX_TIME;
    int64_t time = line->nb_frames ? line->time + interval_of(line) : 0;

    if (known && line->has_origin && timestamp - line->origin >= line->time) {
        time = timestamp - line->origin;
    } else {
        /* The frame follows the last one, and later timestamps count from it. */
        line->nb_guessed += !known || line->has_origin;
        line->has_origin |= known;
        if (known)
            line->origin = timestamp - time;
    }

    /* Filters often leave durations stale, so the last step counts for more. */
    time = smaller(time, MAX_TIME);
    if (time > line->time)
        line->interval = time - line->time;
    else if (!line->interval && duration > 0)
        line->interval = smaller(duration, MAX_TIME);
    line->time = time;
    line->nb_frames++;
}

void ff_vmafx_pairing_add_distorted(VmafxPairing *pairing, int64_t timestamp, int64_t duration)
{
    advance(&pairing->distorted, timestamp, duration);
    pairing->has_distorted = true;
}

void ff_vmafx_pairing_add_reference(VmafxPairing *pairing, int64_t timestamp, int64_t duration)
{
    advance(&pairing->reference, timestamp, duration);
    if (!pairing->nb_references++)
        pairing->reference_time = pairing->reference.time;
}

/* Whether the other input's frame at this time starts, for the most part, after the line's end. */
static bool is_after_end(const VmafxPairing *pairing, const VmafxTimeline *line, int64_t time)
{
    const int64_t margin =
        smaller(interval_of(&pairing->distorted), interval_of(&pairing->reference)) / 2;

    return !line->nb_frames || time > line->time + interval_of(line) - margin;
}

/* A tie goes to the earlier frame, which is the one on screen, however the stamps were rounded. */
static bool next_is_nearer(const VmafxPairing *pairing)
{
    const int64_t time = pairing->distorted.time;
    const int64_t current = pairing->reference_time, next = pairing->reference.time;
    const int64_t slack =
        smaller(pairing->distorted.rounding + pairing->reference.rounding, (next - current) / 4);

    if (next == current) /* frames with one timestamp are taken in order */
        return pairing->reference_used;
    return time - current > (next - current) / 2 + slack;
}

static VmafxPairingStep drop_reference(VmafxPairing *pairing, bool after_end)
{
    if (!pairing->reference_used)
        ++*(after_end ? &pairing->unpaired_reference : &pairing->skipped);
    pairing->nb_references--;
    pairing->reference_frame++;
    pairing->reference_time = pairing->reference.time;
    pairing->reference_used = false;
    return VMAFX_DROP_REFERENCE;
}

static VmafxPairingStep pair(VmafxPairing *pairing)
{
    pairing->nb_pairs++;
    pairing->repeated += pairing->reference_used;
    pairing->reference_used = true;
    pairing->has_distorted = false;
    return VMAFX_PAIR;
}

static VmafxPairingStep place_distorted(VmafxPairing *pairing)
{
    const int64_t time = pairing->distorted.time;

    if (pairing->nb_references == 2)
        return next_is_nearer(pairing) ? drop_reference(pairing, false) : pair(pairing);
    if (pairing->nb_references && !pairing->reference_used && time <= pairing->reference_time)
        return pair(pairing); /* no later frame can be nearer, so there is no need to wait */
    if (!pairing->reference.ended)
        return VMAFX_NEED_REFERENCE;
    if (!pairing->unpaired_distorted && !is_after_end(pairing, &pairing->reference, time))
        return pair(pairing);
    pairing->unpaired_distorted++;
    pairing->has_distorted = false;
    return VMAFX_PASS_UNPAIRED;
}

VmafxPairingStep ff_vmafx_pairing_step(VmafxPairing *pairing)
{
    if (pairing->has_distorted)
        return place_distorted(pairing);
    if (!pairing->distorted.ended)
        return VMAFX_NEED_DISTORTED;
    if (pairing->nb_references)
        return drop_reference(pairing,
                              is_after_end(pairing, &pairing->distorted, pairing->reference_time));
    return pairing->reference.ended ? VMAFX_PAIRING_DONE : VMAFX_NEED_REFERENCE;
}
