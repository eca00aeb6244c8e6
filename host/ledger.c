/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/ledger.h"

#include <math.h>
#include <stdlib.h>

int vx_ledger_init(VxLedger *ledger, double window, const VmafxGates *gates, VxError *error)
{
    const VmafxMetricKind leading = ledger->nb_models ? VMAFX_METRIC_MODEL : VMAFX_METRIC_FEATURE;
    const VmafxMetric *metrics = ledger->metrics;
    const int count = ledger->nb_metrics;
    int ret;

    ledger->series = calloc(count + 1, sizeof(*ledger->series));
    ledger->totals = calloc(ledger->nb_aggregates + 1, sizeof(*ledger->totals));
    if (!ledger->series || !ledger->totals)
        return vx_fail_memory(error);
    while (ledger->leading < count - 1 && metrics[ledger->leading].kind != leading)
        ledger->leading++;
    for (int i = 0; i < count; i++)
        ledger->series[i].ranked = vx_has_logged_ranks(&metrics[i]) || i == ledger->leading;

    if ((ret = vx_windows_init(&ledger->windows, window, metrics, count, error)) < 0)
        return ret;
    return vx_judge_init(&ledger->judge, gates, ledger->label, metrics, ledger->series, count,
                         error);
}

void vx_ledger_count(VxLedger *ledger, int64_t nb_pairs, const VxTotal *shares)
{
    ledger->nb_pairs += nb_pairs;
    for (int i = 0; i < ledger->nb_aggregates; i++) {
        const VxTotal before = ledger->totals[i];
        VxTotal *total = &ledger->totals[i];

        *total = shares[i];
        total->low += before.low;
        total->high += before.high + (total->low < before.low);
    }
}

int vx_ledger_add(VxLedger *ledger, const VmafxScores *scores, VxError *error)
{
    int ret = 0;

    for (int i = 0; i < ledger->nb_metrics && ret >= 0; i++)
        ret = vx_series_reserve(&ledger->series[i], error);
    if (ret < 0 || (ret = vx_windows_add(&ledger->windows, scores, error)) < 0 || !scores->values)
        return ret;
    for (int i = 0; i < ledger->nb_metrics; i++)
        vx_series_add(&ledger->series[i], scores->values[i], scores->origin.time);
    ledger->nb_scored++;
    return 0;
}

double vx_ledger_aggregate(const VxLedger *ledger, int index)
{
    const VxTotal *total = &ledger->totals[index];
    const double peak_squared = total->peak * total->peak;
    const double samples = total->samples * (double)ledger->nb_pairs;
    const double error = (double)total->high * 0x1p64 + (double)total->low;
    const double ceiling = ceil(10 * log10(2 * peak_squared * samples));

    return error ? fmin(10 * (log10(peak_squared) + log10(samples) - log10(error)), ceiling)
                 : ceiling;
}

double vx_ledger_worst_time(const VxLedger *ledger, int metric)
{
    const VxSeries *series = &ledger->series[metric];

    return !series->count                            ? NAN
           : ledger->metrics[metric].lower_is_better ? series->max_time
                                                     : series->min_time;
}

void vx_ledger_free(VxLedger *ledger)
{
    for (int i = 0; ledger->series && i < ledger->nb_metrics; i++)
        vx_series_free(&ledger->series[i]);
    vx_judge_free(&ledger->judge);
    vx_windows_free(&ledger->windows);
    free(ledger->series);
    free(ledger->totals);
}
