/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * A driver with a Turing card, on which no kernel loads. A variable with the name of a function,
 * such as cuInit=100, makes it return that error. Preloaded into vmafx, it also shows 16 cores.
 */

#include <dlfcn.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/backend/cuda/driver.h"

#define NO_BINARY_FOR_GPU 209

static int answer(const char *function, void *first_argument, void *second_argument)
{
    const char *error = getenv(function);

    if (error)
        return (int)strtol(error, NULL, 10);
    if (!strcmp(function, "cuDeviceGetName"))
        memcpy(first_argument, "False", sizeof("False"));
    if (!strcmp(function, "cuDeviceGetAttribute"))
        *(int *)first_argument =
            (int)(intptr_t)second_argument == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 7 : 5;
    if (!strncmp(function, "cuGetError", strlen("cuGetError")))
        *(const char **)second_argument = "false error";
    return strcmp(function, "cuModuleLoadData") != 0 ? 0 : NO_BINARY_FOR_GPU;
}

#define DEFINE(name, suffix, parameters)                                                           \
    int false_##name(void *first_argument, void *second_argument) __asm__(#name suffix);           \
    int false_##name(void *first_argument, void *second_argument)                                  \
    {                                                                                              \
        return answer(#name, first_argument, second_argument);                                     \
    }
VX_CUDA_FUNCTIONS(DEFINE)
DEFINE(cuCtxCreate, "_v2", unused)
DEFINE(cuGetErrorName, "", unused)

int cuDeviceGetCount(int *count)
{
    *count = 1;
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
