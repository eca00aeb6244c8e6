/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* `vmafx score`, for one title or those of a manifest. */

#include <stdlib.h>
#include <uv.h>

#include "host/command/console.h"
#include "host/command/score/manifest.h"
#include "host/command/score/signals.h"
#include "host/command/score/slurm.h"
#include "host/command/score/stages.h"
#include "host/command/summary/summary.h"

typedef struct Catalogue {
    const VxOptions *options;
    const VxTitleArguments *titles;
    const char *const *names;      /* NULL without a manifest */
    VxOptions *const *own_options; /* likewise; an entry may be NULL too */
    int count;
    VxSummary summary;      /* it has no titles if this process will not see their results */
    VxSlurmJob *merge_jobs; /* the Slurm job that merges each title, if any */
    int nb_errors;
    bool has_failed_gate;
} Catalogue;

static int run_stage(VxTitle *title, VxSlurmJob *merge_job, VxError *error)
{
    const VxOptions *options = title->options;

    if (merge_job->id) /* its jobs were submitted, and --wait has seen them end */
        return vx_stage_outcome(title, merge_job, error);
    if (options->slurm)
        return vx_score_on_cluster(title, merge_job, error);
    if (options->stage == VX_STAGE_PART)
        return vx_stage_part(title, error);
    if (options->stage == VX_STAGE_MERGE)
        return vx_stage_merge(title, error);
    return vx_score_here(title, error);
}

static int work_on(Catalogue *catalogue, int index, VxError *error)
{
    const VxOptions *own = catalogue->own_options ? catalogue->own_options[index] : NULL;
    const VxOptions *options = own ? own : catalogue->options;
    VxSlurmJob *merge_job = &catalogue->merge_jobs[index];
    VxTitle title;
    int ret = vx_title_open(&title, options, &catalogue->titles[index], error);

    title.summary = json_array_get(catalogue->summary.titles, index);
    if (catalogue->names && (!options->slurm || merge_job->id)) {
        if (index)
            putchar('\n');
        vx_print("%s", catalogue->names[index]);
    }
    if (ret >= 0)
        ret = run_stage(&title, merge_job, error);
    if (ret < 0 && options->stage != VX_STAGE_PART)
        vx_warn_of_old_results(&title);
    if (ret < 0 && title.summary)
        vx_summary_fail_title(title.summary, error);
    catalogue->has_failed_gate |= title.has_failed_gate;
    vx_title_close(&title);
    return ret;
}

/* In a manifest, an error in one title is printed and counted, and the others go on. */
static int work_on_all(Catalogue *catalogue, bool only_submitted, VxError *error)
{
    for (int i = 0; i < catalogue->count; i++) {
        int ret;

        if (only_submitted && !catalogue->merge_jobs[i].id)
            continue;
        ret = work_on(catalogue, i, error);
        if (ret >= 0)
            continue;
        if (ret == VX_INTERRUPTED || !catalogue->names)
            return ret;
        vx_say("%s: %s", catalogue->names[i], error->text);
        catalogue->nb_errors++;
    }
    return 0;
}

static int score(Catalogue *catalogue, VxError *error)
{
    int ret;

    /* This outranks AV_LOG_FORCE_COLOR, whose escape codes would end up in our messages. */
    if (uv_os_setenv("AV_LOG_FORCE_NOCOLOR", "1"))
        return vx_fail_memory(error);
    if (!(catalogue->merge_jobs = calloc(catalogue->count, sizeof(*catalogue->merge_jobs))))
        return vx_fail_memory(error);
    if ((ret = vx_catch_signals(error)) >= 0)
        ret = work_on_all(catalogue, false, error);
    if (ret >= 0 && catalogue->options->wait && catalogue->nb_errors < catalogue->count) {
        ret = vx_slurm_wait(catalogue->merge_jobs, catalogue->count, error);
        if (ret >= 0)
            ret = work_on_all(catalogue, true, error);
    }
    free(catalogue->merge_jobs);
    if (ret < 0)
        return ret;
    if (catalogue->nb_errors)
        return vx_fail(error, "%d of %d titles had an error", catalogue->nb_errors,
                       catalogue->count);
    return catalogue->has_failed_gate ? VX_EXIT_GATE_FAILED : 0;
}

static int begin_summary(Catalogue *catalogue, VxStrings *strings, VxError *error)
{
    VxSummary *summary = &catalogue->summary;
    const char *out = catalogue->options->arguments.out;
    int ret = 0;

    for (int i = 0; i < catalogue->count && ret >= 0; i++) {
        const char *name = catalogue->names ? catalogue->names[i] : NULL;
        const char *report = name ? vx_strings_add(strings, "%s/report.html", name) : NULL;
        json_t *title;

        ret = vx_summary_add_title(summary, name, report, &title, error);
    }
    if (catalogue->names)
        summary->index =
            vx_strings_add(strings, "%s%sindex.html", out, *vx_file_name(out) ? "/" : "");
    if (ret >= 0)
        ret = vx_strings_check(strings, error);
    return ret < 0 ? ret : vx_summary_prepare(summary, error);
}

/* `status` is that of reading the manifest, whose error goes into the summaries too. */
static int score_and_summarise(Catalogue *catalogue, int status, VxError *error)
{
    const VxOptions *options = catalogue->options;
    const bool sees_results = options->slurm ? options->wait : options->stage != VX_STAGE_PART;
    VxStrings strings = { 0 };
    VxError fault;
    int ret;

    if (!sees_results || (!options->summaries.count && !catalogue->names))
        return status < 0 ? status : score(catalogue, error);
    ret = begin_summary(catalogue, &strings, status < 0 ? &fault : error);
    if (ret >= 0)
        ret = vx_summary_write(&catalogue->summary, status < 0 ? status : score(catalogue, error),
                               error);
    vx_strings_free(&strings);
    return status < 0 ? status : ret;
}

static int run(const VxOptions *options, VxError *error)
{
    VxManifest manifest = { 0 };
    Catalogue catalogue = { .options = options,
                            .titles = &options->arguments,
                            .count = 1,
                            .summary.paths = &options->summaries };
    int ret = options->manifest ? vx_manifest_read(&manifest, options, error) : 0;

    if (ret >= 0 && options->manifest) {
        catalogue.titles = manifest.titles;
        catalogue.names = manifest.names;
        catalogue.own_options = manifest.options;
        catalogue.count = manifest.count;
    }
    ret = score_and_summarise(&catalogue, ret, error);
    vx_summary_free(&catalogue.summary);
    vx_manifest_free(&manifest);
    return ret;
}

int vx_command_score(int argc, char **argv, VxError *error)
{
    VxOptions options;
    int ret = vx_options_parse(&options, argc, argv, error);

    if (ret >= 0 && !options.is_done)
        ret = run(&options, error);
    vx_options_free(&options);
    return ret;
}
