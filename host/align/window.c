/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/align/window.h"

#include "kernels/feature.h"

/* A fitted shift keeps this far from a turning point, in nanoseconds, so that ties stay decided. */
#define MARGIN 1000

double vx_window_distance(const VxWindow *window, int frame, int reference)
{
    return vx_outline_distance(&vx_window_distorted(window, frame)->outline,
                               &vx_window_reference(window, reference)->outline);
}

static int64_t position_of(const VxWindow *window, int reference)
{
    return vx_window_reference(window, reference)->position;
}

static int64_t turning_point_after(const VxWindow *window, const VxAim *aim, VxReading reading,
                                   int reference)
{
    return vx_turning_point(aim, reading, position_of(window, reference),
                            position_of(window, reference + 1));
}

int vx_window_partner_by_time(const VxWindow *window, int frame, const VxWaypoint *before)
{
    const VxAim *aim = &vx_window_distorted(window, frame)->aim;
    int partner = vx_max(before->partner, 0);

    for (; partner < vx_window_last_reference(window); partner++) {
        /* Frames with one timestamp are taken in order. */
        if (position_of(window, partner) == position_of(window, partner + 1)) {
            if (partner != before->partner)
                break;
        } else if (aim->position + before->shift <=
                   turning_point_after(window, aim, before->reading, partner)) {
            break;
        }
    }
    return partner;
}

/* Subsampling leaves gaps between the frames' numbers. */
int vx_window_partner_in_order(const VxWindow *window, int frame, const VxWaypoint *before)
{
    const int64_t previous =
        frame ? vx_window_distorted(window, frame - 1)->number : window->start_number;
    const int64_t partner = before->partner + vx_window_distorted(window, frame)->number - previous;
    const int last = vx_window_last_reference(window);

    return partner < last ? (int)partner : last;
}

void vx_window_fit_shift(const VxWindow *window, int frame, VxWaypoint *waypoint)
{
    const VxAim *aim = &vx_window_distorted(window, frame)->aim;
    int64_t position = aim->position + waypoint->shift, limit;

    if (waypoint->partner > 0) {
        limit = turning_point_after(window, aim, waypoint->reading, waypoint->partner - 1);
        position = position > limit ? position : limit + MARGIN;
    }
    if (waypoint->partner < vx_window_last_reference(window)) {
        limit = turning_point_after(window, aim, waypoint->reading, waypoint->partner);
        position = position <= limit ? position : limit - MARGIN;
    }
    waypoint->shift = position - aim->position;
}

VxWaypoint vx_window_go_on(const VxWindow *window, int frame, const VxWaypoint *before)
{
    VxWaypoint next = *before;

    next.move = VX_MOVE_NONE;
    if (before->is_in_order) {
        next.partner = vx_window_partner_in_order(window, frame, before);
        vx_window_fit_shift(window, frame, &next);
    } else {
        next.partner = vx_window_partner_by_time(window, frame, before);
    }
    next.is_holding &= next.partner == before->partner;
    return next;
}

int vx_window_last_partner(const VxWindow *window, int size, VxWaypoint course)
{
    for (int i = 0; i < size; i++)
        course = vx_window_go_on(window, i, &course);
    return course.partner;
}
