/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A monotonic clock, in seconds. */

#ifndef VMAFX_HOST_UTIL_CLOCK_H
#define VMAFX_HOST_UTIL_CLOCK_H

#include <time.h>

static inline double vx_clock(void)
{
    struct timespec now = { 0 };

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif /* VMAFX_HOST_UTIL_CLOCK_H */
