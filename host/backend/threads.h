/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Threads that run numbered tasks. They belong to a pool, which may have many users. Each user's
 * tasks run in the order in which they came, and the users take turns.
 */

#ifndef VMAFX_HOST_BACKEND_THREADS_H
#define VMAFX_HOST_BACKEND_THREADS_H

#include "kernels/feature.h"
#include "kernels/strip.h"

typedef struct VxThreadPool VxThreadPool;
typedef struct VxThreads VxThreads; /* one user of a pool */

/* The most pieces of work that one may wait for, and the most that may wait for one. */
#define VX_MAX_AWAITED VX_MAX_RUNGS

typedef struct VxWork {
    void (*run)(struct VxWork *work, int task, uint8_t *scratch);
    int nb_tasks;
    /* Work that was submitted earlier and must finish before this starts. Entries may be NULL. */
    struct VxWork *awaited[VX_MAX_AWAITED];

    /* The pool keeps its state here. The caller zeroes it. */
    bool is_pending;
    int nb_started, nb_unfinished, nb_awaited, nb_waiting;
    struct VxWork *waiting[VX_MAX_AWAITED];
    struct VxWork *next;
} VxWork;

/* A pool starts threads when its users need them, and keeps them. NULL means a lack of memory. */
VxThreadPool *vx_thread_pool_alloc(int max_threads);

/* The pool must have no users. */
void vx_thread_pool_free(VxThreadPool *pool);

/*
 * Adds a user that runs up to nb_threads tasks at once. With a NULL pool it gets one of its own, or
 * if nb_threads is 1, its work runs on the caller's thread.
 */
int vx_threads_start(VxThreads **threads, VxThreadPool *pool, int nb_threads, VxError *error);

/* Gives the tasks that are submitted from now on at least so many bytes of scratch memory. */
int vx_threads_reserve(VxThreads *threads, size_t size, VxError *error);

void vx_threads_submit(VxThreads *threads, VxWork *work);

/* Tells whether the work has finished. Only work that no other work awaits may be waited for. */
bool vx_threads_finished(VxThreads *threads, const VxWork *work, bool wait);

/* All work must be finished. */
void vx_threads_stop(VxThreads *threads);

#endif /* VMAFX_HOST_BACKEND_THREADS_H */
