/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/compare/ladder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "host/command/json_file.h"
#include "host/command/logs/basis.h"
#include "host/results/metric_name.h"

/* Returns NULL if the run lacks the rung, or if it was not compared. */
static const VxComparedLog *log_of(const VxComparedLadder *ladder, int rung, int run)
{
    const VxOutcome *outcome = &ladder->outcomes[rung];
    const VxComparedLog *log = &outcome->difference.logs[run];

    return log->path && outcome->kind != VX_NOT_COMPARED ? log : NULL;
}

const VxLogInfo *vx_ladder_first_log(const VxComparedLadder *ladder)
{
    for (int i = 0; i < ladder->count; i++)
        if (log_of(ladder, i, VX_BASELINE))
            return &log_of(ladder, i, VX_BASELINE)->info;
    return NULL;
}

void vx_ladder_curve(VxCurve *curve, const VxComparedLadder *ladder, int run, VxShownMetric metric)
{
    curve->nb_points = 0;
    for (int i = 0; i < ladder->count; i++) {
        const VxComparedLog *rung = log_of(ladder, i, run);
        const int index = rung ? vx_log_find_metric(&rung->info, metric.name) : -1;
        const double score =
            index < 0 ? NAN : vx_overall_score(&rung->info, metric.name, rung->means[index]);

        if (!isnan(score) && vx_log_cost(&rung->info).bits)
            curve->points[curve->nb_points++] = (VxCurvePoint){
                .quality = metric.lower_is_better ? -score : score,
                .log_rate = log(vx_log_cost(&rung->info).bits),
            };
    }
    vx_curve_prune(curve);
}

/* Sets the basis of all the run's rungs, which must have one in common. */
static int find_basis(VxBasis *common, const VxComparedLadder *ladder, int run, const char *metric,
                      VxError *error)
{
    int count = 0;

    for (int i = 0; i < ladder->count; i++) {
        const VxComparedLog *rung = log_of(ladder, i, run);
        VxError difference;
        VxBasis basis;

        if (!rung)
            continue;
        vx_basis_init(&basis, &rung->info, metric);
        if (!count++)
            *common = basis;
        if (vx_means_differ_in_basis(common, &basis, VX_AMONG_RUNGS, &difference))
            return vx_fail(error, "the rungs of the %s %s",
                           run == VX_BASELINE ? "baseline" : "new run", difference.text);
        vx_basis_absorb(common, &basis);
    }
    return 0;
}

/* Returns the BD-rate in percent, or else NaN with the reason. `points` has room for both runs. */
static double find_bd_rate(const VxComparedLadder *ladder, VxShownMetric metric,
                           VxCurvePoint *points, VxError *reason)
{
    VxCurve curves[VX_NB_RUNS] = { { .points = points }, { .points = points + ladder->count } };
    VxBasis bases[VX_NB_RUNS];
    VxError difference;
    VxBdRate result;

    for (int run = 0; run < VX_NB_RUNS; run++) {
        vx_ladder_curve(&curves[run], ladder, run, metric);
        if (find_basis(&bases[run], ladder, run, metric.name, reason) < 0)
            return NAN;
    }
    if (vx_bd_rate(&result, &curves[VX_BASELINE], &curves[VX_NEW], reason) < 0)
        return NAN;
    if (!vx_means_differ_in_basis(&bases[VX_BASELINE], &bases[VX_NEW], VX_AMONG_RUNS, &difference))
        return result.percent;
    vx_fail(reason, "the runs %s", difference.text);
    return NAN;
}

static const char *describe_bd_rate(const char *metric, double percent, VxStrings *strings)
{
    VxPercentText text;
    const char *meaning = percent < 0 ? "better: fewer bits" : "worse: more bits";

    if (*vx_percent_text(&text, percent) == '0')
        meaning = "as many bits";
    return vx_strings_add(strings, "BD-rate of %s: %s (%s for the same quality)", metric, text.text,
                          meaning);
}

static bool has_bitrates(const VxComparedLadder *ladder)
{
    int count = 0;

    for (int i = 0; i < ladder->count; i++)
        count += log_of(ladder, i, VX_BASELINE) &&
                 vx_log_cost(&log_of(ladder, i, VX_BASELINE)->info).bits;
    return count > 1;
}

