/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/slurm.h"

#include <stdlib.h>
#include <string.h>

#include "host/command/console.h"
#include "host/command/flags.h"
#include "host/command/json_file.h"
#include "host/command/score/plan_file.h"
#include "host/command/score/schedule.h"
#include "host/system/file.h"

/* The file beside the plan that names the latest jobs, and Jansson's format for it. */
#define RECORD        "jobs"
#define RECORD_LAYOUT "{s:I, s:I, s:s}"

/*
 * The batch scripts. File names reach them only as arguments, so they need no quoting. Before the
 * command come the working folder, and the folder for the output unless Slurm writes that itself.
 */
#define RUN_COMMAND(log)                                                                           \
    "#!/bin/sh\n"                                                                                  \
    "[ -z \"$2\" ] || exec >>\"$2/" log "\" 2>&1\n"                                                \
    "cd \"$1\" || exit 2\n"                                                                        \
    "shift 2\n"                                                                                    \
    "\"$@\"\n"

/*
 * This requeues a failed part, which Slurm does by itself only after a node failure or preemption.
 * The sleep lets the signal of a cancelled job end the script first.
 */
#define REQUEUE_ON_ERROR                                                                           \
    "status=$?\n"                                                                                  \
    "if [ $status -gt 1 ] && [ \"${SLURM_RESTART_COUNT:-0}\" -lt 2 ]; then\n"                      \
    "    sleep 2\n"                                                                                \
    "    scontrol requeue \"${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID\"\n"                        \
    "fi\n"                                                                                         \
    "exit $status\n"

typedef struct Stage {
    const char *name, *log, *script;
} Stage;

static const Stage part_stage = {
    .name = "part",
    .log = "slurm-part-%a-%A.out",
    .script =
        RUN_COMMAND("slurm-part-$SLURM_ARRAY_TASK_ID-$SLURM_ARRAY_JOB_ID.out") REQUEUE_ON_ERROR,
};

static const Stage merge_stage = {
    .name = "merge",
    .log = "slurm-merge-%j.out",
    .script = RUN_COMMAND("slurm-merge-$SLURM_JOB_ID.out"),
};

/* A title's jobs. Both name the same cluster, also if one's ID is 0. */
typedef struct Jobs {
    VxSlurmJob array, merge;
} Jobs;

static const VxFileKind record_kind = { "list of jobs", { "{\"array\":#,\"merge\":#," } };
static const VxJsonLimits record_limits = { "list of jobs", .mebibytes = 1, .nb_values = 16 };

static void add_all(VxStrings *arguments, const VxStrings *more)
{
    for (int i = 0; i < more->count; i++)
        vx_strings_add(arguments, "%s", more->items[i]);
}

static void add_source(VxStrings *arguments, const VxSource *source, bool is_reference)
{
    vx_strings_add(arguments, "--size=%s", source->size ? source->size : "");
    vx_strings_add(arguments, "--pix-fmt=%s", source->pix_fmt ? source->pix_fmt : "");
    vx_strings_add(arguments, "--rate=%s", source->rate ? source->rate : "");
    vx_strings_add(arguments, "--%s-filter=%s", is_reference ? "reference" : "distorted",
                   source->filter ? source->filter : "");
    if (source->name)
        vx_strings_add(arguments, "--name=%s", source->name);
    vx_strings_add(arguments, "--%s=%s", is_reference ? "reference" : "rendition", source->path);
}

static void add_command(VxStrings *arguments, const VxTitle *title, const char *stage)
{
    vx_strings_add(arguments, "%s", title->options->self);
    vx_strings_add_words(arguments, "score");
    vx_strings_add(arguments, "--stage=%s", stage);
    vx_strings_add(arguments, "--out=%s", title->out);
    add_all(arguments, &title->options->passed);
    for (int i = 0; i < title->arguments->nb_renditions; i++)
        add_source(arguments, &title->arguments->renditions[i], false);
    add_source(arguments, &title->arguments->reference, true);
}

/*
 * A backslash in --output turns Slurm's patterns off, and since 25.11 is dropped even if doubled.
 * --chdir is no way around that, because sbatch puts that folder before a relative --output.
 */
static bool can_slurm_write_to(const char *folder)
{
    return !strchr(folder, '\\');
}

/* Slurm expands % in --output, so that is doubled. */
static void add_log(VxStrings *arguments, const char *folder, const char *pattern)
{
    char doubled[2 * VX_PATH_SIZE], *end = doubled;

    if (!can_slurm_write_to(folder)) {
        vx_strings_add_words(arguments, "--output=/dev/null");
        return;
    }
    for (; *folder; *end++ = *folder++)
        if (*folder == '%')
            *end++ = '%';
    vx_strings_add(arguments, "--output=%.*s/%s", (int)(end - doubled), doubled, pattern);
}

