/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Preloaded into vmafx, it shows a machine with a Turing card and 16 cores. Nothing can run on it.
 */

#include <dlfcn.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

#include "host/backend/cuda/driver.h"

#define CAPABILITY_MAJOR 75

#define SUCCEED(name, suffix, parameters)                                                          \
    int false_##name(void) __asm__(#name suffix);                                                  \
    int false_##name(void)                                                                         \
    {                                                                                              \
        return 0;                                                                                  \
    }
VX_CUDA_FUNCTIONS(SUCCEED)

int cuDeviceGetCount(int *count)
{
    *count = 1;
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    *value = attribute == CAPABILITY_MAJOR ? 7 : 5;
    return 0;
}

int sched_getaffinity(pid_t pid, size_t size, cpu_set_t *set)
{
    CPU_ZERO_S(size, set);
    for (int i = 0; i < 16; i++)
        CPU_SET_S(i, size, set);
    return 0;
}

/* Hides a container's quota. */
FILE *fopen(const char *path, const char *mode)
{
    FILE *(*next)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen");

    return strstr(path, "/cgroup") ? NULL : next(path, mode);
}
