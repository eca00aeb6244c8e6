/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/compare/describe.h"

#include <math.h>
#include <string.h>

#include "host/command/compare/judge.h"
#include "host/command/json_file.h"
#include "host/command/logs/bd_rate.h"

static bool is_among(const int *metrics, int count, int metric)
{
    for (int i = 0; i < count; i++)
        if (metrics[i] == metric)
            return true;
    return false;
}

static bool has_changed(const VxMetricChange *change)
{
    return change->partner >= 0 && change->nb_differing;
}

int vx_list_featured(int metrics[VX_MOST_FEATURED], const VxDifference *difference,
                     const VxLimits *limits)
{
    const VxLogInfo *baseline = &difference->logs[VX_BASELINE].info;
    int count = 0;

    metrics[count++] = vx_leading_metric(baseline);
    for (int i = 0; i < limits->count && count < VX_MOST_FEATURED; i++) {
        const int metric = vx_limit_metric(&limits->items[i], baseline);

        if (metric >= 0 && !is_among(metrics, count, metric))
            metrics[count++] = metric;
    }
    if (limits->count || has_changed(&difference->changes[*metrics]))
        return count;
    for (int i = 0; i < difference->nb_changes && count == 1; i++)
        if (has_changed(&difference->changes[i]))
            metrics[count++] = i;
    return count;
}

static void add_score(VxStrings *cells, double score, int decimals)
{
    if (isnan(score))
        vx_strings_add(cells, "-");
    else
        vx_strings_add(cells, "%.*f", decimals, score);
}

/* A change that is too small for the decimals must not look like none. */
static void add_change(VxStrings *cells, double change, int decimals)
{
    if (isnan(change) || !change)
        add_score(cells, fabs(change), decimals);
    else if (fabs(change) < pow(10, -decimals))
        vx_strings_add(cells, "%+.1e", change);
    else
        vx_strings_add(cells, "%+.*f", decimals, change);
}

static void add_cells(VxOutcome *outcome, const VxLoss *loss, double growth)
{
    const double largest = fmax(fabs(loss->means[VX_BASELINE]), fabs(loss->means[VX_NEW]));
    const int decimals = vx_metric_decimals(loss->metric, largest);
    VxStrings *cells = &outcome->cells;
    VxPercentText percent;

    vx_strings_add(cells, "%s", outcome->name);
    vx_strings_add(cells, "%s", loss->metric.name);
    for (int run = 0; run < VX_NB_RUNS; run++)
        add_score(cells, loss->means[run], decimals);
    add_change(cells, loss->mean_change, decimals);
    add_change(cells, loss->worst_change, decimals);
    vx_strings_add(cells, "%s", isnan(growth) ? "-" : vx_percent_text(&percent, growth));
}

/* A rendition that only one run has gets that run's mean. */
static void describe_uncompared(VxOutcome *outcome)
{
    const int run = outcome->kind == VX_ADDED ? VX_NEW : VX_BASELINE;
    const VxComparedLog *log = &outcome->difference.logs[run];
    VxLoss loss = {
        .metric.name = "-", .means = { NAN, NAN }, .mean_change = NAN, .worst_change = NAN
    };

    if (outcome->kind != VX_NOT_COMPARED) {
        const int metric = vx_leading_metric(&log->info);

        loss.metric = vx_describe_metric(&log->info, log->info.metrics.items[metric]);
        loss.means[run] = log->means[metric];
    }
    add_cells(outcome, &loss, NAN);
}

