/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Makes one call fail: an allocation, the start of a thread, or a call to a stand-in for the CUDA
 * driver. The linker routes the engine's calls here.
 */

#ifndef VMAFX_FAULTS_INJECT_H
#define VMAFX_FAULTS_INJECT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Injector {
    atomic_long countdown; /* the call that brings it to 0 fails */
    atomic_bool has_struck, struck_in_background;
    atomic_long nb_held; /* blocks of memory, driver objects and pushed contexts */
    atomic_long nb_bytes, most_bytes;
    atomic_long nb_driver_loads; /* since inject_at() */
} Injector;

extern Injector injector;

/* Call n from now on fails; with 0, none. The caller's thread counts as the foreground. */
void inject_at(long n);

bool inject_now(void);

/* A function of the stand-in driver. Its kernels do nothing, so all their sums stay 0. */
void *stand_in_symbol(const char *name);

#endif /* VMAFX_FAULTS_INJECT_H */
