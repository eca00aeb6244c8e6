/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Threads that run numbered tasks, first come first served. */

#ifndef VMAFX_HOST_BACKEND_THREADS_H
#define VMAFX_HOST_BACKEND_THREADS_H

#include "kernels/feature.h"

typedef struct VxThreads VxThreads;

typedef struct VxWork {
    void (*run)(struct VxWork *work, int task, int thread);
    int nb_tasks;
    struct VxWork *then; /* or NULL; it has tasks, which start when all of these have returned */

    /* The threads' own; zero at first. */
    int nb_started, nb_unfinished;
    struct VxWork *next;
} VxWork;

/* With one thread none is started, and work runs in the caller. */
int vx_threads_start(VxThreads **threads, int nb_threads, VxError *error);

void vx_threads_submit(VxThreads *threads, VxWork *work);

/* Whether all of its tasks have returned. Of a chain of work, ask for the last. */
bool vx_threads_finished(VxThreads *threads, const VxWork *work, bool wait);

/* All work must be finished. */
void vx_threads_stop(VxThreads *threads);

#endif /* VMAFX_HOST_BACKEND_THREADS_H */
