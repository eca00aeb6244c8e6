/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/stages.h"

#include "host/command/console.h"
#include "host/command/footage/footage.h"
#include "host/command/merge/merge.h"
#include "host/command/sample/sampling.h"
#include "host/command/score/outputs.h"
#include "host/command/score/part_strictness.h"
#include "host/command/score/plan_file.h"
#include "host/command/score/planning.h"
#include "host/command/score/playlist.h"
#include "host/command/score/schedule.h"
#include "host/command/score/slurm.h"
#include "host/command/score/trial.h"
#include "host/system/file.h"

static int write_report(VxTitle *title, const VxPartSet *set, const VxReportOptions *options,
                        VxError *error)
{
    VxReport report;
    int ret = vx_report_read(&report, options, error);

    if (ret >= 0)
        ret = vx_add_footage(&report, title, set, error);
    if (ret >= 0)
        ret = vx_report_write(&report, error);
    vx_report_free(&report);
    return ret;
}

/* Writes the logs and the report. `samples` is NULL unless the parts are those of a sample. */
static int write_results(VxTitle *title, const VxPartSet *set, const VxSample *samples,
                         VxError *error)
{
    VxReportLog logs[VX_MAX_RENDITIONS] = { 0 };
    VxReportOptions report = { .logs = logs, .nb_logs = title->nb_renditions };
    VxMergeOptions merge = { .strictness = title->options->strictness,
                             .samples = samples,
                             .summary = title->summary };
    VxStrings paths = { 0 };
    int ret;

    for (int i = 0; i < title->nb_renditions; i++)
        logs[i].path = vx_title_log_path(title, i, &paths);
    report.out = vx_title_report_path(title, &paths);
    merge.paths = (const char *const *)paths.items;
    ret = vx_strings_check(&paths, error);
    if (ret >= 0)
        ret = vx_merge(set, &merge, &title->has_failed_gate, error);
    if (ret >= 0 && !title->has_report)
        ret = write_report(title, set, &report, error);
    if (ret >= 0)
        vx_say("the report is %s", report.out);
    vx_strings_free(&paths);
    return ret;
}

/* The set must hold all of the title's parts. */
static int merge_parts(VxTitle *title, VxPartSet *set, VxError *error)
{
    int ret = vx_part_set_check(set, error);

    if (ret >= 0)
        ret = vx_update_strictness(set, title->options, error);
    return ret < 0 ? ret : write_results(title, set, NULL, error);
}

/*
 * Fails if a playlist's files have changed during scoring. It then removes the parts too, because
 * they would look valid again if the old files were put back.
 */
static int check_playlists(const VxTitle *title, VxError *error)
{
    bool have_changed;
    int ret = vx_playlists_compare(title, &have_changed, error);

    if (ret < 0 || !have_changed)
        return ret;
    if ((ret = vx_plan_remove_parts(title, error)) < 0)
        return ret;
    return vx_fail(error, "a playlist's media files changed during scoring; run the command again");
}

static int follow_plan(VxTitle *title, VxMachine *machine, VxError *error)
{
    VxSample samples[VX_MAX_RENDITIONS];
    VxPartSet set = { 0 };
    int ret = 0;
    bool is_sample;

    /* A saved plan shows that an earlier run has chosen to score every frame. */
    if (title->options->margin && title->nb_parts > 1 && !title->is_saved)
        ret = vx_sample_title(title, machine, &set, samples, error);
    else if (title->options->margin)
        vx_say("scoring every frame, with no sample");
    is_sample = set.count;
    if (ret >= 0 && !is_sample)
        ret = vx_run_parts(title, machine, VX_ALL_PARTS, &set, error);
    if (ret >= 0)
        ret = check_playlists(title, error);
    if (ret >= 0)
        ret = is_sample ? write_results(title, &set, samples, error)
                        : merge_parts(title, &set, error);
    vx_part_set_free(&set);
    return ret;
}

static int score_in_one_pass(VxTitle *title, VxMachine *machine, const VxError *reason,
                             VxError *error)
{
    const int ret = vx_plan_one_pass(title, reason, error);

    return ret < 0 ? ret : follow_plan(title, machine, error);
}

int vx_score_here(VxTitle *title, VxError *error)
{
    VxMachine machine;
    int ret;

    if ((ret = vx_title_claim(title, error)) < 0)
        return ret;
    if ((ret = vx_plan_title(title, &machine, error)) < 0)
        return ret;
    ret = follow_plan(title, &machine, error);
    if (ret != VX_CANNOT_CUT)
        return ret;

    /* The first plan may have trusted a header. The second one reads every packet. */
    ret = vx_plan_again(title, &machine, error);
    if (ret >= 0)
        ret = follow_plan(title, &machine, error);
    if (ret != VX_CANNOT_CUT)
        return ret;
    return score_in_one_pass(title, &machine, error, error);
}