/*
 * The features behind a model's score are not measures of quality that anyone would quote. XPSNR's
 * clip value is quoted under its plain name.
 */
static bool is_quoted(const char *metric)
{
    return !vx_is_motion(metric) && strncmp(metric, "integer_", strlen("integer_")) != 0 &&
           strncmp(metric, VX_AGGREGATE, strlen(VX_AGGREGATE)) != 0;
}

static void list_bd_rate(VxComparedLadder *ladder, VxShownMetric metric, VxCurvePoint *points,
                         bool explains)
{
    VxError reason;
    const double percent = find_bd_rate(ladder, metric, points, &reason);

    if (isnan(percent) && explains)
        vx_strings_add(&ladder->findings, "there is no BD-rate of %s: %s", metric.name,
                       reason.text);
    if (isnan(percent))
        return;
    describe_bd_rate(metric.name, percent, &ladder->findings);
    ladder->findings.failed |=
        json_object_set_new(ladder->bd_rates, metric.name, vx_json_number(percent)) < 0;
}

static void list_bd_rates(VxComparedLadder *ladder, const VxLogInfo *first, VxCurvePoint *points)
{
    const int leading = vx_leading_metric(first);

    list_bd_rate(ladder, vx_describe_metric(first, first->metrics.items[leading]), points, true);
    for (int i = 0; i < first->metrics.count; i++)
        if (i != leading && is_quoted(first->metrics.items[i]))
            list_bd_rate(ladder, vx_describe_metric(first, first->metrics.items[i]), points, false);
}

static bool has_failed(const VxComparedLadder *ladder)
{
    for (int i = 0; i < ladder->count; i++)
        if (ladder->outcomes[i].kind >= VX_DIFFERS)
            return true;
    return false;
}

/* A lost rung, or lost frames, may be why there is no BD-rate. That is a regression, not an error.
 */
static int judge_bd_rate(VxComparedLadder *ladder, const VxLimit *limit, const VxLogInfo *first,
                         VxCurvePoint *points, VxError *error)
{
    const char *flag = vx_limit_flags[limit->kind], *text;
    const int metric = vx_limit_metric(limit, first);
    VxStrings strings = { 0 };
    VxError reason;
    double percent;

    if (metric < 0)
        return vx_error_context(vx_fail_metric(&first->metrics, limit->metric, flag, error), error,
                                "the baseline");
    percent = find_bd_rate(ladder, vx_describe_metric(first, first->metrics.items[metric]), points,
                           &reason);
    if (isnan(percent) && has_failed(ladder))
        return 0;
    if (isnan(percent))
        return vx_fail(error, "--%s: there is no BD-rate%s%s: %s", flag,
                       *ladder->name ? " in " : "", ladder->name, reason.text);
    text = describe_bd_rate(first->metrics.items[metric], percent, &strings);
    for (int i = 0; i < ladder->count; i++)
        if (log_of(ladder, i, VX_NEW))
            vx_outcome_add_gate(&ladder->outcomes[i], limit->name, percent, limit->amount,
                                vx_limit_is_kept(limit, percent), text);
    ladder->findings.failed |= strings.failed;
    vx_strings_free(&strings);
    return 0;
}

int vx_judge_ladder(VxComparedLadder *ladder, const VxLimits *limits, VxError *error)
{
    const VxLogInfo *first = vx_ladder_first_log(ladder);
    VxCurvePoint *points;
    int ret = 0;

    if (!first)
        return 0;
    if (!(points = calloc(ladder->count, VX_NB_RUNS * sizeof(*points))))
        return vx_fail_memory(error);
    ladder->bd_rates = json_object();
    if (has_bitrates(ladder))
        list_bd_rates(ladder, first, points);
    for (int i = 0; i < limits->count && ret >= 0; i++)
        if (limits->items[i].kind == VX_LIMIT_BD_RATE)
            ret = judge_bd_rate(ladder, &limits->items[i], first, points, error);
    free(points);
    return ret < 0 ? ret : vx_strings_check(&ladder->findings, error);
}

void vx_compared_ladder_free(VxComparedLadder *ladder)
{
    for (int i = 0; i < ladder->count; i++)
        vx_outcome_free(&ladder->outcomes[i]);
    free(ladder->outcomes);
    json_decref(ladder->bd_rates);
    vx_strings_free(&ladder->findings);
    free(ladder->chart);
}
