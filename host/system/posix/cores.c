/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/system/posix/cores.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kernels/common.h"

#define PATH_SIZE 1024

/* Reads the first or second number of a file. Returns 0 for "max", and if there is no such file. */
static long long read_number(const char *folder, const char *name, int index)
{
    char path[2 * PATH_SIZE + 64], line[64] = "";
    const char *space;
    FILE *file;

    snprintf(path, sizeof(path), "%s/%s", folder, name);
    if (!(file = fopen(path, "re")))
        return 0;
    if (!fgets(line, sizeof(line), file))
        line[0] = 0;
    fclose(file);
    space = strchr(line, ' ');
    return strtoll(index && space ? space : line, NULL, 10);
}

static int quota_of(const char *folder, bool unified)
{
    const long long quota = read_number(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    const long long period = read_number(folder, unified ? "cpu.max" : "cpu.cfs_period_us", 1);

    if (quota <= 0 || period <= 0 || quota / period >= INT_MAX)
        return INT_MAX;
    return (int)((quota - 1) / period + 1);
}

/*
 * A cgroup's parents limit it too. In a container only the root may be visible, which is then the
 * container's own cgroup.
 */
static int quota_along(const char *root, char *group, bool unified)
{
    int cores = INT_MAX;

    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        char folder[2 * PATH_SIZE];

        *end = 0;
        snprintf(folder, sizeof(folder), "%s/sys/fs/cgroup%s%s", root, unified ? "" : "/cpu",
                 group);
        cores = vx_min(cores, quota_of(folder, unified));
    }
    return cores;
}

static bool controls_cpu(char *controllers)
{
    while (controllers)
        if (!strcmp(strsep(&controllers, ","), "cpu"))
            return true;
    return false;
}

int vx_cgroup_cores(const char *root)
{
    char line[PATH_SIZE];
    int cores = INT_MAX;
    FILE *file;

    snprintf(line, sizeof(line), "%s/proc/self/cgroup", root);
    if (!(file = fopen(line, "re")))
        return cores;
    /* Id:controllers:group; cgroup v2 lists no controllers. */
    while (fgets(line, sizeof(line), file)) {
        char *group = line, *controllers;
        bool unified;

        strsep(&group, ":");
        controllers = strsep(&group, ":");
        unified = group && !*controllers;
        if (unified || (group && controls_cpu(controllers)))
            cores = vx_min(cores, quota_along(root, group, unified));
    }
    fclose(file);
    return cores;
}

int vx_count_cores(void)
{
    int cores = (int)sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;

    if (!sched_getaffinity(0, sizeof(allowed), &allowed))
        cores = CPU_COUNT(&allowed);
#endif
    return vx_clamp(cores, 1, vx_cgroup_cores(""));
}
