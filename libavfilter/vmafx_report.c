/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>

#include "vmafx_report.h"

#define LEAST_NAME_WIDTH 10

/* Scripts look for the first "VMAF score: ", and take the number that ends its line. */
static void print_scores(VmafxRun *run)
{
    const bool is_own = run->ladder->options->dialect == VMAFX_DIALECT_OWN;
    int count, nb_models = 0;
    const VmafxMetric *metrics = vmafx_scorer_metrics(run->scorer, &count);
    char text[VMAFX_SCORE_TEXT_SIZE];

    for (int i = 0; i < count; i++) {
        if (is_own && (metrics[i].kind == VMAFX_METRIC_FEATURE ||
                       metrics[i].kind == VMAFX_METRIC_STATISTIC)) {
            vmafx_score_text(
                text, vmafx_scorer_pool(run->scorer, i, (VmafxPool){ .method = VMAFX_POOL_MEAN }));
            ff_vmafx_run_log(run, AV_LOG_INFO, "mean %s: %s", metrics[i].name, text);
        } else if (metrics[i].kind == VMAFX_METRIC_MODEL) {
            vmafx_score_text(text, vmafx_scorer_pool(run->scorer, i, run->ladder->pool));
            if (nb_models++ && is_own)
                ff_vmafx_run_log(run, AV_LOG_INFO, "VMAF score: %s (%s)", text, metrics[i].name);
            else
                ff_vmafx_run_log(run, AV_LOG_INFO, "VMAF score: %s", text);
        }
    }
}

static void print_row(VmafxRun *run, int name_width)
{
    const int metric = vmafx_scorer_leading_metric(run->scorer);
    const bool harm = ff_vmafx_run_leading_metric(run)->lower_is_better;
    const VmafxPool pools[] = {
        { VMAFX_POOL_MEAN, 0 },
        { VMAFX_POOL_HARMONIC_MEAN, 0 },
        { VMAFX_POOL_PERCENTILE, harm ? 99 : 1 },
        { harm ? VMAFX_POOL_MAX : VMAFX_POOL_MIN, 0 },
    };
    const int64_t time = llround(1000 * vmafx_scorer_worst_time(run->scorer, metric));
    double values[FF_ARRAY_ELEMS(pools)];
    char size[32];

    for (size_t i = 0; i < FF_ARRAY_ELEMS(pools); i++)
        if (isnan(values[i] = vmafx_scorer_pool(run->scorer, metric, pools[i])))
            values[i] = NAN; /* without a sign */
    snprintf(size, sizeof(size), "%dx%d", run->distorted.format.width,
             run->distorted.format.height);
    av_log(run->ladder->ctx, AV_LOG_INFO,
           "%-*s %9.3f %9.3f %9.3f %9.3f  %02" PRId64 ":%02d:%02d.%03d\n", name_width,
           run->label ? run->label : size, values[0], values[1], values[2], values[3],
           time / 3600000, (int)(time / 60000 % 60), (int)(time / 1000 % 60), (int)(time % 1000));
}

static void print_table(VmafxRun **runs, int count)
{
    const VmafxMetric *metric = ff_vmafx_run_leading_metric(runs[0]);
    int width = FFMAX((int)strlen(metric->name), LEAST_NAME_WIDTH);

    for (int i = 0; i < count; i++)
        width = FFMAX(width, runs[i]->label ? (int)strlen(runs[i]->label) : 0);
    av_log(runs[0]->ladder->ctx, AV_LOG_INFO, "%-*s %9s %9s %9s %9s  %s\n", width, metric->name,
           "mean", "harmonic", metric->lower_is_better ? "p99" : "p1",
           metric->lower_is_better ? "max" : "min", "worst frame");
    for (int i = 0; i < count; i++)
        print_row(runs[i], width);
}

/* Returns whether all gates were passed. */
static bool print_verdicts(VmafxRun *run)
{
    int count;
    const VmafxVerdict *verdicts = vmafx_scorer_verdicts(run->scorer, &count);
    bool passed = true;

    for (int i = 0; i < count; i++) {
        char value[VMAFX_SCORE_TEXT_SIZE];

        vmafx_score_text(value, verdicts[i].value);
        ff_vmafx_run_log(run, verdicts[i].passed ? AV_LOG_VERBOSE : AV_LOG_ERROR,
                         "%s the gate %s: the value is %s and the limit %g",
                         verdicts[i].passed ? "passed" : "failed", verdicts[i].gate, value,
                         verdicts[i].limit);
        passed &= verdicts[i].passed;
    }
    return passed;
}

int ff_vmafx_report_nothing(VmafxRun *run, const char *reason)
{
    if (run->ladder->segment.number) {
        ff_vmafx_run_log(run, AV_LOG_WARNING, "no frame was scored after the graph was rebuilt: %s",
                         reason);
        return 0;
    }
    ff_vmafx_run_log(run, AV_LOG_ERROR, "no frame was scored: %s", reason);
    return AVERROR_INVALIDDATA;
}

/* Returns 0 or VMAFX_GATE_FAILED. */
static int print_results(VmafxRun **runs, int count)
{
    int status = 0;

    for (int i = 0; i < count; i++)
        print_scores(runs[i]);
    if (count && runs[0]->ladder->options->dialect == VMAFX_DIALECT_OWN)
        print_table(runs, count);
    for (int i = 0; i < count; i++)
        if (!print_verdicts(runs[i]))
            status = VMAFX_GATE_FAILED;
    return status;
}

int ff_vmafx_report(VmafxLadder *ladder)
{
    VmafxRun *runs[VMAFX_MAX_RENDITIONS];
    int count = 0, status;

    for (int i = 0; i < ladder->nb_runs; i++)
        if (ff_vmafx_run_has_result(&ladder->runs[i]))
            runs[count++] = &ladder->runs[i];
    /* A part's pools say nothing of the title. */
    status = ladder->part.head ? 0 : print_results(runs, count);

    /* One log that cannot be written does not cost the others. */
    for (int i = 0; i < count; i++) {
        const int ret = vmafx_log_finish(runs[i]->log, runs[i]->scorer, &runs[i]->report);

        status = ret < 0 ? ret : status;
    }
    return status;
}
