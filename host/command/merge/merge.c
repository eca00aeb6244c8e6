/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/merge/merge.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "host/command/merge/summary.h"
#include "host/log/log.h"

/* One rendition. */
typedef struct Merger {
    const VxPart *parts, *last;
    VxResult *result;
    VmafxLog *log;
    int64_t nb_with_nan;
    double seconds; /* that its parts took, one after another */
} Merger;

static int add_part(Merger *merger, const VxPart *part, VxError *error)
{
    VxResults *results = &merger->result->results;
    int ret = 0;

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
        bool has_nan = false;

        if (!vx_row_is(row, VX_ROW_IS_LOGGED))
            continue;
        for (int k = 0; k < results->nb_metrics; k++)
            has_nan |= isnan(scores.values[k]);
        merger->nb_with_nan += has_nan;
        if ((ret = vx_results_add(results, &scores, error)) >= 0)
            ret = vx_log_add(merger->log, results, &scores);
    }
    return ret;
}

static void add_warning(VxStrings *warnings, const char *text)
{
    for (int i = 0; text && i < warnings->count; i++)
        if (!strcmp(warnings->items[i], text))
            return;
    if (text)
        vx_strings_add(warnings, "%s", text);
}

/* The first part speaks of the inputs, and the last of the counts. Any may find a mismatch. */
static void gather_warnings(const Merger *merger, VxStrings *warnings)
{
    const char *mismatch = NULL, *doubt = NULL;

    for (const VxPart *part = merger->parts; part <= merger->last; part++) {
        mismatch = mismatch ? mismatch : part->report.mismatch;
        doubt = doubt ? doubt : part->report.doubt;
        if (part == merger->last) {
            add_warning(warnings, mismatch);
            if (merger->nb_with_nan)
                vx_strings_add(warnings, "%" PRId64 " frames have a value that is not a number",
                               merger->nb_with_nan);
            add_warning(warnings, mismatch ? NULL : doubt);
        }
        for (size_t i = 0; i < json_array_size(part->warnings); i++)
            add_warning(warnings, json_string_value(json_array_get(part->warnings, i)));
    }
}

static int finish_log(const Merger *merger, VxError *error)
{
    VxResult *result = merger->result;
    VmafxRunReport report = merger->last->report;

    gather_warnings(merger, &result->warnings);
    if (result->warnings.failed)
        return vx_fail_memory(error);
    report.warnings = (const char *const *)result->warnings.items;
    report.nb_warnings = result->warnings.count;
    return vx_log_finish(merger->log, &result->results, &report,
                         (double)result->results.nb_pairs / merger->seconds);
}

static int merge_rendition(const VxPart *parts, const VmafxGates *gates, const char *path,
                           VxResult *result, VxError *error)
{
    const VmafxLogOptions options = { .path = path, .precision = parts->precision };
    const VmafxLogger logger = vx_error_keeper(error);
    Merger merger = { .parts = parts, .last = parts + parts->nb_parts - 1, .result = result };
    int ret;

    result->results = parts->description;
    if ((ret = vx_results_init(&result->results, parts->window, gates, error)) >= 0)
        ret = vmafx_log_open(&merger.log, &options, &logger);
    for (const VxPart *part = parts; part <= merger.last && ret >= 0; part++)
        ret = add_part(&merger, part, error);
    if (ret >= 0)
        ret = finish_log(&merger, error);
    vmafx_log_close(&merger.log);
    return ret;
}

int vx_merge(const VxPartSet *set, const char *const *paths, VxError *error)
{
    const VmafxLogger logger = vx_error_keeper(error);
    const VxPart *first = set->parts;
    const int count = vx_count_renditions(set);
    VxResult *renditions = calloc(count, sizeof(*renditions));
    VmafxGates *gates = NULL;
    int ret = 0;

    if (!renditions)
        return vx_fail_memory(error);
    if (*first->fail_if)
        ret = vmafx_gates_parse(&gates, first->fail_if, first->labels, first->nb_labels, &logger);
    for (int i = 0; i < count && ret >= 0; i++)
        ret = merge_rendition(first + (ptrdiff_t)i * first->nb_parts, gates, paths[i],
                              &renditions[i], error);
    if (ret >= 0)
        ret = vx_print_summary(strcmp(*paths, "-") != 0 ? stdout : stderr, renditions, count);
    for (int i = 0; i < count; i++) {
        vx_results_free(&renditions[i].results);
        vx_strings_free(&renditions[i].warnings);
    }
    vmafx_gates_free(&gates);
    free(renditions);
    return ret;
}
