/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>
#include <stdlib.h>

#include "vmafx_pairing.h"

#define MILLISECOND      INT64_C(1000000)
#define GUESSED_INTERVAL (40 * MILLISECOND) /* and a step, where frames are counted */
#define MAX_TIME         (INT64_MAX / 4)    /* 73 years, which leaves room for sums */

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t to_time(double nanoseconds)
{
    return llround(fmin(nanoseconds, (double)MAX_TIME));
}

static bool is_known(int64_t timestamp)
{
    return timestamp > -MAX_TIME && timestamp < MAX_TIME;
}

static VmafxRates compare_rates(double a, double b)
{
    const double ratio = a && b ? fmax(a / b, b / a) : 1;

    return ratio == 1                                               ? VMAFX_RATES_EQUAL
           : ratio < 1.0003                                         ? VMAFX_RATES_ROUNDED
           : fabs(ratio - 1.001) < 0.0003                           ? VMAFX_RATES_NTSC
           : ratio > 1.5 && fabs(ratio / round(ratio) - 1) < 0.0013 ? VMAFX_RATES_MULTIPLE
                                                                    : VMAFX_RATES_UNRELATED;
}

static VmafxTimeline make_timeline(VmafxClock clock)
{
    return (VmafxTimeline){
        .period = clock.rate ? 1e9 / clock.rate : 0,
        /* Containers round to a millisecond at worst. A longer tick is a frame rate, and exact. */
        .rounding = clock.tick > MILLISECOND ? 1 : clock.tick + 1,
    };
}

void ff_vmafx_pairing_init(VmafxPairing *pairing, int mode, VmafxClock distorted,
                           VmafxClock reference, int offset)
{
    const VmafxRates rates = compare_rates(distorted.rate, reference.rate);

    *pairing = (VmafxPairing){
        .distorted = make_timeline(distorted),
        .reference = make_timeline(reference),
        .rates = rates,
        .offset = offset,
    };
    if (mode == VMAFX_PAIR_INDEX)
        pairing->placing = VMAFX_BY_INDEX;
    else if (mode == VMAFX_PAIR_AUTO && (rates == VMAFX_RATES_ROUNDED || rates == VMAFX_RATES_NTSC))
        pairing->placing = VMAFX_BY_PERIODS;

    /* The offset counts in reference frames, which need not be as long as the distorted ones. */
    if (offset >= 0)
        pairing->reference.nb_leading = offset;
    else if (pairing->placing != VMAFX_BY_TIME || rates == VMAFX_RATES_EQUAL)
        pairing->distorted.nb_leading = -(int64_t)offset;
    else
        pairing->distorted.lead = to_time(-(double)offset * pairing->reference.period);
}

static bool resume(VmafxTimeline *line, int64_t origin)
{
    line->has_origin = is_known(origin);
    line->origin = line->has_origin ? origin : 0;
    return line->has_origin;
}

void ff_vmafx_pairing_resume(VmafxPairing *pairing, const int64_t origins[2])
{
    pairing->is_resumed = resume(&pairing->distorted, origins[0]);
    pairing->is_resumed |= resume(&pairing->reference, origins[1]);
}

static int64_t interval_of(const VmafxTimeline *line)
{
    return line->interval ? line->interval : GUESSED_INTERVAL;
}

static void advance(VmafxTimeline *line, int64_t timestamp, int64_t duration)
{
    const bool known = is_known(timestamp);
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
    if (line->nb_frames && time > line->time)
        line->interval = time - line->time;
    else if (!line->interval && duration > 0)
        line->interval = smaller(duration, MAX_TIME);
    line->time = time;
    line->nb_frames++;
}

static void add_frame(VmafxTimeline *line, VmafxPlacing placing, int64_t timestamp,
                      int64_t duration)
{
    const int64_t before = line->time;

    advance(line, timestamp, duration);
    if (line->nb_leading && line->nb_frames <= line->nb_leading + 1)
        line->lead = line->time;
    if (placing == VMAFX_BY_TIME) {
        line->position = line->time - line->lead;
    } else if (line->nb_frames > line->nb_leading + 1) {
        const double steps =
            placing == VMAFX_BY_INDEX ? 1 : round((double)(line->time - before) / line->period);

        line->position =
            smaller(line->position + to_time(fmax(steps, 1) * GUESSED_INTERVAL), MAX_TIME);
    } else if (line->time && !line->nb_leading) { /* the first frame after a break */
        line->position = to_time(round((double)line->time / line->period) * GUESSED_INTERVAL);
    }
}

/* An encoder's frames lie exactly on the grid of their rate, until a container rounds them. */
static void undo_rounding(VmafxTimeline *line)
{
    const int64_t error =
        line->time - to_time(round((double)line->time / line->period) * line->period);

    if (llabs(error) <= line->rounding)
        line->position -= error;
}

