/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/pairing.h"

#include <math.h>
#include <stdlib.h>

#define MILLISECOND      INT64_C(1000000)
#define SECOND           (1000 * MILLISECOND)
#define MAX_SECONDS      9e9 /* that fit 63 bits as nanoseconds */
#define GUESSED_INTERVAL (40 * MILLISECOND)
#define MAX_TIME         (INT64_MAX / 4) /* 73 years, which leaves room for sums */

/* A conversion between 24000/1001 and 24 first adds or drops a frame near the 500th. */
#define FIRST_SLIP 250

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
    };
    if (mode == VX_PAIR_INDEX)
        pairing->placing = VX_BY_INDEX;
    else if (mode == VX_PAIR_AUTO && (rates == VX_RATES_ROUNDED || rates == VX_RATES_NTSC))
        pairing->placing = VX_BY_PERIODS;
    vx_pairing_set_offset(pairing, offset);
}

/* The offset counts in reference frames, which need not be as long as the distorted ones. */
void vx_pairing_set_offset(VxPairing *pairing, int offset)
{
    pairing->offset = offset;
    if (offset >= 0)
        pairing->reference.nb_leading = offset;
    else if (pairing->placing != VX_BY_TIME || pairing->rates == VX_RATES_EQUAL)
        pairing->distorted.nb_leading = -(int64_t)offset;
    else
        pairing->distorted.lead = to_time(-(double)offset * pairing->reference.period);
}

void vx_pairing_steer(VxPairing *pairing, const VxCourse *course)
{
    pairing->course = *course;
    pairing->causes |= 1u << course->cause;
    if (course->cause <= VX_CAUSE_PHASE)
        pairing->reading = *course;
}

void vx_pairing_follow(VxPairing *pairing, const VxAlignment *alignment)
{
    pairing->alignment = alignment;
}

