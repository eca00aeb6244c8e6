/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/compare/judge.h"

#include <math.h>
#include <string.h>

#include "host/command/logs/basis.h"
#include "host/util/number.h"

#define EQUAL_GATE    "equal"
#define COMPLETE_GATE "complete"

VxLoss vx_find_loss(const VxDifference *difference, int metric)
{
    const VxLogInfo *baseline = &difference->logs[VX_BASELINE].info;
    const VxMetricChange *change = &difference->changes[metric];
    VxLoss loss = { .metric = vx_describe_metric(baseline, baseline->metrics.items[metric]) };
    const int worse = loss.metric.lower_is_better;

    for (int run = 0; run < VX_NB_RUNS; run++)
        loss.means[run] = change->sums[run] / change->count;
    loss.sign = worse ? 1 : -1;
    loss.mean_change = loss.means[VX_NEW] - loss.means[VX_BASELINE];
    loss.worst_change = change->count ? change->extremes[worse] : NAN;
    loss.worst_place = change->places[worse];
    return loss;
}

double vx_bitrate_growth(const VxDifference *difference)
{
    const VxCost before = vx_log_cost(&difference->logs[VX_BASELINE].info);
    const VxCost after = vx_log_cost(&difference->logs[VX_NEW].info);

    if (!before.bits || !after.bits || before.is_still != after.is_still)
        return NAN;
    return 100 * (after.bits - before.bits) / before.bits;
}

const char *vx_place_text(VxPlaceText *buffer, VxPlace first, double last)
{
    char *const end = buffer->text + sizeof(buffer->text), *next = buffer->text;
    VxNumberText time;

    if (last > first.number)
        next += snprintf(next, end - next, "frames %.0f-%.0f", first.number, last);
    else
        next += snprintf(next, end - next, "frame %.0f", first.number);
    if (!isnan(first.time))
        snprintf(next, end - next, ", %s", vx_format_time(&time, first.time));
    return buffer->text;
}

static int check_basis(const VxComparedLog *logs, const char *metric, VxError *error)
{
    VxBasis bases[VX_NB_RUNS];

    for (int run = 0; run < VX_NB_RUNS; run++)
        vx_basis_init(&bases[run], &logs[run].info, metric);
    return vx_bases_differ(&bases[VX_BASELINE], &bases[VX_NEW], VX_AMONG_RUNS, error) ? -EINVAL : 0;
}

static int check_models(const VxComparedLog *logs, int run, VxError *error)
{
    const VxLogInfo *own = &logs[run].info, *other = &logs[!run].info;
    int ret = 0;

    for (int i = 0; i < own->metrics.count && ret >= 0; i++) {
        const char *name = own->metrics.items[i];

        if (!vx_describe_metric(own, name).is_model)
            continue;
        if (vx_log_find_metric(other, name) < 0)
            return vx_fail(error, "differ in the models: only the %s has %s",
                           run == VX_BASELINE ? "baseline" : "new run", name);
        ret = check_basis(logs, name, error);
    }
    return ret;
}

static int check_settings(const VxComparedLog *logs, VxError *error)
{
    json_t *settings = json_object_get(logs[VX_BASELINE].info.run, "settings"), *notes;
    const char *metric;
    int ret = 0;

    json_object_foreach (settings, metric, notes)
        if (ret >= 0)
            ret = check_basis(logs, metric, error);
    return ret;
}

static int check_comparable(const VxDifference *difference, VxError *error)
{
    const VxComparedLog *logs = difference->logs;
    const VxLogInfo *baseline = &logs[VX_BASELINE].info;
    bool shares_metric = false;
    VxError reason;
    int ret = check_models(logs, VX_BASELINE, &reason);

    if (ret >= 0)
        ret = check_models(logs, VX_NEW, &reason);
    if (ret >= 0)
        ret = check_basis(logs, baseline->metrics.items[vx_leading_metric(baseline)], &reason);
    if (ret >= 0)
        ret = check_settings(logs, &reason);
    for (int i = 0; i < difference->nb_changes; i++)
        shares_metric |= difference->changes[i].partner >= 0;
    if (ret >= 0 && !shares_metric)
        ret = vx_fail(&reason, "have no metric in common");
    if (ret >= 0)
        return 0;
    return vx_fail(error, "cannot compare %s with %s, because they %s", logs[VX_BASELINE].path,
                   logs[VX_NEW].path, reason.text);
}

static const char *describe_frames(VxFrames frames, const char *verb, VxStrings *strings)
{
    VxPlaceText place;

    vx_place_text(&place, frames.first, 0);
    if (frames.count == 1)
        return vx_strings_add(strings, "1 frame %s: %s", verb, place.text);
    return vx_strings_add(strings, "%zu frames %s; the first is %s", frames.count, verb,
                          place.text);
}

