/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How many cores this process may keep busy. */

#ifndef VMAFX_HOST_UTIL_CORES_H
#define VMAFX_HOST_UTIL_CORES_H

/* Counts the cores that the affinity mask and the cgroup CPU quotas allow. */
int vx_count_cores(void);

/*
 * Returns the tightest cgroup quota in cores, rounded up, or INT_MAX if there is none. `root` is
 * put before the paths /proc and /sys, for tests.
 */
int vx_cgroup_cores(const char *root);

#endif /* VMAFX_HOST_UTIL_CORES_H */
