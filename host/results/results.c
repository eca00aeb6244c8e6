/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/results/results.h"

#include <math.h>
#include <stdlib.h>

#include "host/util/clock.h"

int vx_results_init(VxResults *results, double window, const VmafxGates *gates, VxError *error)
{
    const VmafxMetricKind leading = results->nb_models ? VMAFX_METRIC_MODEL : VMAFX_METRIC_FEATURE;
    const VmafxMetric *metrics = results->metrics;
    const int count = results->nb_metrics;
    int ret;

    results->start_time = vx_clock();
    results->series = calloc(count + 1, sizeof(*results->series));
    results->totals = calloc(results->nb_aggregates + 1, sizeof(*results->totals));
    if (!results->series || !results->totals)
        return vx_fail_memory(error);
    while (results->leading < count - 1 && metrics[results->leading].kind != leading)
        results->leading++;
    for (int i = 0; i < count; i++) {
        results->series[i] = vx_series_of(&metrics[i]);
        results->series[i].ranked |= i == results->leading;
    }

    if ((ret = vx_windows_init(&results->windows, window, metrics, count, error)) < 0)
        return ret;
    return vx_gate_state_init(&results->gate_state, gates, results, error);
}

void vx_results_count(VxResults *results, int64_t nb_pairs, const VxTotal *shares)
{
    results->nb_pairs += nb_pairs;
    for (int i = 0; i < results->nb_aggregates; i++)
        vx_total_add(&results->totals[i], &shares[i]);
}

int vx_results_add(VxResults *results, const VmafxScores *scores, VxError *error)
{
    bool has_nan = false;
    int ret = 0;

    for (int i = 0; i < results->nb_metrics && ret >= 0; i++)
        ret = vx_series_reserve(&results->series[i], error);
    if (ret < 0 || (ret = vx_windows_add(&results->windows, scores, error)) < 0)
        return ret;
    if (!scores->values)
        return 0;
    for (int i = 0; i < results->nb_metrics; i++) {
        vx_series_add(&results->series[i], scores->values[i], scores->origin.time);
        has_nan |= isnan(scores->values[i]);
    }
    results->nb_scored++;
    results->nb_with_nan += has_nan;
    return 0;
}

double vx_results_worst_time(const VxResults *results, int metric)
{
    const VxSeries *series = &results->series[metric];

    if (!series->count)
        return NAN;
    return results->metrics[metric].lower_is_better ? series->max_time : series->min_time;
}

void vx_results_free(VxResults *results)
{
    for (int i = 0; results->series && i < results->nb_metrics; i++)
        vx_series_free(&results->series[i]);
    vx_gate_state_free(&results->gate_state);
    vx_windows_free(&results->windows);
    free(results->series);
    free(results->totals);
}
