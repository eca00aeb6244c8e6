/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* `vmafx score`, for one title or those of a manifest. */

#include <stdlib.h>

#include "host/command/console.h"
#include "host/command/score/manifest.h"
#include "host/command/score/process.h"
#include "host/command/score/slurm.h"
#include "host/command/score/stages.h"

typedef struct Catalogue {
    const VxOptions *options;
    const VxTitleArguments *titles;
    const char *const *names; /* NULL without a manifest */
    int count;
    long *merge_jobs; /* by title, or 0 */
    int nb_errors;
    bool has_failed_gate;
} Catalogue;

static int work_on(const Catalogue *catalogue, int index, VxError *error)
{
    const VxOptions *options = catalogue->options;
    long *merge_job = &catalogue->merge_jobs[index];
    VxTitle title;
    int ret = vx_title_open(&title, options, &catalogue->titles[index], error);

    if (catalogue->names && (!options->slurm || *merge_job))
        printf("%s%s\n", index ? "\n" : "", catalogue->names[index]);
    if (ret >= 0)
        ret = *merge_job                         ? vx_stage_outcome(&title, error)
              : options->slurm                   ? vx_score_on_cluster(&title, merge_job, error)
              : options->stage == VX_STAGE_PART  ? vx_stage_part(&title, error)
              : options->stage == VX_STAGE_MERGE ? vx_stage_merge(&title, error)
                                                 : vx_score_here(&title, error);
    if (ret < 0 && options->stage != VX_STAGE_PART)
        vx_warn_of_old_results(&title);
    vx_title_close(&title);
    return ret;
}

/* One bad title does not hold up the others. */
static int work_on_all(Catalogue *catalogue, bool only_submitted, VxError *error)
{
    for (int i = 0; i < catalogue->count; i++) {
        const int ret =
            only_submitted && !catalogue->merge_jobs[i] ? 0 : work_on(catalogue, i, error);

        if (ret == VX_INTERRUPTED || (ret < 0 && !catalogue->names))
            return ret;
        if (ret < 0)
            vx_say("%s: %s", catalogue->names[i], error->text);
        catalogue->nb_errors += ret < 0;
        catalogue->has_failed_gate |= ret == VX_GATE_FAILED;
    }
    return 0;
}

static int score(Catalogue *catalogue, VxError *error)
{
    int ret;

    if (!(catalogue->merge_jobs = calloc(catalogue->count, sizeof(*catalogue->merge_jobs))))
        return vx_fail_memory(error);
    vx_catch_signals();
    if ((ret = work_on_all(catalogue, false, error)) >= 0 && catalogue->options->wait &&
        catalogue->nb_errors < catalogue->count &&
        (ret = vx_slurm_wait(catalogue->merge_jobs, catalogue->count, error)) >= 0)
        ret = work_on_all(catalogue, true, error);
    free(catalogue->merge_jobs);
    if (ret >= 0 && catalogue->nb_errors)
        return vx_fail(error, "%d of %d titles had an error", catalogue->nb_errors,
                       catalogue->count);
    return ret < 0 ? ret : catalogue->has_failed_gate ? VX_GATE_FAILED : 0;
}

int vx_command_score(int argc, char **argv, VxError *error)
{
    VxManifest manifest = { 0 };
    VxOptions options;
    Catalogue catalogue = { .options = &options, .titles = &options.arguments, .count = 1 };
    int ret = vx_options_parse(&options, argc, argv, error);

    if (ret >= 0 && !options.is_done && options.manifest) {
        ret = vx_manifest_read(&manifest, &options, error);
        catalogue.titles = manifest.titles;
        catalogue.names = manifest.names;
        catalogue.count = manifest.count;
    }
    if (ret >= 0 && !options.is_done)
        ret = score(&catalogue, error);
    vx_manifest_free(&manifest);
    vx_options_free(&options);
    return ret;
}