static void judge_completeness(VxOutcome *outcome, VxStrings *strings)
{
    const VxFrames lacking = outcome->difference.unmatched[VX_BASELINE];
    const char *text = "the new run has every frame of the baseline";

    if (outcome->kind == VX_MISSING)
        text = "the new run has no log of this rendition";
    else if (lacking.count)
        text = describe_frames(lacking, "missing from the new run", strings);
    vx_outcome_add_gate(outcome, COMPLETE_GATE, (double)lacking.count, 0, !lacking.count, text);
}

/* Programs and their releases differ in which by-products of a feature they log. */
static bool is_excused(const VxDifference *difference, const char *name)
{
    const VxLogInfo *new = &difference->logs[VX_NEW].info;
    const VxFeature *feature = vx_feature_of_metric(name);

    if (!feature || json_equal(difference->logs[VX_BASELINE].info.version, new->version))
        return false;
    for (int i = 0; i < new->metrics.count; i++)
        if (vx_feature_of_metric(new->metrics.items[i]) == feature)
            return true;
    return false;
}

/* Returns how the logs differ, or NULL if they are equal in the frames that the new one has. */
static const char *find_inequality(const VxDifference *difference, VxStrings *strings)
{
    const VxStrings *names = &difference->logs[VX_BASELINE].info.metrics;

    if (difference->differing.count)
        return describe_frames(difference->differing, "with other values", strings);
    if (difference->unmatched[VX_NEW].count)
        return describe_frames(difference->unmatched[VX_NEW], "only in the new run", strings);
    for (int i = 0; i < difference->nb_changes; i++) {
        const VxMetricChange *change = &difference->changes[i];

        if (change->partner >= 0 && change->nb_differing)
            return vx_strings_add(strings, "%s has other values", names->items[i]);
        if (change->partner < 0 && !is_excused(difference, names->items[i]))
            return vx_strings_add(strings, "the new run lacks %s", names->items[i]);
    }
    return NULL;
}

static void judge_equality(VxOutcome *outcome, VxStrings *strings)
{
    const char *inequality = find_inequality(&outcome->difference, strings);

    if (inequality)
        outcome->kind = VX_DIFFERS;
    vx_outcome_add_gate(outcome, EQUAL_GATE, (double)outcome->difference.differing.count, 0,
                        !inequality, inequality ? inequality : "every value is equal");
}

static int judge_bitrate(VxOutcome *outcome, const VxLimit *limit, VxStrings *strings,
                         VxError *error)
{
    const double growth = vx_bitrate_growth(&outcome->difference);

    if (isnan(growth))
        return vx_fail(error,
                       "--%s: the logs of %s do not both have a bitrate; only vmafx score logs one",
                       vx_limit_flags[limit->kind], outcome->name);
    vx_outcome_add_gate(outcome, limit->name, growth, limit->amount,
                        vx_limit_is_kept(limit, growth),
                        vx_strings_add(strings, "the bitrate is %s %.3g%%",
                                       growth < 0 ? "down" : "up", fabs(growth)));
    return 0;
}

/* Returns the index of the baseline's metric. */
static int find_limited_metric(const VxDifference *difference, const VxLimit *limit, VxError *error)
{
    const VxComparedLog *baseline = &difference->logs[VX_BASELINE],
                        *new = &difference->logs[VX_NEW];
    const char *flag = vx_limit_flags[limit->kind], *name;
    const int metric = vx_limit_metric(limit, &baseline->info);

    if (metric < 0)
        return vx_error_context(vx_fail_metric(&baseline->info.metrics, limit->metric, flag, error),
                                error, "%s", baseline->path);
    name = baseline->info.metrics.items[metric];
    if (difference->changes[metric].partner < 0)
        return vx_error_context(vx_fail_metric(&new->info.metrics, name, flag, error), error, "%s",
                                new->path);
    if (isnan(baseline->means[metric]) && !vx_describe_metric(&baseline->info, name).is_unbounded)
        return vx_fail(error, "--%s: %s has no value of %s", flag, baseline->path, name);
    if (limit->kind == VX_LIMIT_FRAME && difference->changes[metric].is_aggregate)
        return vx_fail(error, "--%s: %s has one value for all frames; use --%s", flag, name,
                       vx_limit_flags[VX_LIMIT_MEAN]);
    return metric;
}

static const char *describe_loss(const VxLoss *loss, const VxLimit *limit, VxStrings *strings)
{
    const double mean = loss->sign * loss->mean_change, worst = loss->sign * loss->worst_change;
    const char *name = loss->metric.name;
    VxPlaceText place;

    if (isnan(mean))
        return vx_strings_add(strings, "no frame has a value of %s in both runs", name);
    if (limit->kind == VX_LIMIT_MEAN && mean)
        return vx_strings_add(strings, "the mean of %s is %.4g %s", name, fabs(mean),
                              mean > 0 ? "worse" : "better");
    if (limit->kind == VX_LIMIT_MEAN)
        return vx_strings_add(strings, "the mean of %s is the same", name);
    if (worst <= 0)
        return vx_strings_add(strings, "no frame is worse in %s", name);
    return vx_strings_add(strings, "%s is %.4g worse at %s", name, worst,
                          vx_place_text(&place, loss->worst_place, 0));
}

