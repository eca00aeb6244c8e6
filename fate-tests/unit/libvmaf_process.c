/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What libvmaf does to its caller's process. Each test runs in the child of a fork. */

#include <dirent.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fate-tests/unit/libvmaf_caller.h"
#include "host/system/runtime.h"

#define NB_CONTEXTS  40
#define HANG_SECONDS 60
#define FAILED       255

static int count_threads(void)
{
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;

    for (const struct dirent *task; tasks && (task = readdir(tasks));)
        count += task->d_name[0] != '.';
    return tasks && !closedir(tasks) ? count : FAILED;
}

static bool has_driver(void)
{
    return dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
}

/* Returns how many threads many open contexts have added. None of them may have started CUDA. */
static int open_many(unsigned nb_threads)
{
    VmafContext *contexts[NB_CONTEXTS];
    const int before = count_threads();
    const bool had_driver = has_driver();
    int added;

    for (int i = 0; i < NB_CONTEXTS; i++)
        if (vmaf_init(&contexts[i], (VmafConfiguration){ .n_threads = nb_threads }) ||
            vmaf_use_feature(contexts[i], "psnr", NULL) || caller_send(contexts[i], 0, i) ||
            !(caller_value(contexts[i], "psnr_y", i) > 20))
            return FAILED;
    added = count_threads() - before;
    for (int i = 0; i < NB_CONTEXTS; i++)
        vmaf_close(contexts[i]);
    return has_driver() != had_driver ? FAILED : added % FAILED;
}

/* The parent has scored before, so its shared threads exist, and are missing in the child. */
static int count_added_threads(unsigned nb_threads, const char *variable, const char *value)
{
    VmafContext *context = caller_open(0, 0, WORDS("psnr"));
    int status;
    pid_t child;

    caller_send_clip(context, 2);
    assert_done(vmaf_close(context));
    if (!(child = fork())) {
        alarm(HANG_SECONDS);
        _exit(setenv(variable, value, 1) ? FAILED : open_many(nb_threads));
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void all_contexts_share_one_thread_for_each_core(void **state)
{
    const int nb_cores = vx_count_cores(), expected = nb_cores > 1 ? nb_cores % FAILED : 0;

    assert_int_equal(count_added_threads(0, "VMAFX_THREADS", ""), expected);
    assert_int_equal(count_added_threads(~0u, "VMAFX_BACKEND", "CPU"), expected);
    assert_int_equal(count_added_threads(1, "VMAFX_THREADS", "0"), expected);
    assert_int_equal(count_added_threads(8, "VMAFX_THREADS", "1"), 0);
}

static void a_bad_variable_is_refused(void **state)
{
    assert_int_equal(count_added_threads(0, "VMAFX_THREADS", "-1"), FAILED);
    assert_int_equal(count_added_threads(0, "VMAFX_THREADS", "all"), FAILED);
    assert_int_equal(count_added_threads(0, "VMAFX_BACKEND", "gpu"), FAILED);
}

int test_libvmaf_process(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_contexts_share_one_thread_for_each_core),
        cmocka_unit_test(a_bad_variable_is_refused),
    };

    return cmocka_run_group_tests_name("libvmaf's process", tests, NULL, NULL);
}
