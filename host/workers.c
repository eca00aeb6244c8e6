/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/workers.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "host/message.h"

typedef struct Thread {
    VxWorkers *workers;
    pthread_t handle;
} Thread;

struct VxWorkers {
    pthread_mutex_t lock;
    pthread_cond_t submitted, finished;
    VxWork *first, *last; /* with tasks that have not started */
    bool stopping;
    int nb_threads;
    Thread threads[];
};

/* Work that has waited goes first, while what it reads is still in the cache. */
static void put_first(VxWorkers *workers, VxWork *work)
{
    work->next = workers->first;
    if (!workers->first)
        workers->last = work;
    workers->first = work;
}

static void *run_thread(void *argument)
{
    const Thread *thread = argument;
    VxWorkers *workers = thread->workers;

    pthread_mutex_lock(&workers->lock);
    while (!workers->stopping) {
        VxWork *work = workers->first;
        bool more;
        int task;

        if (!work) {
            pthread_cond_wait(&workers->submitted, &workers->lock);
            continue;
        }
        task = work->nb_started++;
        if (work->nb_started == work->nb_tasks)
            workers->first = work->next;

        more = workers->first;
        pthread_mutex_unlock(&workers->lock);

        /* Each thread wakes the next, which spares the caller the time. */
        if (more)
            pthread_cond_signal(&workers->submitted);
        work->run(work, task, (int)(thread - workers->threads));
        pthread_mutex_lock(&workers->lock);

        if (--work->nb_unfinished)
            continue;
        if (work->then)
            put_first(workers, work->then);
        else
            pthread_cond_broadcast(&workers->finished);
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

int vx_workers_start(VxWorkers **result, int nb_threads, VxError *error)
{
    VxWorkers *workers = malloc(sizeof(*workers) + nb_threads * sizeof(Thread));

    if (!workers)
        return vx_fail_memory(error);
    *workers = (VxWorkers){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .submitted = PTHREAD_COND_INITIALIZER,
        .finished = PTHREAD_COND_INITIALIZER,
    };
    for (; nb_threads > 1 && workers->nb_threads < nb_threads; workers->nb_threads++) {
        Thread *thread = &workers->threads[workers->nb_threads];
        int status;

        thread->workers = workers;
        if ((status = pthread_create(&thread->handle, NULL, run_thread, thread))) {
            vx_workers_stop(workers);
            errno = status;
            return vx_fail_errno(error, "cannot start %d threads", nb_threads);
        }
    }
    *result = workers;
    return 0;
}

void vx_workers_submit(VxWorkers *workers, VxWork *work)
{
    if (!workers->nb_threads || !work->nb_tasks) {
        for (; work; work = work->then)
            for (int task = 0; task < work->nb_tasks; task++)
                work->run(work, task, 0);
        return;
    }
    pthread_mutex_lock(&workers->lock);
    for (VxWork *step = work; step; step = step->then) {
        step->nb_started = 0;
        step->nb_unfinished = step->nb_tasks;
    }
    work->next = NULL;
    if (workers->first)
        workers->last->next = work;
    else
        workers->first = work;
    workers->last = work;
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_signal(&workers->submitted);
}

bool vx_workers_finished(VxWorkers *workers, const VxWork *work, bool wait)
{
    bool finished;

    pthread_mutex_lock(&workers->lock);
    while (wait && work->nb_unfinished)
        pthread_cond_wait(&workers->finished, &workers->lock);
    finished = !work->nb_unfinished;
    pthread_mutex_unlock(&workers->lock);
    return finished;
}

void vx_workers_stop(VxWorkers *workers)
{
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_cond_broadcast(&workers->submitted);
    pthread_mutex_unlock(&workers->lock);

    for (int i = 0; i < workers->nb_threads; i++)
        pthread_join(workers->threads[i].handle, NULL);
    pthread_cond_destroy(&workers->finished);
    pthread_cond_destroy(&workers->submitted);
    pthread_mutex_destroy(&workers->lock);
    free(workers);
}
