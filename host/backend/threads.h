/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Threads that run numbered tasks, first come first served. */

#ifndef VMAFX_HOST_BACKEND_THREADS_H
#define VMAFX_HOST_BACKEND_THREADS_H

#include "kernels/feature.h"

typedef struct VxThreads VxThreads;

typedef struct VxWork {
    void (*run)(struct VxWork *work, int task, int thread);
    int nb_tasks;
    /* Work that starts when all of these tasks have returned, or NULL. It must have a task. */
    struct VxWork *then;

    /* The pool keeps its state here. The caller zeroes it. */
    int nb_started, nb_unfinished;
    struct VxWork *next;
} VxWork;

/* If nb_threads is 1, no thread is started and work runs on the caller's. */
int vx_threads_start(VxThreads **threads, int nb_threads, VxError *error);

void vx_threads_submit(VxThreads *threads, VxWork *work);

/* Tells whether all tasks of the work have returned. For a chain of work, pass the last link. */
bool vx_threads_finished(VxThreads *threads, const VxWork *work, bool wait);

/* All work must be finished. */
void vx_threads_stop(VxThreads *threads);

#endif /* VMAFX_HOST_BACKEND_THREADS_H */