static void list_moves(VxOutcome *outcome, int metric, bool is_in_row)
{
    VxMoves *moves = &outcome->difference.changes[metric].moves;
    const VxLoss loss = vx_find_loss(&outcome->difference, metric);
    VxMove list[2 * VX_MOVES_KEPT];
    const int count = vx_moves_list(moves, !loss.metric.lower_is_better, list);
    const size_t nb_others = moves->count - count;
    VxPlaceText place;

    if (!is_in_row && fabs(loss.mean_change) > 0)
        vx_strings_add(&outcome->moves, "%s: the %s goes from %.6f to %.6f, which is %s",
                       loss.metric.name,
                       outcome->difference.changes[metric].is_aggregate ? "value" : "mean",
                       loss.means[VX_BASELINE], loss.means[VX_NEW],
                       loss.sign * loss.mean_change > 0 ? "worse" : "better");
    for (const VxMove *move = list; move < list + count; move++)
        vx_strings_add(&outcome->moves, "%s: %s, %s %.3g", loss.metric.name,
                       vx_place_text(&place, move->first, move->last),
                       move->peak < 0 ? "down" : "up", fabs(move->peak));
    if (nb_others)
        vx_strings_add(&outcome->moves, "%s: %zu more range%s moved", loss.metric.name, nb_others,
                       nb_others == 1 ? "" : "s");
}

static void list_unshared(VxOutcome *outcome, int run)
{
    const VxComparedLog *logs = outcome->difference.logs;
    const VxStrings *names = &logs[run].info.metrics;
    char list[400] = "";

    for (int i = 0; i < names->count; i++)
        if (vx_log_find_metric(&logs[!run].info, names->items[i]) < 0)
            vx_list_append(list, sizeof(list), names->items[i]);
    if (*list)
        vx_strings_add(&outcome->moves, "only the %s has %s",
                       run == VX_BASELINE ? "baseline" : "new run", list);
}

static bool has_code(const json_t *run, const json_t *code)
{
    json_t *other;
    size_t i;

    json_array_foreach (json_object_get(run, "warning_codes"), i, other)
        if (json_equal(other, code))
            return true;
    return false;
}

/* A warning that the baseline did not have often names the cause. */
static void list_new_warnings(VxOutcome *outcome)
{
    const VxComparedLog *logs = outcome->difference.logs;
    const json_t *run = logs[VX_NEW].info.run;
    json_t *code;
    size_t i;

    json_array_foreach (json_object_get(run, "warning_codes"), i, code) {
        const char *text = json_string_value(json_array_get(json_object_get(run, "warnings"), i));

        if (text && !has_code(logs[VX_BASELINE].info.run, code))
            vx_strings_add(&outcome->moves, "only the new run has the warning: %s", text);
    }
}

static void add_figures(VxOutcome *outcome, int metric)
{
    const VxLoss loss = vx_find_loss(&outcome->difference, metric);

    if (isnan(loss.mean_change))
        return;
    outcome->cells.failed |=
        json_object_set_new(outcome->figures, loss.metric.name,
                            json_pack("{s:o, s:o, s:o}", "baseline",
                                      vx_json_number(loss.means[VX_BASELINE]), "change",
                                      vx_json_number(loss.mean_change), "worst_change",
                                      vx_json_number(loss.worst_change))) < 0;
}

void vx_describe_outcome(VxOutcome *outcome, const VxLimits *limits)
{
    const VxDifference *difference = &outcome->difference;
    int featured[VX_MOST_FEATURED], count;
    VxLoss leading;

    if (outcome->kind == VX_ADDED || outcome->kind >= VX_MISSING) {
        describe_uncompared(outcome);
        return;
    }
    count = vx_list_featured(featured, difference, limits);
    leading = vx_find_loss(difference, *featured);
    add_cells(outcome, &leading, vx_bitrate_growth(difference));
    for (int i = 0; i < count; i++)
        list_moves(outcome, featured[i], !i);
    if (limits->count && difference->unmatched[VX_NEW].count)
        vx_strings_add(&outcome->moves, "frames that only the new run has are left out: %zu",
                       difference->unmatched[VX_NEW].count);
    for (int run = 0; run < VX_NB_RUNS; run++)
        list_unshared(outcome, run);
    list_new_warnings(outcome);
    for (int i = 0; i < difference->nb_changes; i++)
        add_figures(outcome, i);
}
