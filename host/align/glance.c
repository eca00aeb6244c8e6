/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/align/glance.h"

#include <math.h>

#include "host/align/path.h"

double vx_error_of(const VxFrameWindow *window, int frame, double distance)
{
    return distance / vx_window_distorted(window, frame)->outline.noise;
}

VxGlance vx_glance_at(const VxFrameWindow *window, int size)
{
    VxWaypoint waypoint = window->start;
    VxGlance glance = { 0 };

    for (int i = 0; i < size; i++) {
        double distance;

        waypoint = vx_window_go_on(window, i, &waypoint);
        distance = vx_window_distance(window, i, waypoint.partner);
        for (int side = 0; side < 2; side++) {
            const double lead = vx_window_lead(window, i, waypoint.partner, side, distance);

            glance.leads[side] += lead / size;
            glance.doubt += vx_doubt(-lead);
        }
        glance.level += vx_error_of(window, i, distance) / size;
        glance.peak = fmax(glance.peak, vx_error_of(window, i, distance));
        glance.is_unmatched |= distance > VX_ALIKE;
    }
    return glance;
}
