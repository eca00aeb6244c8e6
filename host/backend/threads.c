/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/backend/threads.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "host/util/message.h"

typedef struct Thread {
    VxThreads *owner;
    pthread_t handle;
} Thread;

struct VxThreads {
    pthread_mutex_t lock;
    pthread_cond_t submitted, finished;
    VxWork *first, *last; /* the queue of work with tasks that have not started */
    bool stopping;
    int nb_threads;
    Thread list[];
};

/* Follow-up work goes to the front of the queue, while its input is still in the cache. */
static void put_first(VxThreads *threads, VxWork *work)
{
    work->next = threads->first;
    if (!threads->first)
        threads->last = work;
    threads->first = work;
}

static void put_last(VxThreads *threads, VxWork *work)
{
    work->next = NULL;
    if (threads->first)
        threads->last->next = work;
    else
        threads->first = work;
    threads->last = work;
}

/* The latest work that waits goes in first, so that the earliest ends up in front. */
static void finish(VxThreads *threads, VxWork *work)
{
    work->is_pending = false;
    if (!work->nb_waiting)
        pthread_cond_broadcast(&threads->finished);
    while (work->nb_waiting) {
        VxWork *waiting = work->waiting[--work->nb_waiting];

        if (--waiting->nb_awaited)
            continue;
        if (waiting->nb_tasks)
            put_first(threads, waiting);
        else
            finish(threads, waiting);
    }
}

static void *run_thread(void *argument)
{
    const Thread *thread = argument;
    VxThreads *threads = thread->owner;

    pthread_mutex_lock(&threads->lock);
    while (!threads->stopping) {
        VxWork *work = threads->first;
        bool more;
        int task;

        if (!work) {
            pthread_cond_wait(&threads->submitted, &threads->lock);
            continue;
        }
        task = work->nb_started++;
        if (work->nb_started == work->nb_tasks)
            threads->first = work->next;

        more = threads->first;
        pthread_mutex_unlock(&threads->lock);

        /* Each thread wakes the next, so that the caller does not spend time on that. */
        if (more)
            pthread_cond_signal(&threads->submitted);
        work->run(work, task, (int)(thread - threads->list));
        pthread_mutex_lock(&threads->lock);

        if (!--work->nb_unfinished)
            finish(threads, work);
    }
    pthread_mutex_unlock(&threads->lock);
    return NULL;
}

int vx_threads_start(VxThreads **result, int nb_threads, VxError *error)
{
    VxThreads *threads = malloc(sizeof(*threads) + nb_threads * sizeof(Thread));

    if (!threads)
        return vx_fail_memory(error);
    *threads = (VxThreads){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .submitted = PTHREAD_COND_INITIALIZER,
        .finished = PTHREAD_COND_INITIALIZER,
    };
    for (; nb_threads > 1 && threads->nb_threads < nb_threads; threads->nb_threads++) {
        Thread *thread = &threads->list[threads->nb_threads];
        int status;

        thread->owner = threads;
        if ((status = pthread_create(&thread->handle, NULL, run_thread, thread))) {
            vx_threads_stop(threads);
            errno = status;
            return vx_fail_errno(error, "cannot start %d threads", nb_threads);
        }
    }
    *result = threads;
    return 0;
}

void vx_threads_submit(VxThreads *threads, VxWork *work)
{
    bool is_ready;

    if (!threads->nb_threads) {
        for (int task = 0; task < work->nb_tasks; task++)
            work->run(work, task, 0);
        return;
    }
    pthread_mutex_lock(&threads->lock);
    for (int i = 0; i < VX_MAX_AWAITED; i++) {
        VxWork *awaited = work->awaited[i];

        if (awaited && awaited->is_pending) {
            awaited->waiting[awaited->nb_waiting++] = work;
            work->nb_awaited++;
        }
    }
    work->nb_unfinished = work->nb_tasks;
    work->is_pending = work->nb_tasks || work->nb_awaited;
    is_ready = work->nb_tasks && !work->nb_awaited;
    if (is_ready)
        put_last(threads, work);
    pthread_mutex_unlock(&threads->lock);
    if (is_ready)
        pthread_cond_signal(&threads->submitted);
}

bool vx_threads_finished(VxThreads *threads, const VxWork *work, bool wait)
{
    bool finished;

    pthread_mutex_lock(&threads->lock);
    while (wait && work->is_pending)
        pthread_cond_wait(&threads->finished, &threads->lock);
    finished = !work->is_pending;
    pthread_mutex_unlock(&threads->lock);
    return finished;
}

void vx_threads_stop(VxThreads *threads)
{
    if (!threads)
        return;
    pthread_mutex_lock(&threads->lock);
    threads->stopping = true;
    pthread_cond_broadcast(&threads->submitted);
    pthread_mutex_unlock(&threads->lock);

    for (int i = 0; i < threads->nb_threads; i++)
        pthread_join(threads->list[i].handle, NULL);
    pthread_cond_destroy(&threads->finished);
    pthread_cond_destroy(&threads->submitted);
    pthread_mutex_destroy(&threads->lock);
    free(threads);
}
