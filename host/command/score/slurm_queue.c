/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/slurm_queue.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "host/command/score/process.h"
#include "host/system/program.h"

/* Seconds between calls of squeue. The pause grows, to spare a controller that has many users. */
#define FIRST_PAUSE   0.5
#define LONGEST_PAUSE 30

/* squeue may fail this often in a row, as while the controller restarts. */
#define MOST_FAILED_POLLS 20

int vx_slurm_clean_environment(VxError *error)
{
    static const char *const names[] = {
        /* Inside a job these describe that job, and sbatch would hand them on to ours. */
        "SLURM_ARRAY_JOB_ID", "SLURM_ARRAY_TASK_COUNT", "SLURM_ARRAY_TASK_ID",
        "SLURM_ARRAY_TASK_MAX", "SLURM_ARRAY_TASK_MIN", "SLURM_ARRAY_TASK_STEP",
        "SLURM_RESTART_COUNT",
        /* These would make an array of the merge, and keep sbatch until a job has ended. */
        "SBATCH_ARRAY_INX", "SBATCH_WAIT",
        /* These could hide our jobs. */
        "SLURM_CLUSTERS", "SCANCEL_ACCOUNT", "SCANCEL_INTERACTIVE", "SCANCEL_NAME",
        "SCANCEL_PARTITION", "SCANCEL_QOS", "SCANCEL_STATE", "SCANCEL_USER", "SCANCEL_WCKEY",
        "SQUEUE_ACCOUNT", "SQUEUE_LICENSES", "SQUEUE_NAMES", "SQUEUE_PARTITION", "SQUEUE_QOS",
        "SQUEUE_STATES"
    };
    const char *clusters = getenv("SLURM_CLUSTERS");

    /* Only sbatch is to choose among the clusters. Every later call is for the one it chose. */
    if (clusters && uv_os_setenv("SBATCH_CLUSTERS", clusters))
        return vx_fail_memory(error);
    for (int i = 0; i < VX_COUNT(names); i++)
        uv_os_unsetenv(names[i]);
    return 0;
}

/* sbatch takes abbreviations of at least `least` letters, and several letters after one dash. */
static bool is_flag(const char *flag, const char *name, size_t least, char letter)
{
    size_t length;

    if (flag[1] != '-')
        return memchr(flag + 1, letter, strspn(flag + 1, "HOQWsv") + 1);
    length = strcspn(flag + 2, "=");
    return length >= least && !strncmp(flag + 2, name, length);
}

int vx_slurm_check_flag(const char *flag, VxError *error)
{
    if (*flag != '-')
        return vx_fail(error, "'%s' is not a flag of sbatch; write it as in --sbatch=--mem=8G",
                       flag);
    if (is_flag(flag, "array", 2, 'a'))
        return vx_fail(error,
                       "'%s' cannot be passed on, because the array has a task for each part; set "
                       "their number with --parts, and how many run at once with --jobs",
                       flag);
    if (is_flag(flag, "wait", 4, 'W'))
        return vx_fail(error, "'%s' would keep the merge job from being submitted; use --wait",
                       flag);
    if (is_flag(flag, "quiet", 2, 'Q'))
        return vx_fail(error, "'%s' would hide the IDs of the jobs; leave it out", flag);
    return 0;
}

/* Reads the next line that starts with a job ID, and returns what follows it. NULL is the end. */
static const char *read_job(FILE *output, char *line, int size, long *id)
{
    char *rest;

    while (fgets(line, size, output)) {
        line[strcspn(line, "\n")] = 0;
        *id = strtol(line, &rest, 10);
        if (*id > 0)
            return rest;
    }
    *id = 0;
    return NULL;
}

/* If sbatch were stopped halfway, there might be a job whose ID nobody knows. */
int vx_slurm_sbatch(const VxStrings *arguments, const char *script, VxSlurmJob *job, VxError *error)
{
    const char *rest = "";
    VxProcess sbatch;
    char line[256];
    int ret = vx_process_start(&sbatch, arguments, script, error);

    if (ret >= 0)
        ret = vx_process_finish(&sbatch, "sbatch", error);
    if (ret >= 0 && !(rest = read_job(sbatch.output, line, sizeof(line), &job->id)))
        ret = vx_fail(error, "sbatch succeeded, but printed no job ID");
    else if (*rest == ';')
        snprintf(job->cluster, sizeof(job->cluster), "%s", rest + 1);
    vx_process_close(&sbatch);
    /* Ctrl-C also reaches sbatch. The interruption is then the error to report. */
    return ret < 0 && vx_pause(0, error) < 0 ? VX_INTERRUPTED : ret;
}

