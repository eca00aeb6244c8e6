/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * For LD_PRELOAD: fails the n-th allocation that is made on behalf of the filter, by whichever
 * library. FAIL_AT is n. FAIL_WITHIN is a list of the filter's ranges of addresses in the program.
 * If it strikes, it creates the file "struck".
 */

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_RANGES 8
#define MAX_FRAMES 32

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): the C library's own names */
void *__libc_malloc(size_t size), *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size), *__libc_memalign(size_t alignment, size_t size);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

static uintptr_t ranges[MAX_RANGES][2];
static atomic_long countdown;

/* The program comes first. */
static int find_base(struct dl_phdr_info *info, size_t size, void *base)
{
    (void)size;
    *(uintptr_t *)base = info->dlpi_addr;
    return 1;
}

__attribute__((constructor)) static void start(void)
{
    char *text = getenv("FAIL_WITHIN");
    const char *at = getenv("FAIL_AT");
    uintptr_t base = 0;
    void *frame;

    backtrace(&frame, 1); /* its first call allocates */
    dl_iterate_phdr(find_base, &base);
    for (int i = 0; text && *text && i < 2 * MAX_RANGES; i++)
        ranges[i / 2][i % 2] = base + strtoul(text, &text, 16);
    countdown = at ? strtol(at, NULL, 10) : 0;
}

static bool is_for_filter(void)
{
    void *frames[MAX_FRAMES];

    for (int i = backtrace(frames, MAX_FRAMES); i--;)
        for (int k = 0; k < MAX_RANGES; k++)
            if ((uintptr_t)frames[i] >= ranges[k][0] && (uintptr_t)frames[i] < ranges[k][1])
                return true;
    return false;
}

static bool fails(void)
{
    if (countdown <= 0 || !is_for_filter() || atomic_fetch_sub(&countdown, 1) != 1)
        return false;
    close(creat("struck", 0600));
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    return fails() ? NULL : __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return fails() ? NULL : __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    return fails() ? NULL : __libc_realloc(ptr, size);
}

int posix_memalign(void **memptr, size_t alignment, size_t size)
{
    void *block = fails() ? NULL : __libc_memalign(alignment, size);

    if (!block)
        return ENOMEM;
    *memptr = block;
    return 0;
}
