/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/system/runtime.h"

#include <locale.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "host/system/windows/wide.h"
#include "kernels/arena.h"

#define NUMBER_LETTERS " \t\n\v\f\r+-.0123456789abcdefpxABCDEFPX"

char *stpcpy(char *to, const char *from)
{
    return (char *)memcpy(to, from, strlen(from) + 1) + strlen(from);
}

char *strcasestr(const char *text, const char *word)
{
    for (; _strnicmp(text, word, strlen(word)) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

char *strndup(const char *text, size_t most)
{
    const size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);

    return copy ? memcpy(copy, text, length) : NULL;
}

char *strsep(char **rest, const char *stops)
{
    char *word = *rest;

    if (word && (*rest = strpbrk(word, stops)))
        *(*rest)++ = 0;
    return word;
}

void *vx_alloc_aligned(size_t size)
{
    return _aligned_malloc(size, VX_ALIGNMENT);
}

void vx_free_aligned(void *block)
{
    _aligned_free(block);
}

/* The mask covers one group of processors, which is at most 64. */
int vx_count_cores(void)
{
    DWORD_PTR allowed = 0, all;

    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return allowed ? __builtin_popcountll(allowed)
                   : vx_max((int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1);
}

static bool keep_mapped(const void *address)
{
    HMODULE module;

    return GetModuleHandleExW(
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, address, &module);
}

/* libvmaf's threads outlive its last context, so FreeLibrary() must not unmap their code. */
int vx_start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    keep_mapped(run);
    return pthread_create(thread, NULL, run, argument);
}

/* A library of that name in the current folder must not be taken for the system's. */
void *vx_library_open(const char *name)
{
    HMODULE library = LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);

    if (library)
        keep_mapped(library);
    return library;
}

const char *vx_library_fault(void)
{
    return GetLastError() == ERROR_MOD_NOT_FOUND ? VX_CUDA_LIBRARY " is missing"
                                                 : VX_CUDA_LIBRARY " does not load";
}

bool vx_library_find(void *library, const char *name, void *function)
{
    const FARPROC address = GetProcAddress(library, name);

    memcpy(function, &address, sizeof(address));
    return address;
}

void vx_library_close(void *library)
{
    FreeLibrary(library);
}

/* Microsoft's _strtod_l() may round wrongly, so mingw-w64's strtod() gets the locale's point. */
bool vx_strtod(const char *text, const char **end, double *value)
{
    char *copy = strndup(text, strspn(text, NUMBER_LETTERS)), *point, *stop;

    if (!copy)
        return false;
    if ((point = strchr(copy, '.')))
        *point = *localeconv()->decimal_point;
    *value = strtod(copy, &stop);
    *end = text + (stop - copy);
    free(copy);
    return true;
}

void vx_host_name(char *name, size_t size)
{
    if (!GetComputerNameA(name, &(DWORD){ size }))
        *name = 0;
}
