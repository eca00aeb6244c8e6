/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/slurm.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/command/console.h"
#include "host/command/flags.h"
#include "host/command/score/process.h"
#include "host/command/score/schedule.h"

/* Seconds between questions to Slurm, which has many users. */
#define FIRST_PAUSE   0.5
#define LONGEST_PAUSE 30

#define MOST_FAILED_QUESTIONS 20 /* in a row: its controller may be restarting */

/*
 * Names reach it only as arguments. By itself Slurm runs a job again only if its node fails or is
 * needed. The pause gives a cancelled job's signal the time to end the script.
 */
static const char script[] = "#!/bin/sh\n"
                             "\"$@\"\n"
                             "status=$?\n"
                             "if [ $status -gt 1 ] && [ \"$SLURM_ARRAY_TASK_ID\" ] && [ "
                             "\"${SLURM_RESTART_COUNT:-0}\" -lt 2 ]\n"
                             "then\n"
                             "    sleep 2\n"
                             "    scontrol requeue \"${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID\"\n"
                             "fi\n"
                             "exit $status\n";

static void add_all(VxStrings *arguments, const VxStrings *more)
{
    for (int i = 0; i < more->count; i++)
        vx_strings_add(arguments, "%s", more->items[i]);
}

static void add_source(VxStrings *arguments, const char *flag, const VxSource *source)
{
    vx_strings_add(arguments, "--size=%s", source->size ? source->size : "");
    vx_strings_add(arguments, "--pix-fmt=%s", source->pix_fmt ? source->pix_fmt : "");
    vx_strings_add(arguments, "--rate=%s", source->rate ? source->rate : "");
    vx_strings_add(arguments, "--%s=%s", flag, source->path);
}

static void add_command(VxStrings *arguments, const VxTitle *title, const char *stage)
{
    vx_strings_add(arguments, "%s", title->options->self);
    vx_strings_add_words(arguments, "score");
    vx_strings_add(arguments, "--stage=%s", stage);
    vx_strings_add(arguments, "--out=%s", title->out);
    add_all(arguments, &title->options->passed);
    for (int i = 0; i <= title->nb_renditions; i++)
        add_source(arguments, i < title->nb_renditions ? "rendition" : "reference",
                   &title->inputs[i].source);
}

/* Returns 1 with the number at the start of the next line, or 0 at the end. */
static int read_job(FILE *output, long *job)
{
    char line[256];

    while (fgets(line, sizeof(line), output))
        if ((*job = strtol(line, NULL, 10)) > 0)
            return 1;
    return 0;
}

/* Slurm reads % in a log's path as a pattern, unless there is a backslash, which it then drops. */
static void add_log(VxStrings *arguments, const char *folder, const char *pattern)
{
    const char special = strchr(folder, '\\') ? '\\' : '%';
    char doubled[2 * PATH_MAX], *end = doubled;

    for (; *folder; *end++ = *folder++)
        if (*folder == special)
            *end++ = special;
    vx_strings_add(arguments, "--output=%.*s/%s", (int)(end - doubled), doubled, pattern);
}

static int submit(const VxTitle *title, const char *stage, const char *log, const char *own_flags,
                  long *job, VxError *error)
{
    VxStrings arguments = { 0 };
    char folder[PATH_MAX];
    VxProcess sbatch;
    int ret;

    if (!realpath(title->folder, folder))
        return vx_fail_errno(error, "cannot tell where %s is", title->folder);
    vx_strings_add_words(&arguments, "sbatch --parsable --nodes=1 --requeue --open-mode=append");
    vx_strings_add(&arguments, "--job-name=vmafx-%s", stage);
    add_log(&arguments, folder, log);
    vx_strings_add_words(&arguments, own_flags);
    add_all(&arguments, &title->options->sbatch);
    vx_strings_add_words(&arguments, "/dev/stdin");
    add_command(&arguments, title, stage);
    if ((ret = vx_process_start(&sbatch, &arguments, script, error)) >= 0 &&
        (ret = vx_process_wait(&sbatch, "sbatch", error)) >= 0 && !read_job(sbatch.output, job))
        ret = vx_fail(error, "sbatch has not said which job it made");
    vx_process_close(&sbatch);
    vx_strings_free(&arguments);
    return ret;
}

