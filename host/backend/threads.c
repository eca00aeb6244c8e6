/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/backend/threads.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "host/system/runtime.h"
#include "host/util/clock.h"
#include "host/util/message.h"

/*
 * Fresh scratch memory can cost milliseconds in page faults. So a pool keeps it for its next user,
 * unless the last one has stayed for so many seconds that this cost does not count.
 */
#define LONG_STAY 1.0

typedef struct Thread {
    VxThreadPool *pool;
    pthread_t handle;
    uint8_t *scratch, *in_use; /* for the next task; of the running one, or NULL */
    size_t scratch_size;
} Thread;

struct VxThreadPool {
    pthread_mutex_t lock; /* also for the threads' members and for the users */
    pthread_cond_t submitted;
    VxThreads *first, *last; /* the line of users that can start a task */
    bool stopping;
    int nb_wanted;       /* the sum of the users' limits */
    size_t scratch_size; /* the most that a user has reserved */
    int nb_threads, max_threads;
    Thread list[];
};

struct VxThreads {
    VxThreadPool *pool;
    Thread caller; /* runs the work if there is no pool */
    bool owns_pool, is_in_line;
    VxThreads *next_in_line;
    pthread_cond_t finished;
    VxWork *first, *last; /* the queue of work with tasks that have not started */
    int nb_running, max_running;
    double start_time;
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

    if (threads->is_in_line || !threads->first || threads->nb_running == threads->max_running)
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
static void run_next_task(Thread *thread)
{
    VxThreadPool *pool = thread->pool;
    VxThreads *threads = pool->first;
    VxWork *work = threads->first;
    const int task = work->nb_started++;
    uint8_t *scratch = thread->in_use = thread->scratch;
    bool more;

    if (work->nb_started == work->nb_tasks)
        threads->first = work->next;
    threads->nb_running++;
    pool->first = threads->next_in_line;
    threads->is_in_line = false;
    line_up(threads);
    more = pool->first;
    pthread_mutex_unlock(&pool->lock);

    /* Each thread wakes the next, so that the caller does not spend time on that. */
    if (more)
        pthread_cond_signal(&pool->submitted);
    work->run(work, task, scratch);

    pthread_mutex_lock(&pool->lock);
    if (scratch != thread->scratch)
        vx_free_aligned(scratch);
    thread->in_use = NULL;
    threads->nb_running--;
    if (!--work->nb_unfinished)
        finish(threads, work);
    line_up(threads);
}

static void *run_thread(void *argument)
{
    Thread *thread = argument;
    VxThreadPool *pool = thread->pool;

    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (pool->first)
            run_next_task(thread);
        else
            pthread_cond_wait(&pool->submitted, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* Returns false for lack of memory. A running task keeps the old memory, and frees it at its end.
 */
static bool grow_scratch(Thread *thread, size_t size)
{
    uint8_t *scratch;

    if (size <= thread->scratch_size)
        return true;
    if (!(scratch = vx_alloc_aligned(vx_align(size, VX_ALIGNMENT))))
        return false;
    if (thread->scratch != thread->in_use)
        vx_free_aligned(thread->scratch);
    thread->scratch = scratch;
    thread->scratch_size = size;
    return true;
}

/* No task may be running. */
static void free_scratch(VxThreadPool *pool)
{
    for (Thread *thread = pool->list; thread < pool->list + pool->nb_threads; thread++) {
        vx_free_aligned(thread->scratch);
        thread->scratch = NULL;
        thread->scratch_size = 0;
    }
    pool->scratch_size = 0;
}

VxThreadPool *vx_thread_pool_alloc(int max_threads)
{
    VxThreadPool *pool = malloc(sizeof(*pool) + max_threads * sizeof(Thread));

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
        pthread_join(pool->list[i].handle, NULL);
    free_scratch(pool);
    pthread_cond_destroy(&pool->submitted);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

/* Returns 0 or an errno. */
static int add_thread(VxThreadPool *pool)
{
    Thread *thread = &pool->list[pool->nb_threads];
    int status;

    *thread = (Thread){ .pool = pool };
    if (!grow_scratch(thread, pool->scratch_size))
        return ENOMEM;
    status = vx_start_thread(&thread->handle, run_thread, thread);
    if (status)
        vx_free_aligned(thread->scratch);
    else
        pool->nb_threads++;
    return status;
}

static int join_pool(const VxThreads *threads, VxError *error)
{
    VxThreadPool *pool = threads->pool;
    int status = 0;

    pthread_mutex_lock(&pool->lock);
    pool->nb_wanted += threads->max_running;
    while (!status && pool->nb_threads < vx_min(pool->nb_wanted, pool->max_threads))
        status = add_thread(pool);
    pthread_mutex_unlock(&pool->lock);
    if (!status)
        return 0;
    errno = status;
    return vx_fail_errno(error, "cannot start %d threads", threads->max_running);
}

static void leave_pool(const VxThreads *threads)
{
    VxThreadPool *pool = threads->pool;

    pthread_mutex_lock(&pool->lock);
    pool->nb_wanted -= threads->max_running;
    if (!pool->nb_wanted && vx_clock() - threads->start_time > LONG_STAY)
        free_scratch(pool);
    pthread_mutex_unlock(&pool->lock);
}

int vx_threads_start(VxThreads **result, VxThreadPool *pool, int nb_threads, VxError *error)
{
    VxThreads *threads = malloc(sizeof(*threads));
    int ret = 0;

    if (!threads)
        return vx_fail_memory(error);
    *threads = (VxThreads){
        .pool = pool,
        .owns_pool = !pool,
        .finished = PTHREAD_COND_INITIALIZER,
        .max_running = nb_threads,
        .start_time = vx_clock(),
    };
    if (!pool && nb_threads > 1 && !(threads->pool = vx_thread_pool_alloc(nb_threads)))
        ret = vx_fail_memory(error);
    else if (threads->pool)
        ret = join_pool(threads, error);
    if (ret < 0)
        vx_threads_stop(threads);
    else
        *result = threads;
    return ret;
}

int vx_threads_reserve(VxThreads *threads, size_t size, VxError *error)
{
    VxThreadPool *pool = threads->pool;
    bool has_memory = true;

    if (!pool)
        return grow_scratch(&threads->caller, size) ? 0 : vx_fail_memory(error);
    pthread_mutex_lock(&pool->lock);
    for (int i = 0; i < pool->nb_threads && has_memory; i++)
        has_memory = grow_scratch(&pool->list[i], size);
    if (has_memory && size > pool->scratch_size)
        pool->scratch_size = size;
    pthread_mutex_unlock(&pool->lock);
    return has_memory ? 0 : vx_fail_memory(error);
}

void vx_threads_submit(VxThreads *threads, VxWork *work)
{
    VxThreadPool *pool = threads->pool;
    bool is_ready;

    if (!pool) {
        for (int task = 0; task < work->nb_tasks; task++)
            work->run(work, task, threads->caller.scratch);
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
    if (threads->owns_pool)
        vx_thread_pool_free(threads->pool);
    else
        leave_pool(threads);
    vx_free_aligned(threads->caller.scratch);
    pthread_cond_destroy(&threads->finished);
    free(threads);
}