static void add_cluster(VxStrings *arguments, const char *cluster)
{
    if (*cluster)
        vx_strings_add(arguments, "--clusters=%s", cluster);
}

int vx_slurm_cancel(const VxSlurmJob *job, VxError *error)
{
    VxStrings arguments = { 0 };
    VxProcess scancel;
    int ret;

    vx_strings_add_words(&arguments, "scancel");
    add_cluster(&arguments, job->cluster);
    vx_strings_add(&arguments, "%ld", job->id);
    ret = vx_process_start(&scancel, &arguments, NULL, error);
    if (ret >= 0)
        ret = vx_process_finish(&scancel, "scancel", error);
    vx_process_close(&scancel);
    vx_strings_free(&arguments);
    return ret;
}

const char *vx_slurm_cancel_command(VxStrings *strings, const VxSlurmJob *first,
                                    const VxSlurmJob *second)
{
    const char *command = "scancel";

    if (*first->cluster)
        command = vx_strings_add(strings, "%s --clusters=%s", command, first->cluster);
    if (first->id)
        command = vx_strings_add(strings, "%s %ld", command, first->id);
    return second->id ? vx_strings_add(strings, "%s %ld", command, second->id) : command;
}

typedef enum Presence { GONE, COMPLETING, ACTIVE } Presence;

/*
 * Finds the most active of the jobs that are on the first one's cluster. It lists all of the
 * user's jobs there, because squeue --jobs fails on one that ended long ago.
 */
static int find_queued(const VxSlurmJob *jobs, int count, Presence *presence, VxError *error)
{
    VxStrings arguments = { 0 };
    const char *state;
    VxProcess squeue;
    char line[256];
    long id;
    int ret;

    vx_strings_add_words(&arguments, "squeue --noheader --all --format=%F,%t");
    vx_strings_add(&arguments, "--user=%ld", vx_user_id());
    add_cluster(&arguments, jobs->cluster);
    ret = vx_process_start(&squeue, &arguments, NULL, error);
    if (ret >= 0)
        ret = vx_process_wait(&squeue, "squeue", error);
    *presence = GONE;
    while (ret >= 0 && (state = read_job(squeue.output, line, sizeof(line), &id)))
        for (int i = 0; i < count && *presence != ACTIVE; i++)
            if (jobs[i].id == id && !strcmp(jobs[i].cluster, jobs->cluster))
                *presence = !strcmp(state, ",CG") ? COMPLETING : ACTIVE;
    vx_process_close(&squeue);
    vx_strings_free(&arguments);
    return ret;
}

int vx_slurm_forget_if_ended(VxSlurmJob *job, VxError *error)
{
    Presence presence = GONE;
    const int ret = job->id ? find_queued(job, 1, &presence, error) : 0;

    if (ret >= 0 && presence != ACTIVE)
        job->id = 0;
    return ret;
}

/* Waits for those of the jobs that are on the first one's cluster. */
static int poll_until_done(const VxSlurmJob *jobs, int count, VxError *error)
{
    double pause = FIRST_PAUSE;
    int nb_failures = 0;

    for (;;) {
        Presence presence;
        int ret = find_queued(jobs, count, &presence, error);

        if (ret >= 0 && presence == GONE)
            return 0;
        nb_failures = ret < 0 ? nb_failures + 1 : 0;
        if (ret == VX_INTERRUPTED || nb_failures == MOST_FAILED_POLLS)
            return ret;
        if ((ret = vx_pause(pause, error)) < 0)
            return ret;
        pause = fmin(pause * 1.1, LONGEST_PAUSE);
    }
}

static bool is_first_on_its_cluster(const VxSlurmJob *jobs, int index)
{
    for (int i = 0; i < index; i++)
        if (jobs[i].id && !strcmp(jobs[i].cluster, jobs[index].cluster))
            return false;
    return jobs[index].id;
}

int vx_slurm_wait(const VxSlurmJob *jobs, int count, VxError *error)
{
    int ret = 0;

    for (int i = 0; i < count && ret >= 0; i++)
        if (is_first_on_its_cluster(jobs, i))
            ret = poll_until_done(jobs + i, count - i, error);
    if (ret == VX_INTERRUPTED)
        vx_fail(error, "interrupted");
    return vx_error_context(ret, error,
                            "stopped waiting, but the jobs are still with Slurm (run the same "
                            "command to wait again)");
}