/* As ranges, such as 1-3,7-7. Returns how many there are, or an error. */
static int list_unfinished(const VxTitle *title, VxStrings *strings, const char **list,
                           VxError *error)
{
    int count = 0, first = 0;

    *list = "";
    for (int i = 0; i <= title->nb_parts; i++) {
        VxPartSet set = { 0 };
        const int is_finished = i < title->nb_parts ? vx_collect_part(title, i, &set, error) : 1;

        vx_part_set_free(&set);
        if (is_finished < 0)
            return is_finished;
        if (is_finished && first < i)
            *list = vx_strings_add(strings, "%s%s%d-%d", *list, **list ? "," : "", first + 1, i);
        first = is_finished ? i + 1 : first;
        count += !is_finished;
    }
    return count;
}

static int submit_both(VxTitle *title, VxStrings *strings, long *merge_job, VxError *error)
{
    const char *list, *flags = "";
    const int count = list_unfinished(title, strings, &list, error);
    long array_job = 0;
    int ret;

    vx_title_release(title);
    if (count < 0)
        return count;
    if (count) {
        list = vx_strings_add(strings, "--array=%s", list);
        if ((ret = vx_strings_check(strings, error)) < 0 ||
            (ret = submit(title, "part", "slurm-part-%a-%A.out", list, &array_job, error)) < 0)
            return ret;
        printf("%s: job %ld scores %d of %d parts\n", title->out, array_job, count,
               title->nb_parts);
        /* After a failure too: it then names what is missing, and does not wait for ever. */
        flags = vx_strings_add(strings, "--dependency=afterany:%ld", array_job);
    }
    if ((ret = vx_strings_check(strings, error)) >= 0 &&
        (ret = submit(title, "merge", "slurm-merge-%j.out", flags, merge_job, error)) >= 0)
        printf("%s: job %ld merges them\n", title->out, *merge_job);
    fflush(stdout);
    return ret;
}

int vx_slurm_submit(VxTitle *title, long *merge_job, VxError *error)
{
    VxStrings strings = { 0 };
    const int ret = submit_both(title, &strings, merge_job, error);

    vx_strings_free(&strings);
    return ret;
}

/* Returns how many of the jobs Slurm still has, or an error. With -j it would fail on old ones. */
static int count_queued(const long *jobs, int count, VxError *error)
{
    VxStrings arguments = { 0 };
    VxProcess squeue;
    long job;
    int ret;

    vx_strings_add_words(&arguments, "squeue --noheader --all --format=%A");
    vx_strings_add(&arguments, "--user=%ld", (long)getuid());
    if ((ret = vx_process_start(&squeue, &arguments, NULL, error)) >= 0)
        ret = vx_process_wait(&squeue, "squeue", error);
    while (ret >= 0 && read_job(squeue.output, &job))
        for (int i = 0; i < count; i++)
            ret += jobs[i] == job;
    vx_process_close(&squeue);
    vx_strings_free(&arguments);
    return ret;
}

int vx_slurm_wait(const long *jobs, int count, VxError *error)
{
    /* A user's own filters for squeue could hide the jobs. */
    static const char *const filters[] = { "SQUEUE_ACCOUNT",   "SQUEUE_LICENSES", "SQUEUE_NAMES",
                                           "SQUEUE_PARTITION", "SQUEUE_QOS",      "SQUEUE_STATES" };
    double pause = FIRST_PAUSE;
    int ret, nb_failures = 0;

    for (int i = 0; i < VX_COUNT(filters); i++)
        unsetenv(filters[i]);
    while ((ret = count_queued(jobs, count, error)) && ret != VX_INTERRUPTED) {
        if ((nb_failures = ret < 0 ? nb_failures + 1 : 0) == MOST_FAILED_QUESTIONS ||
            (ret = vx_pause(pause, error)) < 0)
            break;
        pause = fmin(pause * 1.1, LONGEST_PAUSE);
    }
    if (ret == VX_INTERRUPTED)
        vx_fail(error, "interrupted");
    return vx_error_context(ret, error, "no longer waiting for the jobs, which go on");
}

int vx_slurm_find_part(const VxTitle *title, int *part, VxError *error)
{
    const char *number = getenv("SLURM_ARRAY_TASK_ID");
    const int ret = vx_read_integer(number ? number : "", 1, title->nb_parts, part, error);

    --*part;
    return vx_error_context(ret, error, "SLURM_ARRAY_TASK_ID");
}
