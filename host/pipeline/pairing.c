/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/pairing.h"

#include <math.h>
#include <stdlib.h>

#define MILLISECOND      INT64_C(1000000)
#define SECOND           (1000 * MILLISECOND)
#define MAX_SECONDS      9e9                /* that fit 63 bits as nanoseconds */
#define GUESSED_INTERVAL (40 * MILLISECOND) /* also one step, where frames are counted */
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

int64_t vx_nanoseconds(int64_t ticks, VmafxRational time_base)
{
    const int64_t num = time_base.num, den = time_base.den;
    int64_t rest, seconds, fraction;

    if (ticks == VMAFX_NO_TIME || den <= 0 ||
        fabs((double)ticks * (double)num / (double)den) > MAX_SECONDS)
        return VMAFX_NO_TIME;
    /* Whole seconds are split off in two steps, so that no product exceeds 63 bits. */
    rest = ticks % den * num;
    seconds = ticks / den * num + rest / den;
    fraction = rest % den * SECOND;
    return seconds * SECOND + (fraction + (fraction < 0 ? -den : den) / 2) / den;
}

static VxRates compare_rates(double a, double b)
{
    const double ratio = a && b ? fmax(a / b, b / a) : 1;

    if (ratio == 1)
        return VX_RATES_EQUAL;
    if (ratio < 1.0003)
        return VX_RATES_ROUNDED;
    if (fabs(ratio - 1.001) < 0.0003)
        return VX_RATES_NTSC;
    if (ratio > 1.5 && fabs(ratio / round(ratio) - 1) < 0.0013)
        return VX_RATES_MULTIPLE;
    return VX_RATES_UNRELATED;
}

static VxTimeline make_timeline(VxClock clock)
{
    return (VxTimeline){
        .period = clock.rate ? 1e9 / clock.rate : 0,
        /* Containers round to a millisecond at worst. A longer tick is a frame rate, and exact. */
        .rounding = clock.tick > MILLISECOND ? 1 : clock.tick + 1,
    };
}

void vx_pairing_init(VxPairing *pairing, VxPairMode mode, VxClock distorted, VxClock reference,
                     int offset)
{
    const VxRates rates = compare_rates(distorted.rate, reference.rate);

    *pairing = (VxPairing){
        .distorted = make_timeline(distorted),
        .reference = make_timeline(reference),
        .rates = rates,
        .offset = offset,
    };
    if (mode == VX_PAIR_INDEX)
        pairing->placing = VX_BY_INDEX;
    else if (mode == VX_PAIR_AUTO && (rates == VX_RATES_ROUNDED || rates == VX_RATES_NTSC))
        pairing->placing = VX_BY_PERIODS;

    /* The offset counts in reference frames, which need not be as long as the distorted ones. */
    if (offset >= 0)
        pairing->reference.nb_leading = offset;
    else if (pairing->placing != VX_BY_TIME || rates == VX_RATES_EQUAL)
        pairing->distorted.nb_leading = -(int64_t)offset;
    else
        pairing->distorted.lead = to_time(-(double)offset * pairing->reference.period);
}

void vx_pairing_follow(VxPairing *pairing, const VxAlignment *alignment)
{
    (void)pairing, (void)alignment;
}

static bool resume(VxTimeline *line, int64_t origin)
{
    line->has_origin = is_known(origin);
    line->origin = line->has_origin ? origin : 0;
    return line->has_origin;
}

void vx_pairing_resume(VxPairing *pairing, const int64_t origins[2])
{
    pairing->is_resumed = resume(&pairing->distorted, origins[0]);
    pairing->is_resumed |= resume(&pairing->reference, origins[1]);
}

static int64_t interval_of(const VxTimeline *line)
{
    return line->interval ? line->interval : GUESSED_INTERVAL;
}

static void advance(VxTimeline *line, int64_t timestamp, int64_t duration)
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

static void add_frame(VxTimeline *line, VxPlacing placing, int64_t timestamp, int64_t duration)
{
    const int64_t before = line->time;

    advance(line, timestamp, duration);
    if (line->nb_leading && line->nb_frames <= line->nb_leading + 1)
        line->lead = line->time;
    if (placing == VX_BY_TIME) {
        line->position = line->time - line->lead;
    } else if (line->nb_frames > line->nb_leading + 1) {
        const double steps =
            placing == VX_BY_INDEX ? 1 : round((double)(line->time - before) / line->period);

        line->position =
            smaller(line->position + to_time(fmax(steps, 1) * GUESSED_INTERVAL), MAX_TIME);
    } else if (line->time && !line->nb_leading) { /* the first frame after a break */
        line->position = to_time(round((double)line->time / line->period) * GUESSED_INTERVAL);
    }
}

/* An encoder's frames lie exactly on the grid of their rate, until a container rounds them. */
static void undo_rounding(VxTimeline *line)
{
    const int64_t error =
        line->time - to_time(round((double)line->time / line->period) * line->period);

    if (llabs(error) <= line->rounding)
        line->position -= error;
}