/* Of two equal flags sbatch takes the later. So the user's override the defaults, but not ours. */
static int submit(const VxTitle *title, const Stage *stage, const VxStrings *own_flags,
                  VxSlurmJob *job, VxError *error)
{
    VxStrings arguments = { .failed = own_flags->failed };
    char folder[VX_PATH_SIZE], here[VX_PATH_SIZE];
    int ret;

    if (!vx_realpath(title->folder, folder) || !vx_realpath(".", here))
        return vx_fail_errno(error, "cannot find the full path of %s", title->folder);
    vx_strings_add_words(&arguments, "sbatch --parsable --nodes=1 --requeue --open-mode=append");
    vx_strings_add(&arguments, "--job-name=vmafx-%s", stage->name);
    add_log(&arguments, folder, stage->log);
    add_all(&arguments, &title->options->sbatch);
    add_all(&arguments, own_flags);
    vx_strings_add_words(&arguments, "/dev/stdin");
    vx_strings_add(&arguments, "%s", here);
    vx_strings_add(&arguments, "%s", can_slurm_write_to(folder) ? "" : folder);
    add_command(&arguments, title, stage->name);
    ret = vx_slurm_sbatch(&arguments, stage->script, job, error);
    vx_strings_free(&arguments);
    return ret;
}

static int save_record(const VxTitle *title, const Jobs *jobs, VxError *error)
{
    json_t *record = json_pack(RECORD_LAYOUT, "array", (json_int_t)jobs->array.id, "merge",
                               (json_int_t)jobs->merge.id, "cluster", jobs->merge.cluster);
    char path[VX_PATH_SIZE];
    int ret;

    snprintf(path, sizeof(path), "%s" RECORD, title->folder);
    ret = record ? vx_json_save(record, path, &record_kind, error) : vx_fail_memory(error);
    json_decref(record);
    return ret;
}

bool vx_slurm_has_written(const VxTitle *title, const char *path)
{
    VxFileStatus record, file;
    char record_path[VX_PATH_SIZE];

    snprintf(record_path, sizeof(record_path), "%s" RECORD, title->folder);
    return !vx_stat(record_path, &record) && !vx_stat(path, &file) &&
           file.modified.tv_sec > record.modified.tv_sec;
}

/* A missing or damaged record names no job. */
static int load_record(const VxTitle *title, Jobs *jobs, VxError *error)
{
    json_int_t array, merge;
    const char *cluster;
    char path[VX_PATH_SIZE];
    json_t *record;
    int ret;

    snprintf(path, sizeof(path), "%s" RECORD, title->folder);
    ret = vx_json_load(&record, path, &record_limits, error);
    if (ret >= 0 && !json_unpack(record, RECORD_LAYOUT, "array", &array, "merge", &merge, "cluster",
                                 &cluster)) {
        snprintf(jobs->array.cluster, sizeof(jobs->array.cluster), "%s", cluster);
        jobs->merge = jobs->array;
        jobs->array.id = (long)array;
        jobs->merge.id = (long)merge;
    }
    json_decref(record);
    return ret == -ENOENT || ret == -ENOTDIR || ret == -EINVAL ? 0 : ret;
}

static int join_earlier(VxTitle *title, const Jobs *jobs, VxSlurmJob *merge_job, VxError *error)
{
    VxStrings strings = { 0 };
    const char *cancel = vx_slurm_cancel_command(&strings, &jobs->array, &jobs->merge);
    int ret = vx_plan_load(title, error);

    if (ret >= 0 && (!title->is_saved || !jobs->merge.id))
        ret = vx_fail(error,
                      "jobs of %s are still writing to %s; wait for them, end them with '%s', or "
                      "choose another --out",
                      title->is_saved ? "an earlier run" : "a run with other inputs or options",
                      title->out, cancel);
    if (ret >= 0) {
        *merge_job = jobs->merge;
        vx_print("%s: job %ld of an earlier run merges the parts; to submit anew, first run '%s'",
                 title->out, merge_job->id, cancel);
    }
    vx_strings_free(&strings);
    return ret;
}

int vx_slurm_find_earlier(VxTitle *title, VxSlurmJob *merge_job, VxError *error)
{
    Jobs jobs = { 0 };
    int ret = load_record(title, &jobs, error);

    if (ret >= 0)
        ret = vx_slurm_forget_if_ended(&jobs.merge, error);
    if (ret >= 0)
        ret = vx_slurm_forget_if_ended(&jobs.array, error);
    if (ret < 0 && ret != VX_INTERRUPTED)
        return vx_error_context(ret, error,
                                "cannot tell whether the jobs in %s" RECORD
                                " have ended (if they have, delete that file)",
                                title->folder);
    if (ret < 0 || (!jobs.array.id && !jobs.merge.id))
        return ret;
    return join_earlier(title, &jobs, merge_job, error);
}