void vx_warn_of_old_results(const VxTitle *title)
{
    VxStrings strings = { 0 };
    const char *report = vx_title_report_path(title, &strings);

    if (!vx_access(report, F_OK) &&
        vx_check_replaceable(report, &vx_report_kind, &(VxError){ 0 }) >= 0)
        vx_say("%s is from an earlier run, and the logs beside it may be too", report);
    vx_strings_free(&strings);
}

int vx_score_on_cluster(VxTitle *title, VxSlurmJob *merge_job, VxError *error)
{
    int ret = vx_slurm_clean_environment(error);

    /* This comes before the lock, which a merge job may need at any moment. */
    if (ret >= 0)
        ret = vx_slurm_find_earlier(title, merge_job, error);
    if (ret < 0 || merge_job->id)
        return ret;
    ret = vx_title_claim(title, error);
    if (ret >= 0)
        ret = vx_plan_title(title, NULL, error);
    if (ret >= 0 && !title->is_saved)
        ret = vx_try_options(title, error);
    if (ret >= 0)
        ret = vx_plan_save(title, error);
    if (ret >= 0)
        ret = vx_slurm_submit(title, merge_job, error);
    merge_job->is_own = true;
    return ret;
}

static int load_submitted_plan(VxTitle *title, VxError *error)
{
    const int ret = vx_plan_load(title, error);

    if (ret < 0 || title->is_saved)
        return ret;
    return vx_fail(error,
                   "an input, a model or the plan in %s has changed since the jobs were submitted; "
                   "submit them again",
                   title->folder);
}

int vx_stage_part(VxTitle *title, VxError *error)
{
    VxPartSet set = { 0 };
    VxMachine machine;
    int ret, part;

    if ((ret = load_submitted_plan(title, error)) < 0)
        return ret;
    if ((ret = vx_slurm_find_part(title, &part, error)) < 0)
        return ret;
    if ((ret = vx_machine_find(&machine, title->options, error)) < 0)
        return ret;
    ret = vx_plan_check_mark(title, error);
    if (ret >= 0)
        ret = vx_run_parts(title, &machine, part, &set, error);
    vx_part_set_free(&set);
    if (ret != VX_CANNOT_CUT)
        return ret;
    vx_say("the merge job will score in one pass, because the video cannot be cut into parts "
           "safely: %s",
           error->text);
    return vx_plan_mark_uncuttable(title, error->text, error);
}

/* Fails unless the Slurm jobs have finished every part. */
static int collect_all_parts(const VxTitle *title, VxPartSet *set, VxError *error)
{
    int nb_missing = 0, first_missing = 0;

    for (int i = 0; i < title->nb_parts; i++) {
        bool is_finished;
        const int ret = vx_collect_part(title, i, set, &is_finished, error);

        if (ret < 0)
            return ret;
        if (!is_finished && !nb_missing)
            first_missing = i + 1;
        nb_missing += !is_finished;
    }
    if (!nb_missing)
        return 0;
    return vx_fail(error,
                   "%d of %d parts did not finish; see %sslurm-part-%d-*.out. Run the same command "
                   "again to submit only those",
                   nb_missing, title->nb_parts, title->folder, first_missing);
}

static int merge_finished(VxTitle *title, VxError *error)
{
    VxPartSet set = { 0 };
    int ret = vx_title_claim(title, error);

    if (ret >= 0)
        ret = load_submitted_plan(title, error);
    if (ret >= 0)
        ret = check_playlists(title, error);
    if (ret >= 0)
        ret = vx_plan_check_mark(title, error);
    if (ret >= 0)
        ret = collect_all_parts(title, &set, error);
    if (ret >= 0)
        ret = merge_parts(title, &set, error);
    vx_part_set_free(&set);
    return ret;
}

int vx_stage_merge(VxTitle *title, VxError *error)
{
    VxMachine machine;
    VxError reason;
    int ret = merge_finished(title, error);

    if (ret != VX_CANNOT_CUT)
        return ret;
    reason = *error;
    if ((ret = vx_machine_find(&machine, title->options, error)) < 0)
        return ret;
    return score_in_one_pass(title, &machine, &reason, error);
}

/* The report's pictures need decoding, which is no work for a cluster's login node. */
int vx_stage_outcome(VxTitle *title, const VxSlurmJob *merge_job, VxError *error)
{
    const char *report = vx_title_report_path(title, &title->strings);
    int ret;

    title->has_report = merge_job->is_own && vx_slurm_has_written(title, report);
    ret = merge_finished(title, error);
    if (ret != VX_CANNOT_CUT)
        return ret;
    return vx_error_context(
        ret, error,
        "the merge job had to score in one pass, and did not finish; see %sslurm-merge-*.out",
        title->folder);
}
