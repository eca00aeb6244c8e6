/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/merge/summary.h"

#include <math.h>
#include <string.h>

#include "host/command/console.h"

#define LEAST_NAME_WIDTH 10

/* In characters, which is near enough to columns. */
static int width_of(const char *name)
{
    int width = 0;

    for (; *name; name++)
        width += (*name & 0xc0) != 0x80;
    return width;
}

static void print_name(FILE *file, const char *name, int width)
{
    fprintf(file, "%s%*s", name, width - width_of(name), "");
}

static void print_row(FILE *file, const VxResults *results, int name_width)
{
    const bool lower_is_better = results->metrics[results->leading].lower_is_better;
    const VmafxPool pools[] = {
        { VMAFX_POOL_MEAN, 0 },
        { VMAFX_POOL_HARMONIC_MEAN, 0 },
        { VMAFX_POOL_PERCENTILE, lower_is_better ? 99 : 1 },
        { lower_is_better ? VMAFX_POOL_MAX : VMAFX_POOL_MIN, 0 },
    };
    const long long time =
        llround(1000 * fmax(vx_results_worst_time(results, results->leading), 0));

    print_name(file, results->label, name_width);
    for (int i = 0; i < VX_COUNT(pools); i++) {
        const double value = vx_series_pool(&results->series[results->leading], pools[i]);

        fprintf(file, " %9.3f", isnan(value) ? NAN : value); /* without a sign */
    }
    fprintf(file, "  %02lld:%02lld:%02lld.%03lld\n", time / 3600000, time / 60000 % 60,
            time / 1000 % 60, time % 1000);
}

static void print_table(FILE *file, const VxResult *renditions, int count)
{
    const VmafxMetric *metric = &renditions->results.metrics[renditions->results.leading];
    int width = vx_max(width_of(metric->name), LEAST_NAME_WIDTH);

    for (int i = 0; i < count; i++)
        width = vx_max(width, width_of(renditions[i].results.label));
    print_name(file, metric->name, width);
    fprintf(file, " %9s %9s %9s %9s  worst frame\n", "mean", "harmonic",
            metric->lower_is_better ? "p99" : "p1", metric->lower_is_better ? "max" : "min");
    for (int i = 0; i < count; i++)
        print_row(file, &renditions[i].results, width);
}

/* Returns whether all gates were passed. */
static bool print_verdicts(VxResults *results)
{
    int count;
    const VmafxVerdict *verdicts = vx_gate_state_verdicts(&results->gate_state, &count);
    bool passed = true;

    for (const VmafxVerdict *verdict = verdicts; count--; verdict++) {
        if (!verdict->passed)
            vx_say("%s: failed the gate %s: the value is %f and the limit %g", results->label,
                   verdict->gate, verdict->value, verdict->limit);
        passed &= verdict->passed;
    }
    return passed;
}

int vx_print_summary(FILE *file, VxResult *renditions, int count)
{
    bool passed = true;

    print_table(file, renditions, count);
    for (const VxResult *result = renditions; result < renditions + count; result++)
        for (int i = 0; i < result->warnings.count; i++)
            vx_say("%s: warning: %s", result->results.label, result->warnings.items[i]);
    for (int i = 0; i < count; i++)
        passed &= print_verdicts(&renditions[i].results);
    return passed ? 0 : VX_GATE_FAILED;
}