/*
 * A value that has become NaN is worse by any measure. Where null stands for infinity, a value that
 * was null has fallen by more than any limit. A mean leaves out such frames.
 */
static const char *describe_null(const VxMetricChange *change, const VxLoss *loss,
                                 const VxLimit *limit, VxStrings *strings)
{
    const size_t count = loss->metric.is_unbounded ? change->nb_gained : change->nb_lost;

    if (!count || (loss->metric.is_unbounded && limit->kind == VX_LIMIT_MEAN && change->count))
        return NULL;
    return vx_strings_add(strings, "%s %s in %zu frame%s", loss->metric.name,
                          loss->metric.is_unbounded ? "is no longer infinite"
                                                    : "has lost its value",
                          count, count == 1 ? "" : "s");
}

static int judge_metric(VxOutcome *outcome, const VxLimit *limit, VxStrings *strings,
                        VxError *error)
{
    const int metric = find_limited_metric(&outcome->difference, limit, error);
    const VxMetricChange *change;
    const char *text;
    double amount;
    VxLoss loss;

    if (metric < 0)
        return metric;
    change = &outcome->difference.changes[metric];
    loss = vx_find_loss(&outcome->difference, metric);
    if ((text = describe_null(change, &loss, limit, strings))) {
        amount = NAN;
    } else if (loss.metric.is_unbounded && !change->count) {
        amount = 0;
        text = vx_strings_add(strings, "%s is infinite", loss.metric.name);
    } else {
        amount = loss.sign * (limit->kind == VX_LIMIT_MEAN ? loss.mean_change : loss.worst_change);
        text = describe_loss(&loss, limit, strings);
    }
    vx_outcome_add_gate(outcome, limit->name, amount + 0.0, limit->amount,
                        vx_limit_is_kept(limit, amount), text);
    return 0;
}

/* It goes by the means that are limited, or else by the leading one. None of them may be worse. */
static bool is_better(const VxDifference *difference, const VxLimits *limits)
{
    const VxLogInfo *baseline = &difference->logs[VX_BASELINE].info;
    VxLoss loss = vx_find_loss(difference, vx_leading_metric(baseline));
    double least = INFINITY, most = -INFINITY;

    for (const VxLimit *limit = limits->items; limit < limits->items + limits->count; limit++) {
        if (limit->kind > VX_LIMIT_FRAME)
            continue;
        loss = vx_find_loss(difference, vx_limit_metric(limit, baseline));
        least = fmin(least, loss.sign * loss.mean_change);
        most = fmax(most, loss.sign * loss.mean_change);
    }
    return fmin(least, loss.sign * loss.mean_change) < 0 && most <= 0;
}

static int judge_limits(VxOutcome *outcome, const VxLimits *limits, VxStrings *strings,
                        VxError *error)
{
    int ret = 0;

    for (int i = 0; i < limits->count && ret >= 0; i++) {
        const VxLimit *limit = &limits->items[i];

        if (limit->kind == VX_LIMIT_BITRATE)
            ret = judge_bitrate(outcome, limit, strings, error);
        else if (limit->kind != VX_LIMIT_BD_RATE)
            ret = judge_metric(outcome, limit, strings, error);
    }
    if (ret >= 0 && outcome->kind == VX_EQUAL && find_inequality(&outcome->difference, strings))
        outcome->kind = is_better(&outcome->difference, limits) ? VX_BETTER : VX_WITHIN_LIMITS;
    return ret;
}

int vx_judge_rendition(VxOutcome *outcome, const VxLimits *limits, VxError *error)
{
    const VxComparedLog *logs = outcome->difference.logs;
    VxStrings strings = { 0 };
    int ret = 0;

    if (!logs[VX_BASELINE].path) {
        outcome->kind = VX_ADDED;
        return 0;
    }
    if (!logs[VX_NEW].path)
        outcome->kind = VX_MISSING;
    else if ((ret = check_comparable(&outcome->difference, error)) < 0)
        return ret;
    judge_completeness(outcome, &strings);
    if (logs[VX_NEW].path && limits->count)
        ret = judge_limits(outcome, limits, &strings, error);
    else if (logs[VX_NEW].path)
        judge_equality(outcome, &strings);
    if (ret >= 0)
        ret = vx_strings_check(&strings, error);
    vx_strings_free(&strings);
    return ret;
}