void ff_vmafx_pairing_add(VmafxPairing *pairing, VmafxTimeline *line, int64_t timestamp,
                          int64_t duration)
{
    add_frame(line, pairing->placing, timestamp, duration);
    if (line == &pairing->distorted) {
        if (pairing->placing == VMAFX_BY_TIME && pairing->rates != VMAFX_RATES_EQUAL)
            undo_rounding(line);
        pairing->has_distorted = true;
    } else if (!pairing->nb_references++) {
        pairing->reference_position = line->position;
    }
}

static int64_t step_of(const VmafxPairing *pairing, const VmafxTimeline *line)
{
    return pairing->placing == VMAFX_BY_TIME ? interval_of(line) : GUESSED_INTERVAL;
}

static int64_t shorter_step(const VmafxPairing *pairing)
{
    return smaller(step_of(pairing, &pairing->distorted), step_of(pairing, &pairing->reference));
}

/* By which two positions may differ, and still be the same. */
static int64_t slack_of(const VmafxPairing *pairing)
{
    return smaller(pairing->distorted.rounding + pairing->reference.rounding,
                   shorter_step(pairing) / 4);
}

/* Whether the other input's frame here starts, for the most part, after the line's end. */
static bool is_after_end(const VmafxPairing *pairing, const VmafxTimeline *line, int64_t position)
{
    return line->nb_frames <= line->nb_leading ||
           position > line->position + step_of(pairing, line) - shorter_step(pairing) / 2;
}

static bool is_converted(const VmafxPairing *pairing, int64_t reference_step)
{
    const VmafxTimeline *line = &pairing->distorted;

    return pairing->placing == VMAFX_BY_TIME && pairing->rates != VMAFX_RATES_EQUAL &&
           line->period < 1.75 * (double)reference_step &&
           (double)line->interval < 1.25 * line->period;
}

/*
 * A converter of frame rates gives each of its frames the picture that is on screen at that frame's
 * middle. Otherwise the nearest counts. A tie goes to the earlier one, which is on screen.
 */
static bool next_is_better(const VmafxPairing *pairing)
{
    const int64_t position = pairing->distorted.position;
    const int64_t current = pairing->reference_position, next = pairing->reference.position;

    if (next == current) /* frames with one timestamp are taken in order */
        return pairing->reference_used;
    if (is_converted(pairing, next - current))
        return position + to_time(pairing->distorted.period / 2) > next + 2;
    return position - current > (next - current) / 2 + slack_of(pairing);
}

static VmafxPairingStep drop_reference(VmafxPairing *pairing, int64_t *count)
{
    *count += !pairing->reference_used;
    pairing->nb_references--;
    pairing->reference_frame++;
    pairing->reference_position = pairing->reference.position;
    pairing->reference_used = false;
    return VMAFX_DROP_REFERENCE;
}

static VmafxPairingStep pass_unpaired(VmafxPairing *pairing, int64_t *count)
{
    ++*count;
    pairing->has_distorted = false;
    return VMAFX_PASS_UNPAIRED;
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
    const VmafxTimeline *line = &pairing->distorted;
    const bool is_resuming = pairing->is_resumed && !pairing->nb_pairs;

    if (line->nb_frames <= line->nb_leading || line->position < -shorter_step(pairing) / 2)
        return pass_unpaired(pairing, &pairing->leading);
    if (is_resuming && pairing->nb_references &&
        line->position < pairing->reference_position - shorter_step(pairing) / 2)
        return pass_unpaired(pairing, &pairing->leading);
    if (pairing->nb_references == 2)
        return next_is_better(pairing)
                   ? drop_reference(pairing, is_resuming ? &pairing->leading : &pairing->skipped)
                   : pair(pairing);
    if (pairing->nb_references && !pairing->reference_used &&
        line->position <= pairing->reference_position + slack_of(pairing))
        return pair(pairing); /* no later frame can be better, so there is no need to wait */
    if (!pairing->reference.ended)
        return VMAFX_NEED_REFERENCE;
    if (!pairing->unpaired_distorted && !is_after_end(pairing, &pairing->reference, line->position))
        return pair(pairing);
    return pass_unpaired(pairing, &pairing->unpaired_distorted);
}

VmafxPairingStep ff_vmafx_pairing_step(VmafxPairing *pairing)
{
    if (pairing->nb_references && pairing->reference_frame < pairing->reference.nb_leading)
        return drop_reference(pairing, &pairing->leading);
    if (pairing->has_distorted)
        return place_distorted(pairing);
    if (!pairing->distorted.ended)
        return VMAFX_NEED_DISTORTED;
    if (pairing->nb_references)
        return drop_reference(
            pairing, is_after_end(pairing, &pairing->distorted, pairing->reference_position)
                         ? &pairing->unpaired_reference
                         : &pairing->skipped);
    return pairing->reference.ended ? VMAFX_PAIRING_DONE : VMAFX_NEED_REFERENCE;
}
