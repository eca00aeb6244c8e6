/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/system/runtime.h"

#include <dlfcn.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "kernels/arena.h"

void *vx_alloc_aligned(size_t size)
{
    void *block;

    return posix_memalign(&block, VX_ALIGNMENT, size) ? NULL : block;
}

void vx_free_aligned(void *block)
{
    free(block);
}

int vx_start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t all, before;
    int status;

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    status = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status;
}

void *vx_library_open(const char *name)
{
    return dlopen(name, RTLD_NOW | RTLD_NODELETE);
}

const char *vx_library_fault(void)
{
    return dlerror();
}

bool vx_library_find(void *library, const char *name, void *function)
{
    const void *address = dlsym(library, name);

    memcpy(function, &address, sizeof(address));
    return address;
}

void vx_library_close(void *library)
{
    dlclose(library);
}

bool vx_strtod(const char *text, const char **end, double *value)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);

    if (!plain)
        return false;
    *value = strtod_l(text, (char **)end, plain);
    freelocale(plain);
    return true;
}

void vx_host_name(char *name, size_t size)
{
    memset(name, 0, size);
    (void)gethostname(name, size - 1);
}
