/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* On Linux, the affinity mask and the cgroups' CPU quotas both limit vx_count_cores(). */

#ifndef VMAFX_HOST_SYSTEM_POSIX_CORES_H
#define VMAFX_HOST_SYSTEM_POSIX_CORES_H

#include "host/system/runtime.h"

/*
 * Returns the tightest cgroup quota in cores, rounded up, or INT_MAX if there is none. `root` is
 * put before the paths /proc and /sys, for tests.
 */
int vx_cgroup_cores(const char *root);

#endif /* VMAFX_HOST_SYSTEM_POSIX_CORES_H */
