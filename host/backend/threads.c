/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/backend/threads.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "host/util/message.h"

struct VxThreadPool {
    pthread_mutex_t lock; /* also for the users */
    pthread_cond_t submitted;
    VxThreads *first, *last; /* the line of users that can start a task */
    bool stopping;
    int nb_seats; /* of all users */
    int nb_threads, max_threads;
    pthread_t handles[];
};

/* A task needs one of its user's seats while it runs. The seat's number is its `thread`. */
struct VxThreads {
    VxThreadPool *pool; /* NULL if work runs on the caller's thread */
    bool owns_pool, is_in_line;
    VxThreads *next_in_line;
    pthread_cond_t finished;
    VxWork *first, *last; /* the queue of work with tasks that have not started */
    int nb_seats, nb_free_seats;
    int free_seats[];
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

static void line_up(VxThreads *threads)
{
    VxThreadPool *pool = threads->pool;

    if (threads->is_in_line || !threads->first || !threads->nb_free_seats)
        return;
    threads->is_in_line = true;
    threads->next_in_line = NULL;
    if (pool->first)
        pool->last->next_in_line = threads;
    else
        pool->first = threads;
    pool->last = threads;
}

/* The caller holds the lock, which is given up while the task runs. */
static void run_next_task(VxThreadPool *pool)
{
    VxThreads *threads = pool->first;
    VxWork *work = threads->first;
    const int task = work->nb_started++, seat = threads->free_seats[--threads->nb_free_seats];
    bool more;

    if (work->nb_started == work->nb_tasks)
        threads->first = work->next;
    pool->first = threads->next_in_line;
    threads->is_in_line = false;
    line_up(threads);
    more = pool->first;
    pthread_mutex_unlock(&pool->lock);

    /* Each thread wakes the next, so that the caller does not spend time on that. */
    if (more)
        pthread_cond_signal(&pool->submitted);
    work->run(work, task, seat);

    pthread_mutex_lock(&pool->lock);
    threads->free_seats[threads->nb_free_seats++] = seat;
    if (!--work->nb_unfinished)
        finish(threads, work);
    line_up(threads);
}

static void *run_thread(void *argument)
{
    VxThreadPool *pool = argument;

    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (pool->first)
            run_next_task(pool);
        else
            pthread_cond_wait(&pool->submitted, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

VxThreadPool *vx_thread_pool_alloc(int max_threads)
{
    VxThreadPool *pool = malloc(sizeof(*pool) + max_threads * sizeof(pthread_t));

    if (pool)
        *pool = (VxThreadPool){
            .lock = PTHREAD_MUTEX_INITIALIZER,
            .submitted = PTHREAD_COND_INITIALIZER,
            .max_threads = max_threads,
        };
    return pool;
}

void vx_thread_pool_free(VxThreadPool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->submitted);
    pthread_mutex_unlock(&pool->lock);

    for (int i = 0; i < pool->nb_threads; i++)
        pthread_join(pool->handles[i], NULL);
    pthread_cond_destroy(&pool->submitted);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

/* The new threads block all signals, which are the program's business. Returns 0 or an errno. */
static int add_seats(VxThreadPool *pool, int count)
{
    sigset_t all, before;
    int status = 0;

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_mutex_lock(&pool->lock);
    pool->nb_seats += count;
    while (pool->nb_threads < vx_min(pool->nb_seats, pool->max_threads) &&
           !(status = pthread_create(&pool->handles[pool->nb_threads], NULL, run_thread, pool)))
        pool->nb_threads++;
    pthread_mutex_unlock(&pool->lock);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status;
}

int vx_threads_start(VxThreads **result, VxThreadPool *pool, int nb_threads, VxError *error)
{
    VxThreads *threads = malloc(sizeof(*threads) + nb_threads * sizeof(int));
    int status;

    if (!threads)
        return vx_fail_memory(error);
    *threads = (VxThreads){
        .pool = pool,
        .owns_pool = !pool,
        .finished = PTHREAD_COND_INITIALIZER,
        .nb_seats = nb_threads,
        .nb_free_seats = nb_threads,
    };
    for (int i = 0; i < nb_threads; i++)
        threads->free_seats[i] = i;
    if (!pool && nb_threads > 1 && !(threads->pool = vx_thread_pool_alloc(nb_threads))) {
        vx_threads_stop(threads);
        return vx_fail_memory(error);
    }
    if (threads->pool && (status = add_seats(threads->pool, nb_threads))) {
        vx_threads_stop(threads);
        errno = status;
        return vx_fail_errno(error, "cannot start %d threads", nb_threads);
    }
    *result = threads;
    return 0;
}

void vx_threads_submit(VxThreads *threads, VxWork *work)
{
    VxThreadPool *pool = threads->pool;
    bool is_ready;

    if (!pool) {
        for (int task = 0; task < work->nb_tasks; task++)
            work->run(work, task, 0);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    for (int i = 0; i < VX_MAX_AWAITED; i++) {
        VxWork *awaited = work->awaited[i];

        if (awaited && awaited->is_pending) {
            awaited->waiting[awaited->nb_waiting++] = work;
            work->nb_awaited++;
        }
    }
    work->nb_unfinished = work->nb_tasks;
    work->is_pending = work->nb_tasks || work->nb_awaited;
    if (work->nb_tasks && !work->nb_awaited)
        put_last(threads, work);
    line_up(threads);
    is_ready = threads->is_in_line;
    pthread_mutex_unlock(&pool->lock);
    if (is_ready)
        pthread_cond_signal(&pool->submitted);
}

bool vx_threads_finished(VxThreads *threads, const VxWork *work, bool wait)
{
    VxThreadPool *pool = threads->pool;
    bool finished;

    if (!pool)
        return true;
    pthread_mutex_lock(&pool->lock);
    while (wait && work->is_pending)
        pthread_cond_wait(&threads->finished, &pool->lock);
    finished = !work->is_pending;
    pthread_mutex_unlock(&pool->lock);
    return finished;
}

void vx_threads_stop(VxThreads *threads)
{
    if (!threads)
        return;
    if (threads->owns_pool) {
        vx_thread_pool_free(threads->pool);
    } else if (threads->pool) {
        pthread_mutex_lock(&threads->pool->lock);
        threads->pool->nb_seats -= threads->nb_seats;
        pthread_mutex_unlock(&threads->pool->lock);
    }
    pthread_cond_destroy(&threads->finished);
    free(threads);
}
