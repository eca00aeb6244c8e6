/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A pool of threads with several users. */

#include <stdatomic.h>
#include <unistd.h>

#include "fate-tests/unit/unit.h"
#include "host/backend/threads.h"

#define NB_TASKS 40

typedef struct Chore {
    VxWork work;
    VxThreads *threads;
    size_t scratch_size;
    atomic_bool is_held; /* its tasks wait until this is cleared */
    atomic_int nb_running, nb_done;
    atomic_bool was_crowded; /* more than two of its tasks ran at once */
    const struct Chore *rival;
    int nb_done_by_rival; /* when its last task ran */
} Chore;

static void run_chore(VxWork *work, int task, uint8_t *scratch)
{
    Chore *chore = (Chore *)work;

    if (++chore->nb_running > 2)
        chore->was_crowded = true;
    do
        usleep(100);
    while (chore->is_held);
    memset(scratch, task, chore->scratch_size);
    if (chore->rival && task == work->nb_tasks - 1)
        chore->nb_done_by_rival = chore->rival->nb_done;
    chore->nb_running--;
    chore->nb_done++;
}

static void start(Chore *chore, VxThreadPool *pool, int nb_threads, int nb_tasks)
{
    VxError error;

    chore->work = (VxWork){ .run = run_chore, .nb_tasks = nb_tasks };
    assert_int_equal(vx_threads_start(&chore->threads, pool, nb_threads, &error), 0);
    assert_int_equal(vx_threads_reserve(chore->threads, chore->scratch_size, &error), 0);
    vx_threads_submit(chore->threads, &chore->work);
}

static void end(Chore *chore)
{
    assert_true(vx_threads_finished(chore->threads, &chore->work, true));
    assert_int_equal(chore->nb_done, chore->work.nb_tasks);
    vx_threads_stop(chore->threads);
}

/* Under ASan, this also shows that no task gets scratch memory that is too small, or freed. */
static void a_user_keeps_its_limit_while_the_pool_grows(void **state)
{
    VxThreadPool *pool = vx_thread_pool_alloc(6);
    Chore first = { .scratch_size = 1000, .is_held = true };
    Chore larger = { .scratch_size = 50000 }, smaller = { .scratch_size = 1 };

    start(&first, pool, 2, NB_TASKS);
    while (first.nb_running < 2)
        usleep(100);
    start(&larger, pool, 2, NB_TASKS);
    start(&smaller, pool, 6, NB_TASKS);
    end(&smaller);
    assert_int_equal(first.nb_done, 0);
    first.is_held = false;
    end(&first);
    end(&larger);
    assert_false(first.was_crowded || larger.was_crowded);
    vx_thread_pool_free(pool);
}

static void users_take_turns(void **state)
{
    VxThreadPool *pool = vx_thread_pool_alloc(1);
    Chore lengthy = { .scratch_size = 1, .is_held = true };
    Chore brief = { .scratch_size = 1, .rival = &lengthy };

    start(&lengthy, pool, 4, NB_TASKS);
    start(&brief, pool, 4, 3);
    lengthy.is_held = false;
    end(&brief);
    end(&lengthy);
    assert_in_range(brief.nb_done_by_rival, 3, 4);
    vx_thread_pool_free(pool);
}

int test_threads(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_user_keeps_its_limit_while_the_pool_grows),
        cmocka_unit_test(users_take_turns),
    };

    return cmocka_run_group_tests_name("threads", tests, NULL, NULL);
}
