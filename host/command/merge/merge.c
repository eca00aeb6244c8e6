/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/merge/merge.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/command/console.h"
#include "host/command/summary/entry.h"
#include "host/log/log.h"
#include "host/results/subsampling.h"
#include "host/results/summary.h"

/* One rendition, as its parts are put together. */
typedef struct Merger {
    const VxPart *first, *last;
    VxResults results;
    VxStats stats;
    VmafxLog *log;
    double seconds; /* that its parts took, one after another */
} Merger;

/* Takes NULL too, and leaves out what another part has said. */
static int add_once(VxWarnings *list, const VxWarning *item, VxError *error)
{
    if (!item || vx_warnings_contain(list, item->text))
        return 0;
    return vx_warnings_add(list, item->code, item->text, item->finding, error);
}

static const VxWarning *find_first(const Merger *merger, VxFinding finding)
{
    const VxWarning *warning = NULL;

    for (const VxPart *part = merger->first; part <= merger->last && !warning; part++)
        warning = vx_warnings_find(&part->stats.warnings, finding);
    return warning;
}

/* Beside wrong pairs, one pass names no choice of frames either. */
static bool is_choice_kept(const VxWarning *choice, bool has_mismatch)
{
    return !has_mismatch ||
           (strcmp(choice->code, VX_CODE_FRAMES) != 0 && strcmp(choice->code, VX_CODE_OFFSET) != 0);
}

static int add_stats(VxStats *stats, const VxStats *part, bool has_mismatch, VxError *error)
{
    int ret = 0;

    for (int i = 0; i < VX_COUNT(stats->frame_types); i++)
        for (int k = 0; k < VX_COUNT(*stats->frame_types); k++)
            stats->frame_types[i][k] += part->frame_types[i][k];
    for (int i = 0; i < part->adjustments.count && ret >= 0; i++)
        ret = add_once(&stats->adjustments, &part->adjustments.items[i], error);
    for (int i = 0; i < part->choices.count && ret >= 0; i++)
        if (is_choice_kept(&part->choices.items[i], has_mismatch))
            ret = add_once(&stats->choices, &part->choices.items[i], error);
    return ret;
}

static int add_part(Merger *merger, const VxPart *part, VxError *error)
{
    VxResults *results = &merger->results;
    int ret =
        add_stats(&merger->stats, &part->stats, find_first(merger, VX_FINDING_MISMATCH), error);

    if (strcmp(results->backend, part->description.backend) != 0)
        results->backend = "cpu+cuda";
    merger->seconds += (double)part->nb_pairs / part->fps;
    vx_results_count(results, part->nb_pairs, part->totals);
    for (int64_t i = 0; i < part->nb_rows && ret >= 0; i++) {
        const double *row = vx_part_row(part, i);
        const VmafxScores scores = {
            .origin = { (int64_t)row[VX_ROW_FRAME], (int64_t)row[VX_ROW_REFERENCE_FRAME],
                        row[VX_ROW_TIME] },
            .values = row + VX_ROW_VALUES,
        };

        if (!vx_row_is(row, VX_ROW_IS_LOGGED))
            continue;
        if ((ret = vx_results_add(results, &scores, error)) >= 0)
            ret = vx_log_add(merger->log, results, &scores);
    }
    return ret;
}

static int add_warning(Merger *merger, const VxWarning *warning, VxError *error)
{
    return add_once(&merger->stats.warnings, warning, error);
}

static bool is_misfit(const VxWarning *warning)
{
    static const char *const codes[] = { VX_CODE_CROP,     VX_CODE_RANGE,    VX_CODE_MATRIX,
                                         VX_CODE_ROTATION, VX_CODE_TRANSFER, VX_CODE_DEPTH };

    for (int i = 0; i < VX_COUNT(codes); i++)
        if (!strcmp(warning->code, codes[i]))
            return true;
    return false;
}

/* Parts that measure the fit each by itself may give one misfit in slightly different numbers. */
static bool repeats_misfit(const VxWarnings *list, const VxWarning *warning)
{
    for (int i = 0; i < list->count && is_misfit(warning); i++)
        if (!strcmp(list->items[i].code, warning->code))
            return true;
    return false;
}

/* Wrong pairs leave frames over, and one pass does not warn of those beside a mismatch. */
static bool is_plain(const Merger *merger, const VxWarning *warning)
{
    return warning->finding == VX_FINDING_NONE &&
           !repeats_misfit(&merger->stats.warnings, warning) &&
           (strcmp(warning->code, VX_CODE_LENGTH) != 0 ||
            !vx_warnings_find(&merger->stats.warnings, VX_FINDING_MISMATCH));
}

static int add_plain_warnings(Merger *merger, const VxPart *part, VxError *error)
{
    const VxWarnings *warnings = &part->stats.warnings;
    int ret = 0;

    for (int i = 0; i < warnings->count && ret >= 0; i++)
        if (is_plain(merger, &warnings->items[i]))
            ret = add_warning(merger, &warnings->items[i], error);
    return ret;
}

static int add_subsampling_warning(Merger *merger, VxError *error)
{
    VxStats *stats = &merger->stats;
    VxSubsamplingText buffer;
    const char *text = vx_subsampling_warning(&buffer, stats, merger->results.subsample);

    if (!text)
        return 0;
    return vx_warnings_add(&stats->warnings, VX_CODE_SUBSAMPLE, text, VX_FINDING_NONE, error);
}

static int add_nan_warning(Merger *merger, VxError *error)
{
    char text[128];

    snprintf(text, sizeof(text), VX_NAN_WARNING, merger->results.nb_with_nan);
    return vx_warnings_add(&merger->stats.warnings, VX_CODE_NAN, text, VX_FINDING_NONE, error);
}