void vx_pairing_add(VxPairing *pairing, VxTimeline *line, int64_t timestamp, int64_t duration)
{
    add_frame(line, pairing->placing, timestamp, line->period ? to_time(line->period) : duration);
    if (line == &pairing->distorted) {
        if (pairing->placing == VX_BY_TIME && pairing->rates != VX_RATES_EQUAL)
            undo_rounding(line);
        pairing->has_distorted = true;
    } else if (!pairing->nb_references++) {
        pairing->reference_time = line->time;
        pairing->reference_position = line->position;
    }
}

static int64_t step_of(const VxPairing *pairing, const VxTimeline *line)
{
    return pairing->placing == VX_BY_TIME ? interval_of(line) : GUESSED_INTERVAL;
}

static int64_t shorter_step(const VxPairing *pairing)
{
    return smaller(step_of(pairing, &pairing->distorted), step_of(pairing, &pairing->reference));
}

/* Two positions that differ by no more than this are the same. */
static int64_t slack_of(const VxPairing *pairing)
{
    return smaller(pairing->distorted.rounding + pairing->reference.rounding,
                   shorter_step(pairing) / 4);
}

/* Whether the other input's frame at this position lies mostly after the timeline's end. */
static bool is_after_end(const VxPairing *pairing, const VxTimeline *line, int64_t position)
{
    return line->nb_frames <= line->nb_leading ||
           position > line->position + step_of(pairing, line) - shorter_step(pairing) / 2;
}

/* Whether the encode looks as if a converter had given it a steady rate of its own. */
static bool is_converted(const VxPairing *pairing, int64_t reference_step)
{
    const VxTimeline *line = &pairing->distorted;

    return pairing->placing == VX_BY_TIME && pairing->rates != VX_RATES_EQUAL &&
           line->period < 1.75 * (double)reference_step &&
           (double)line->interval < 1.25 * line->period;
}

/*
 * A converter of frame rates gives each of its frames the picture that is on screen at that frame's
 * middle. Otherwise the nearest counts. A tie goes to the earlier one, which is on screen.
 */
static bool next_is_better(const VxPairing *pairing)
{
    const int64_t position = pairing->distorted.position;
    const int64_t current = pairing->reference_position, next = pairing->reference.position;

    if (next == current) /* frames with one timestamp are taken in order */
        return pairing->reference_used;
    if (is_converted(pairing, next - current))
        return position + to_time(pairing->distorted.period / 2) > next + 2;
    return position - current > (next - current) / 2 + slack_of(pairing);
}

static VxPairingStep drop_reference(VxPairing *pairing, int64_t *count)
{
    if (!pairing->skipped)
        pairing->first_skip = pairing->reference_time;
    *count += !pairing->reference_used;
    pairing->nb_references--;
    pairing->reference_frame++;
    pairing->reference_time = pairing->reference.time;
    pairing->reference_position = pairing->reference.position;
    pairing->reference_used = false;
    return VX_DROP_REFERENCE;
}

static VxPairingStep pass_unpaired(VxPairing *pairing, int64_t *count)
{
    ++*count;
    pairing->has_distorted = false;
    return VX_PASS_UNPAIRED;
}

static VxPairingStep pair(VxPairing *pairing)
{
    if (!pairing->repeated)
        pairing->first_repeat = pairing->distorted.time;
    pairing->nb_pairs++;
    pairing->repeated += pairing->reference_used;
    pairing->reference_used = true;
    pairing->has_distorted = false;
    return VX_PAIR;
}

static VxPairingStep place_distorted(VxPairing *pairing)
{
    const VxTimeline *line = &pairing->distorted;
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
        return VX_NEED_REFERENCE;
    if (!pairing->unpaired_distorted && !is_after_end(pairing, &pairing->reference, line->position))
        return pair(pairing);
    return pass_unpaired(pairing, &pairing->unpaired_distorted);
}

VxPairingStep vx_pairing_step(VxPairing *pairing)
{
    if (pairing->nb_references && pairing->reference_frame < pairing->reference.nb_leading)
        return drop_reference(pairing, &pairing->leading);
    if (pairing->has_distorted)
        return place_distorted(pairing);
    if (!pairing->distorted.ended)
        return VX_NEED_DISTORTED;
    if (pairing->nb_references)
        return drop_reference(
            pairing, is_after_end(pairing, &pairing->distorted, pairing->reference_position)
                         ? &pairing->unpaired_reference
                         : &pairing->skipped);
    return pairing->reference.ended ? VX_PAIRING_DONE : VX_NEED_REFERENCE;
}

VmafxOrigin vx_pairing_origin(const VxPairing *pairing)
{
    return (VmafxOrigin){
        .frame = pairing->distorted.nb_frames - 1,
        .reference_frame = pairing->reference_frame,
        .time = (double)pairing->distorted.time / 1e9,
    };
}
