/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/align/readings.h"

#include <math.h>

#include "host/align/path.h"
#include "kernels/feature.h"

#define NB_PHASES 24 /* steps in a distorted frame; even, so that the middle is one of them */
#define TIE       4  /* nanoseconds that turn a tie the other way */

/* What a reading must gain, in bits: one that tools commonly give, a correction, and any other
 * phase. */
#define MAX_WEIGHT      8.0 /* of one frame */
#define COMMON_COST     1.5
#define CORRECTION_COST 4.0
#define PHASE_COST      3.0

/* A reading fits if it leaves no more evidence for its partners' neighbours than this share. */
#define MAX_DOUBT 0.25

typedef struct Contest {
    const VxFrameWindow *window;
    int size;
    VxCourse winner;
    double gain;
} Contest;

static double find_doubt(const VxFrameWindow *window, int frame, int partner, double distance)
{
    double least = distance;

    if (partner > 0)
        least = fmin(least, vx_window_distance(window, frame, partner - 1));
    if (partner < vx_window_last_reference(window))
        least = fmin(least, vx_window_distance(window, frame, partner + 1));
    return vx_doubt(vx_bits(distance, least));
}

/* An encoder's lag speaks only for earlier frames, so for a later one even slight evidence counts.
 */
static double weigh(double bits, bool is_later)
{
    return is_later ? fmin(fmax(bits, 0), MAX_WEIGHT) : vx_doubt(bits);
}

VxWaypoint vx_readings_start(const VxFrameWindow *window, const VxCourse *course)
{
    VxWaypoint start = window->start;

    start.is_in_order = course->reading == VX_READ_INDEX;
    if (!start.is_in_order) {
        start.shift = course->shift;
        start.reading = course->reading;
    }
    return start;
}

static void enter(Contest *contest, VxCourse course, double cost)
{
    const VxFrameWindow *window = contest->window;
    VxWaypoint present = window->start, rival = vx_readings_start(window, &course);
    VxPathPoint path[VX_MAX_READ_FRAMES];
    double gain = 0, doubt = 0;

    for (int i = 0; i < contest->size; i++) {
        double distance, present_distance;

        present = vx_window_go_on(window, i, &present);
        rival = vx_window_go_on(window, i, &rival);
        distance = vx_window_distance(window, i, rival.partner);
        present_distance = vx_window_distance(window, i, present.partner);
        if (distance < VX_ALIKE)
            gain += weigh(vx_bits(present_distance, distance), rival.partner > present.partner);
        gain -= weigh(vx_bits(distance, present_distance), rival.partner > present.partner);
        doubt += find_doubt(window, i, rival.partner, distance);
        path[i].waypoint = rival;
    }
    if (gain - cost <= contest->gain || doubt > MAX_DOUBT * gain)
        return;
    path[0].waypoint.move = VX_MOVE_NUDGE;
    if (course.cause <= VX_CAUSE_PHASE || vx_path_convinces(window, path, contest->size)) {
        contest->winner = course;
        contest->gain = gain - cost;
    }
}

/* Rounding down takes the picture at a frame's end, and rounding up that at its start. */
static void enter_phases(Contest *contest, int64_t shift, VxCause cause)
{
    const VxAim *aim = &vx_window_distorted(contest->window, 0)->aim;
    const VxCause phase_cause = shift ? cause : VX_CAUSE_PHASE;
    VxCourse course = { .shift = shift, .reading = VX_READ_USUAL, .cause = cause };

    enter(contest, course, COMMON_COST);
    course = (VxCourse){ .shift = shift, .reading = VX_READ_MIDDLE, .cause = phase_cause };
    enter(contest, course, COMMON_COST);
    for (int i = 0; i <= NB_PHASES && aim->rates_differ; i++) {
        course.shift = shift + aim->period / 2 - aim->period * i / NB_PHASES + (i ? TIE : 0);
        enter(contest, course, i % NB_PHASES ? PHASE_COST : PHASE_COST - 0.5);
    }
}

static void enter_corrections(Contest *contest)
{
    const VxFrameWindow *window = contest->window;

    if (vx_window_distorted(window, 0)->aim.period > vx_window_mean_step(window))
        enter(contest, (VxCourse){ .reading = VX_READ_LATE, .cause = VX_CAUSE_DRIFT },
              CORRECTION_COST);
    enter(contest, (VxCourse){ .reading = VX_READ_INDEX, .cause = VX_CAUSE_ORDER },
          CORRECTION_COST);
}

VxWaypoint vx_readings_latest(const VxFrameWindow *window, VxReadings readings)
{
    VxWaypoint latest = window->start;

    latest.reading = VX_READ_MIDDLE;
    latest.shift = vx_window_distorted(window, 0)->aim.period / 2;
    if (readings.clock_shift > 0)
        latest.shift += readings.clock_shift;
    if (readings.has_corrections) /* a faster encode gets ahead of its timestamps in order */
        latest.shift += VX_MAX_READ_FRAMES * vx_window_mean_step(window);
    return latest;
}

bool vx_readings_choose(const VxFrameWindow *window, int size, VxReadings readings,
                        VxCourse *course)
{
    Contest contest = { .window = window, .size = vx_min(size, VX_MAX_READ_FRAMES) };

    if (readings.has_allowed)
        enter_phases(&contest, 0, VX_CAUSE_USUAL);
    if (readings.has_allowed && readings.clock_shift)
        enter_phases(&contest, readings.clock_shift, VX_CAUSE_CLOCK);
    if (readings.has_corrections)
        enter_corrections(&contest);
    if (contest.gain > 0)
        *course = contest.winner;
    return contest.gain > 0;
}