/*
 * The warnings come in the order of one pass: the first part's about the inputs, then the content
 * check's first finding in any part, and then the last part's counts of frames.
 */
static int gather_warnings(Merger *merger, VxError *error)
{
    const VxWarning *mismatch = find_first(merger, VX_FINDING_MISMATCH);
    const VxWarnings *last = &merger->last->stats.warnings;
    int ret = 0;

    for (const VxPart *part = merger->first; part < merger->last && ret >= 0; part++)
        ret = add_plain_warnings(merger, part, error);
    for (int i = 0; i < last->count && mismatch && ret >= 0; i++)
        if (is_misfit(&last->items[i]) && is_plain(merger, &last->items[i]))
            ret = add_warning(merger, &last->items[i], error);
    if (ret >= 0)
        ret = add_warning(merger, mismatch, error);
    if (ret >= 0)
        ret = add_subsampling_warning(merger, error);
    if (ret >= 0 && merger->results.nb_with_nan)
        ret = add_nan_warning(merger, error);
    if (ret >= 0 && !mismatch)
        ret = add_warning(merger, find_first(merger, VX_FINDING_DOUBT), error);
    return ret < 0 ? ret : add_plain_warnings(merger, merger->last, error);
}

static int merge_rendition(Merger *merger, const VxPart *parts, const VmafxGates *gates,
                           const VxMergeOptions *options, int index, VxError *error)
{
    const VmafxLogOptions log = { .path = options->paths[index], .precision = parts->precision };
    const VmafxLogger logger = vx_error_keeper(error);
    int ret;

    merger->first = parts;
    merger->last = parts + parts->nb_parts - 1;
    merger->results = parts->description;
    merger->stats = merger->last->stats; /* its counts run from the title's start */
    merger->stats.warnings = merger->stats.adjustments = merger->stats.choices = (VxWarnings){ 0 };
    memset(merger->stats.frame_types, 0, sizeof(merger->stats.frame_types));
    if (options->samples)
        merger->stats.sample = options->samples[index];

    ret = vx_results_init(&merger->results, parts->window, gates, error);
    merger->results.gate_state.strictness = options->strictness;
    if (ret >= 0)
        ret = vmafx_log_open(&merger->log, &log, &logger);
    for (const VxPart *part = parts; part <= merger->last && ret >= 0; part++)
        ret = add_part(merger, part, error);
    if (ret >= 0)
        ret = gather_warnings(merger, error);
    if (ret >= 0)
        ret = vx_log_finish(merger->log, &merger->results, &merger->stats,
                            (double)merger->results.nb_pairs / merger->seconds);
    vmafx_log_close(&merger->log);
    return ret;
}

static void print_line(void *file, VmafxLevel level, const char *line)
{
    if (level == VMAFX_INFO)
        fprintf(file, "%s\n", line);
    else if (level == VMAFX_ERROR)
        vx_say_with_flags("", "", line);
}

static void say_all(const char *label, const char *prefix, const VxWarnings *list)
{
    for (int i = 0; i < list->count; i++)
        vx_say_with_flags(label, prefix, list->items[i].text);
}

/* The table goes to the file, and the rest to stderr. Returns whether all gates have passed. */
static bool print_summary(FILE *file, Merger *mergers, int count)
{
    const VmafxLogger logger = { print_line, file };
    VxResults *results[VX_MAX_RENDITIONS] = { 0 };
    bool all_passed = true;

    for (int i = 0; i < count; i++)
        results[i] = &mergers[i].results;
    vx_summary_log_table(&logger, results, count);
    for (int i = 0; i < count; i++)
        vx_summary_log_aggregates(&logger, results[i]);
    for (int i = 0; i < count; i++)
        vx_summary_log_sample(&logger, results[i], mergers[i].stats.sample);
    for (int i = 0; i < count; i++) {
        say_all(results[i]->label, "", &mergers[i].stats.choices);
        say_all(results[i]->label, "aligned: ", &mergers[i].stats.adjustments);
        say_all(results[i]->label, "warning: ", &mergers[i].stats.warnings);
    }
    for (int i = 0; i < count; i++)
        all_passed &= vx_summary_log_verdicts(&logger, results[i], &mergers[i].stats);
    return all_passed;
}

int vx_merge(const VxPartSet *set, const VxMergeOptions *options, bool *has_failed_gate,
             VxError *error)
{
    const VmafxLogger logger = vx_error_keeper(error);
    const VxPart *first = set->parts;
    const char *const *paths = options->paths;
    const int count = vx_count_renditions(set);
    Merger *mergers = calloc(count, sizeof(*mergers));
    VmafxGates *gates = NULL;
    int ret = 0;

    if (!mergers)
        return vx_fail_memory(error);
    if (*first->fail_if)
        ret = vmafx_gates_parse(&gates, first->fail_if, first->labels, first->nb_labels, &logger);
    for (int i = 0; i < count && ret >= 0; i++)
        ret = merge_rendition(&mergers[i], first + (ptrdiff_t)i * first->nb_parts, gates, options,
                              i, error);
    for (int i = 0; i < count && ret >= 0 && options->summary; i++)
        ret = vx_entry_add_results(options->summary, &mergers[i].results, &mergers[i].stats,
                                   first->precision, error);
    *has_failed_gate =
        ret >= 0 && !print_summary(strcmp(*paths, "-") != 0 ? stdout : stderr, mergers, count);
    for (int i = 0; i < count; i++) {
        vx_results_free(&mergers[i].results);
        vx_stats_free(&mergers[i].stats);
    }
    vmafx_gates_free(&gates);
    free(mergers);
    return ret;
}
