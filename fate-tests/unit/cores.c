/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/system/posix/cores.h"

#include <ftw.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "fate-tests/unit/unit.h"

static void put(const char *root, const char *name, const char *text)
{
    char path[256];
    FILE *file;

    snprintf(path, sizeof(path), "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(path, 0700);
    }
    assert_non_null(file = fopen(path, "w"));
    fputs(text, file);
    fclose(file);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return remove(path);
}

static void quotas_of_both_cgroup_versions(void **state)
{
    char root[] = "/tmp/vmafx-XXXXXX";

    assert_non_null(mkdtemp(root));
    assert_int_equal(vx_cgroup_cores(root), INT_MAX);

    put(root, "proc/self/cgroup", "0::/pod/job\n");
    put(root, "sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
    assert_int_equal(vx_cgroup_cores(root), INT_MAX);
    put(root, "sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
    assert_int_equal(vx_cgroup_cores(root), 3);

    put(root, "proc/self/cgroup", "5:cpuset:/pod\n4:cpu,cpuacct:/docker/unseen\n");
    put(root, "sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n");
    put(root, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(vx_cgroup_cores(root), INT_MAX);
    put(root, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000\n");
    assert_int_equal(vx_cgroup_cores(root), 2);
    assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH), 0);
}

static void the_affinity_mask_counts(void **state)
{
#ifdef CPU_COUNT
    cpu_set_t all, one;
    int cores;

    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_getaffinity(0, sizeof(all), &all), 0);
    assert_int_equal(sched_setaffinity(0, sizeof(one), &one), 0);
    cores = vx_count_cores();
    assert_int_equal(sched_setaffinity(0, sizeof(all), &all), 0);
    assert_int_equal(cores, 1);
#else
    skip();
#endif
}

int test_cores(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quotas_of_both_cgroup_versions),
        cmocka_unit_test(the_affinity_mask_counts),
    };

    return cmocka_run_group_tests_name("cores", tests, NULL, NULL);
}
