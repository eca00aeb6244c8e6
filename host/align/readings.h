/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Chooses among the courses that the timestamps themselves allow. Two inputs that start at
 * different times may count from their first frames or share a clock, and a converter of frame
 * rates may have kept any frame that was on screen during its own.
 */

#ifndef VMAFX_HOST_ALIGN_READINGS_H
#define VMAFX_HOST_ALIGN_READINGS_H

#include "host/align/window.h"

#define VX_MAX_READ_FRAMES 24

typedef struct VxReadings {
    bool has_allowed;    /* those that the timestamps allow */
    int64_t clock_shift; /* the shift on a shared clock, or 0 */
    /* Between two frame rates, these ignore the timestamps: in order, and as ffmpeg's -r does. */
    bool has_corrections;
} VxReadings;

/* The latest of the courses. */
VxWaypoint vx_readings_latest(const VxFrameWindow *window, VxReadings readings);

/*
 * Returns whether one of them fits the window's first `size` frames, and clearly better than its
 * present course does. It then sets the shift, the reading and the cause.
 */
bool vx_readings_choose(const VxFrameWindow *window, int size, VxReadings readings,
                        VxCourse *course);

/* The window's start on a course that was chosen so. */
VxWaypoint vx_readings_start(const VxFrameWindow *window, const VxCourse *course);

#endif /* VMAFX_HOST_ALIGN_READINGS_H */
