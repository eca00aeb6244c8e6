/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Chooses among the courses that the timestamps themselves allow. Two inputs that start at
 * different times may count from their first frames or share a clock, and a converter of frame
 * rates may have kept any frame that was on screen during its own.
 */

#ifndef VMAFX_HOST_ALIGN_READINGS_H
#define VMAFX_HOST_ALIGN_READINGS_H

#include "host/align/window.h"

/* The latest of those courses. `clock_shift` is the shift on a shared clock, or 0. */
VxWaypoint vx_readings_latest(const VxFrameWindow *window, int64_t clock_shift);

/*
 * Returns whether one of them fits the window's first `size` frames, and clearly better than its
 * present course does. It then sets the shift, the reading and the cause.
 */
bool vx_readings_choose(const VxFrameWindow *window, int size, int64_t clock_shift,
                        VxCourse *course);

#endif /* VMAFX_HOST_ALIGN_READINGS_H */