/* Counts the unfinished parts, and lists their numbers as ranges for --array, such as 1-3,7-7. */
static int list_unfinished(const VxTitle *title, VxStrings *strings, const char **list, int *count,
                           VxError *error)
{
    int first = 0; /* of the current range */

    *list = "";
    *count = 0;
    for (int i = 0; i <= title->nb_parts; i++) {
        VxPartSet set = { 0 };
        bool is_finished = true; /* one past the last part, which ends the last range */
        const int ret =
            i < title->nb_parts ? vx_collect_part(title, i, &set, &is_finished, error) : 0;

        vx_part_set_free(&set);
        if (ret < 0)
            return ret;
        if (!is_finished) {
            ++*count;
            continue;
        }
        if (first < i)
            *list = vx_strings_add(strings, "%s%s%d-%d", *list, **list ? "," : "", first + 1, i);
        first = i + 1;
    }
    return 0;
}

/* Submits nothing if every part is finished. */
static int submit_array(const VxTitle *title, Jobs *jobs, VxError *error)
{
    const int most_at_once = title->options->nb_jobs;
    VxStrings strings = { 0 }, flags = { 0 };
    const char *list;
    int count;
    int ret = list_unfinished(title, &strings, &list, &count, error);

    if (most_at_once)
        list = vx_strings_add(&strings, "%s%%%d", list, most_at_once);
    vx_strings_add(&flags, "--array=%s", list);
    flags.failed |= strings.failed;
    if (ret >= 0 && count)
        ret = submit(title, &part_stage, &flags, &jobs->array, error);
    if (jobs->array.id)
        vx_print("%s: job %ld scores %d of %d parts", title->out, jobs->array.id, count,
                 title->nb_parts);
    memcpy(jobs->merge.cluster, jobs->array.cluster, sizeof(jobs->merge.cluster));
    vx_strings_free(&flags);
    vx_strings_free(&strings);
    return ret;
}

/*
 * With afterany the merge also runs after a failure, and then names the missing parts. A dependency
 * of the user's holds back the array, and so the merge too.
 */
static int submit_merge(const VxTitle *title, Jobs *jobs, VxError *error)
{
    VxStrings flags = { 0 };
    int ret;

    if (jobs->array.id)
        vx_strings_add(&flags, "--dependency=afterany:%ld", jobs->array.id);
    if (*jobs->array.cluster)
        vx_strings_add(&flags, "--clusters=%s", jobs->array.cluster);
    ret = submit(title, &merge_stage, &flags, &jobs->merge, error);
    if (ret >= 0)
        vx_print("%s: job %ld merges them", title->out, jobs->merge.id);
    vx_strings_free(&flags);
    return ret;
}

/* After a failure no job may stay behind. This keeps that failure's error. */
static void withdraw(const VxTitle *title, const VxSlurmJob *job)
{
    VxStrings strings = { 0 };
    VxError reason;

    if (!job->id)
        return;
    if (vx_slurm_cancel(job, &reason) >= 0)
        vx_say("%s: job %ld is cancelled, because the rest could not be submitted", title->out,
               job->id);
    else
        vx_say("%s: job %ld is of no use by itself, so end it with '%s'; that has failed here: %s",
               title->out, job->id, vx_slurm_cancel_command(&strings, job, &(VxSlurmJob){ 0 }),
               reason.text);
    vx_strings_free(&strings);
}

int vx_slurm_submit(VxTitle *title, VxSlurmJob *merge_job, VxError *error)
{
    Jobs jobs = { 0 };
    int ret = submit_array(title, &jobs, error);

    /* Only the merge job needs the lock. From here on the record keeps other runs away. */
    if (ret >= 0)
        ret = save_record(title, &jobs, error);
    vx_title_release(title);
    if (ret >= 0)
        ret = submit_merge(title, &jobs, error);
    if (ret >= 0)
        ret = save_record(title, &jobs, error);
    if (ret >= 0) {
        *merge_job = jobs.merge;
        return 0;
    }
    withdraw(title, &jobs.merge);
    withdraw(title, &jobs.array);
    return ret;
}

int vx_slurm_find_part(const VxTitle *title, int *part, VxError *error)
{
    const char *number = getenv("SLURM_ARRAY_TASK_ID");
    const int ret = vx_read_integer(number ? number : "", 1, title->nb_parts, part, error);

    --*part;
    return vx_error_context(ret, error, "SLURM_ARRAY_TASK_ID");
}
