/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fate-tests/faults/inject.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <time.h>

#include "kernels/common.h"

/* So that a hand-over to the GPU, which waits for a long clip, comes after a few frames. */
#define CLOCK_SPEED 100000

Injector injector;

static _Thread_local bool is_foreground;

void inject_at(long n)
{
    is_foreground = true;
    injector.countdown = n;
    injector.nb_driver_loads = 0;
    injector.has_struck = false;
    injector.struck_in_background = false;
    injector.most_bytes = injector.nb_bytes;
}

bool inject_now(void)
{
    if (atomic_fetch_sub(&injector.countdown, 1) != 1)
        return false;
    injector.has_struck = true;
    injector.struck_in_background = !is_foreground;
    errno = ENOMEM;
    return true;
}

static void *count(void *block, int sign)
{
    if (block) {
        const long change = sign * (long)malloc_usable_size(block);
        const long bytes = atomic_fetch_add(&injector.nb_bytes, change) + change;

        injector.nb_held += sign;
        if (bytes > injector.most_bytes)
            injector.most_bytes = bytes;
    }
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,cert-dcl*): the linker's
 * names */
#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters, __wrap_##name parameters;                                       \
    type __wrap_##name parameters
typedef void *Pointer;
typedef char *Text;

WRAP(Pointer, malloc, (size_t size))
{
    return inject_now() ? NULL : count(__real_malloc(size), 1);
}

WRAP(Pointer, calloc, (size_t nb, size_t size))
{
    return inject_now() ? NULL : count(__real_calloc(nb, size), 1);
}

WRAP(int, posix_memalign, (void **block, size_t alignment, size_t size))
{
    if (inject_now() || __real_posix_memalign(block, alignment, size))
        return ENOMEM;
    count(*block, 1);
    return 0;
}

WRAP(Pointer, realloc, (void *block, size_t size))
{
    return inject_now() ? NULL : count(__real_realloc(count(block, -1), size), 1);
}

WRAP(Text, strdup, (const char *text))
{
    return inject_now() ? NULL : count(__real_strdup(text), 1);
}

WRAP(Text, strndup, (const char *text, size_t length))
{
    return inject_now() ? NULL : count(__real_strndup(text, length), 1);
}

WRAP(void, free, (void *block))
{
    __real_free(count(block, -1));
}

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument))
{
    return inject_now() ? EAGAIN : __real_pthread_create(thread, attributes, run, argument);
}

WRAP(int, clock_gettime, (clockid_t clock, struct timespec *time))
{
    const int ret = __real_clock_gettime(clock, time);

    time->tv_sec = time->tv_sec * CLOCK_SPEED + time->tv_nsec / (1000000000 / CLOCK_SPEED);
    time->tv_nsec = 0;
    return ret;
}

WRAP(Pointer, dlopen, (const char *name, int flags))
{
    (void)name, (void)flags;
    injector.nb_driver_loads++;
    return inject_now() ? NULL : &injector;
}

WRAP(Pointer, dlsym, (void *library, const char *name))
{
    (void)library;
    return inject_now() ? NULL : stand_in_symbol(name);
}

WRAP(int, dlclose, (void *library))
{
    (void)library;
    return 0;
}
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,cert-dcl*) */