static void follow_courses(VxPairing *pairing)
{
    const VxAlignment *alignment = pairing->alignment;

    while (alignment && pairing->nb_followed < smaller(alignment->nb_courses, VX_MAX_COURSES) &&
           alignment->courses[pairing->nb_followed].first_frame <= pairing->distorted.nb_frames)
        vx_pairing_steer(pairing, &alignment->courses[pairing->nb_followed++]);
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
            smaller(line->position + to_time(fmax(steps, 1) * VX_COUNTED_STEP), MAX_TIME);
    } else if (line->time && !line->nb_leading) { /* the first frame after a break */
        line->position = to_time(round((double)line->time / line->period) * VX_COUNTED_STEP);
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

static int64_t step_of(const VxPairing *pairing, const VxTimeline *line)
{
    return pairing->placing == VX_BY_TIME ? interval_of(line) : VX_COUNTED_STEP;
}

static int64_t period_of(const VxPairing *pairing, const VxTimeline *line)
{
    return pairing->placing == VX_BY_TIME && line->period ? to_time(line->period)
                                                          : step_of(pairing, line);
}

static bool do_rates_differ(const VxPairing *pairing)
{
    return pairing->placing == VX_BY_TIME && pairing->rates != VX_RATES_EQUAL;
}

VxAim vx_pairing_aim(const VxPairing *pairing)
{
    return (VxAim){
        .position = pairing->distorted.position,
        .step = step_of(pairing, &pairing->distorted),
        .period = period_of(pairing, &pairing->distorted),
        .rounding = pairing->distorted.rounding + pairing->reference.rounding,
        .rates_differ = do_rates_differ(pairing),
        .may_slip = pairing->rates == VX_RATES_NTSC && pairing->distorted.nb_frames > FIRST_SLIP,
    };
}

int64_t vx_pairing_reference_period(const VxPairing *pairing)
{
    return period_of(pairing, &pairing->reference);
}

int64_t vx_pairing_clock_shift(const VxPairing *pairing, int64_t distorted, int64_t reference)
{
    if (pairing->offset || pairing->placing == VX_BY_INDEX || !is_known(distorted) ||
        !is_known(reference) || llabs(distorted - reference) <= vx_pairing_aim(pairing).rounding)
        return 0;
    if (pairing->placing == VX_BY_TIME)
        return distorted - reference;
    return llround(
        fmax(fmin((double)(distorted - reference) / pairing->reference.period, 1e9), -1e9) *
        VX_COUNTED_STEP);
}

bool vx_pairing_may_be_converted(const VxPairing *pairing)
{
    return do_rates_differ(pairing) || (pairing->placing == VX_BY_TIME &&
                                        pairing->distorted.period && !pairing->reference.period);
}

bool vx_pairing_may_drift(const VxPairing *pairing)
{
    const double ratio = pairing->distorted.period / pairing->reference.period;

    return do_rates_differ(pairing) && pairing->rates == VX_RATES_MULTIPLE && ratio > 1 &&
           fabs(ratio - round(ratio)) > 1e-6;
}

static bool is_spliced(const VxPairing *pairing)
{
    const VxCourse *course = &pairing->course;

    return course->cause == VX_CAUSE_SPLICE &&
           course->first_frame == pairing->distorted.nb_frames - 1;
}

/* Frames are lost where the encode's timestamps have a gap, or where its content jumps. */
static void expect_losses(VxPairing *pairing)
{
    const VxTimeline *line = &pairing->distorted;
    const int64_t aim = line->position + pairing->course.shift;
    const int64_t excess = aim - pairing->last_aim - period_of(pairing, line);

    pairing->last_aim = aim;
    pairing->nb_jumps += is_spliced(pairing) && excess > 0;
    if (!is_spliced(pairing) && (double)line->interval < 1.5 * line->period)
        pairing->nb_losable = 0;
    else if (do_rates_differ(pairing))
        pairing->nb_losable = llround((double)excess / pairing->reference.period);
    else
        pairing->nb_losable = INT64_MAX;
}

void vx_pairing_add(VxPairing *pairing, VxTimeline *line, int64_t timestamp, int64_t duration)
{
    if (line == &pairing->distorted)
        follow_courses(pairing);
    add_frame(line, pairing->placing, timestamp, line->period ? to_time(line->period) : duration);
    if (line == &pairing->distorted) {
        if (do_rates_differ(pairing))
            undo_rounding(line);
        expect_losses(pairing);
        pairing->has_distorted = true;
    } else if (!pairing->nb_references++) {
        pairing->reference_time = line->time;
        pairing->reference_position = line->position;
    }
}

static int64_t shorter_step(const VxPairing *pairing)
{
    return smaller(step_of(pairing, &pairing->distorted), step_of(pairing, &pairing->reference));
}

static int64_t slack_of(const VxPairing *pairing)
{
    return smaller(vx_pairing_aim(pairing).rounding, shorter_step(pairing) / 4);
}

/* Whether the other input's frame at this position lies mostly after the timeline's end. */
static bool is_after_end(const VxPairing *pairing, const VxTimeline *line, int64_t position)
{
    /* A converter's phase moves no frame past an end. */
    const int64_t shift = pairing->course.cause == VX_CAUSE_PHASE ? 0 : pairing->course.shift;
    /* A shift may put a frame right at its turning point, which allows for rounding. */
    const int64_t slack = shift ? slack_of(pairing) : 0;

    if (line->nb_frames <= line->nb_leading || pairing->course.reading == VX_READ_INDEX)
        return true;
    if (pairing->course.reading == VX_READ_LATE && line == &pairing->reference)
        return pairing->reference_used;
    position += line == &pairing->reference ? shift : -shift;
    return position > line->position + step_of(pairing, line) - shorter_step(pairing) / 2 + slack;
}

/* Frames with one timestamp are taken in order. */
static bool next_is_better(const VxPairing *pairing)
{
    const int64_t current = pairing->reference_position, next = pairing->reference.position;
    VxAim aim = vx_pairing_aim(pairing);

    aim.is_held = pairing->holds_distorted;
    if (next == current || pairing->course.reading == VX_READ_INDEX)
        return pairing->reference_used;
    if (pairing->course.reading == VX_READ_LATE && pairing->reference_used)
        return true;
    return pairing->last_aim > vx_turning_point(&aim, pairing->course.reading, current, next);
}

/* Whether no later reference frame can be better, so that there is no need to wait for one. */
static bool is_current_best(const VxPairing *pairing)
{
    if (!pairing->nb_references || pairing->reference_used)
        return false;
    if (pairing->course.reading == VX_READ_USUAL)
        return pairing->last_aim <= pairing->reference_position + slack_of(pairing);
    return pairing->course.reading == VX_READ_INDEX;
}

static void add_to_gaps(VxGaps *gaps, int64_t frame, int64_t time)
{
    const bool is_new = !gaps->nb_frames++ || frame != gaps->next_frame;

    gaps->nb_places += is_new;
    gaps->next_frame = frame + 1;
    if (gaps->nb_places > VX_MAX_GAPS)
        return;
    if (is_new)
        gaps->times[gaps->nb_places - 1] = time;
    gaps->counts[gaps->nb_places - 1]++;
}

static VxPairingStep drop_reference(VxPairing *pairing, int64_t *count)
{
    *count += !pairing->reference_used;
    pairing->nb_references--;
    pairing->reference_frame++;
    pairing->reference_time = pairing->reference.time;
    pairing->reference_position = pairing->reference.position;
    pairing->reference_used = false;
    return VX_DROP_REFERENCE;
}

static bool is_due_to_be_held(const VxPairing *pairing)
{
    return pairing->holds_distorted && pairing->nb_pairs && pairing->nb_references &&
           !pairing->reference_used;
}

static void count_loss(VxPairing *pairing)
{
    if (!pairing->nb_pairs || pairing->nb_losable <= 0)
        return;
    pairing->nb_losable--;
    add_to_gaps(&pairing->lost, pairing->reference_frame, pairing->reference_time);
}

static VxPairingStep pair_held(VxPairing *pairing)
{
    count_loss(pairing);
    pairing->nb_pairs++;
    pairing->is_repeat = false;
    pairing->reference_used = true;
    return VX_PAIR_HELD;
}

/* Goes past a reference frame that lies within the encode's time. */
static VxPairingStep leave_reference(VxPairing *pairing)
{
    if (is_due_to_be_held(pairing))
        return pair_held(pairing);
    if (pairing->reference_used)
        return drop_reference(pairing, &pairing->skipped);
    if (!pairing->nb_pairs && (pairing->is_resumed || pairing->course.cause == VX_CAUSE_CLOCK ||
                               pairing->course.cause == VX_CAUSE_OFFSET))
        return drop_reference(pairing, &pairing->leading);
    count_loss(pairing);
    return drop_reference(pairing, &pairing->skipped);
}

static VxPairingStep pass_unpaired(VxPairing *pairing, int64_t *count)
{
    ++*count;
    pairing->has_distorted = false;
    return VX_PASS_UNPAIRED;
}

static VxPairingStep pair(VxPairing *pairing)
{
    const VxTimeline *line = &pairing->distorted;

    if (pairing->reference_used && is_spliced(pairing))
        add_to_gaps(&pairing->added, line->nb_frames, line->time);
    else if (pairing->reference_used && (double)line->interval < 0.75 * line->period)
        add_to_gaps(&pairing->surplus, line->nb_frames, line->time);
    pairing->nb_pairs++;
    pairing->is_repeat = pairing->reference_used;
    pairing->repeated += pairing->is_repeat;
    pairing->reference_used = true;
    pairing->has_distorted = false;
    return VX_PAIR;
}

bool vx_pairing_is_leading(const VxPairing *pairing)
{
    const VxTimeline *line = &pairing->distorted;

    return line->nb_frames <= line->nb_leading || line->position < -shorter_step(pairing) / 2;
}

/* Whether the course puts the frame before the reference's first, which the offset alone does not.
 */
static bool is_before_start(const VxPairing *pairing)
{
    const VxAim aim = vx_pairing_aim(pairing);
    const int64_t first = pairing->reference_position;

    return pairing->offset < 0 && !pairing->nb_pairs && pairing->nb_references &&
           !pairing->reference_frame && pairing->course.cause == VX_CAUSE_PHASE &&
           pairing->last_aim <= vx_turning_point(&aim, pairing->course.reading,
                                                 first - vx_pairing_reference_period(pairing),
                                                 first);
}

static VxPairingStep place_distorted(VxPairing *pairing)
{
    const int64_t position = pairing->distorted.position;

    if (vx_pairing_is_leading(pairing) || is_before_start(pairing))
        return pass_unpaired(pairing, &pairing->leading);
    if (pairing->is_resumed && !pairing->nb_pairs && pairing->nb_references &&
        position < pairing->reference_position - shorter_step(pairing) / 2)
        return pass_unpaired(pairing, &pairing->leading);
    if (pairing->nb_references == 2)
        return next_is_better(pairing) ? leave_reference(pairing) : pair(pairing);
    if (is_current_best(pairing))
        return pair(pairing);
    if (!pairing->reference.ended)
        return VX_NEED_REFERENCE;
    if (!pairing->unpaired_distorted && !is_after_end(pairing, &pairing->reference, position))
        return pair(pairing);
    if (is_due_to_be_held(pairing))
        return pair_held(pairing);
    return pass_unpaired(pairing, &pairing->unpaired_distorted);
}

VxPairingStep vx_pairing_step(VxPairing *pairing)
{
    if (pairing->reference_frame < pairing->reference.nb_leading && pairing->nb_references)
        return drop_reference(pairing, &pairing->leading);
    if (pairing->reference_frame < pairing->reference.nb_leading && !pairing->reference.ended)
        return VX_NEED_REFERENCE;
    if (pairing->has_distorted)
        return place_distorted(pairing);
    if (!pairing->distorted.ended)
        return VX_NEED_DISTORTED;
    if (!pairing->nb_references)
        return pairing->reference.ended ? VX_PAIRING_DONE : VX_NEED_REFERENCE;
    if (is_after_end(pairing, &pairing->distorted, pairing->reference_position))
        return drop_reference(pairing, &pairing->unpaired_reference);
    return leave_reference(pairing);
}

/* At the reference's rate, the pairs are numbered in turn and have the reference's times. */
VmafxOrigin vx_pairing_origin(const VxPairing *pairing)
{
    const VxTimeline *line = &pairing->distorted;
    VmafxOrigin origin = { line->nb_frames - 1, pairing->reference_frame,
                           (double)line->time / 1e9 };

    if (pairing->holds_distorted)
        origin.frame = pairing->nb_pairs - 1;
    if (pairing->holds_distorted && !pairing->is_repeat)
        origin.time =
            (double)(pairing->reference_time - pairing->reference.lead + line->lead) / 1e9;
    return origin;
}
