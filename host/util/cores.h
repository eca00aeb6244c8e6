/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How many cores this process may keep busy. */

#ifndef VMAFX_HOST_UTIL_CORES_H
#define VMAFX_HOST_UTIL_CORES_H

/* By its affinity mask and its control groups' CPU quota. */
int vx_count_cores(void);

/* The tightest quota in cores, rounded up, or INT_MAX. `root` goes before /proc and /sys. */
int vx_cgroup_cores(const char *root);

#endif /* VMAFX_HOST_UTIL_CORES_H */
