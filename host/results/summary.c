/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/results/summary.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "host/results/metric_name.h"
#include "host/util/message.h"
#include "host/util/number.h"

#define LEAST_NAME_WIDTH 10

/* In a ladder, each line about one rendition starts with its label. */
#define LABEL_FORMAT   "%s%s"
#define LABEL(results) ((results)->label ? (results)->label : ""), ((results)->label ? ": " : "")

/* Scripts look for the first "VMAF score: ", and take the number that ends its line. */
void vx_summary_log_scores(const VmafxLogger *logger, VxResults *results, VmafxPool pool,
                           VmafxDialect dialect)
{
    const VmafxPool mean = { .method = VMAFX_POOL_MEAN };
    const bool is_own = dialect == VMAFX_DIALECT_OWN;
    char text[VMAFX_SCORE_TEXT_SIZE];
    int nb_models = 0;

    for (int i = 0; i < results->nb_metrics; i++) {
        const VmafxMetric *metric = &results->metrics[i];

        if (metric->kind == VMAFX_METRIC_MODEL) {
            vmafx_score_text(text, vx_series_pool(&results->series[i], pool));
            if (nb_models++ && is_own)
                vx_message(logger, VMAFX_INFO, LABEL_FORMAT "VMAF score: %s (%s)", LABEL(results),
                           text, metric->name);
            else
                vx_message(logger, VMAFX_INFO, LABEL_FORMAT "VMAF score: %s", LABEL(results), text);
        } else if (is_own && (metric->kind == VMAFX_METRIC_FEATURE ||
                              metric->kind == VMAFX_METRIC_STATISTIC)) {
            vmafx_score_text(text, vx_series_pool(&results->series[i], mean));
            vx_message(logger, VMAFX_INFO, LABEL_FORMAT "mean %s: %s", LABEL(results), metric->name,
                       text);
        }
    }
    if (is_own)
        vx_summary_log_aggregates(logger, results);
}

void vx_summary_log_aggregates(const VmafxLogger *logger, const VxResults *results)
{
    char list[400] = "";

    for (int i = 0; i < results->nb_aggregates; i++) {
        char value[VMAFX_SCORE_TEXT_SIZE], item[2 * VMAFX_SCORE_TEXT_SIZE];

        vmafx_score_text(value, vx_total_value(&results->totals[i]));
        snprintf(item, sizeof(item), "%.20s: %s", results->metrics[results->nb_metrics + i].name,
                 value);
        vx_list_append(list, sizeof(list), item);
    }
    if (*list)
        vx_message(logger, VMAFX_INFO, LABEL_FORMAT VX_AGGREGATE " %s", LABEL(results), list);
}

/* Counts UTF-8 characters, which is near enough to columns. */
static int width_of(const char *name)
{
    int width = 0;

    for (; *name; name++)
        width += (*name & 0xc0) != 0x80;
    return width;
}

static const char *pooled_text(VxNumberText *buffer, VxResults *results, VmafxPoolMethod method,
                               double percent)
{
    const double value =
        vx_series_pool(&results->series[results->leading], (VmafxPool){ method, percent });

    return isnan(value) ? "nan" : vx_format_fixed(buffer, value, 3);
}

static void log_row(const VmafxLogger *logger, VxResults *results, int name_width)
{
    const VmafxFormat *format = &results->distorted.format;
    const bool lower_is_better = results->metrics[results->leading].lower_is_better;
    VxNumberText cells[5];
    char size[32];
    const char *name = results->label ? results->label : size;

    snprintf(size, sizeof(size), "%dx%d", format->width, format->height);
    vx_message(
        logger, VMAFX_INFO, "%s%*s %9s %9s %9s %9s  %s", name,
        vx_max(name_width - width_of(name), 0), "",
        pooled_text(&cells[0], results, VMAFX_POOL_MEAN, 0),
        pooled_text(&cells[1], results, VMAFX_POOL_HARMONIC_MEAN, 0),
        pooled_text(&cells[2], results, VMAFX_POOL_PERCENTILE, lower_is_better ? 99 : 1),
        pooled_text(&cells[3], results, lower_is_better ? VMAFX_POOL_MAX : VMAFX_POOL_MIN, 0),
        vx_format_time(&cells[4], vx_results_worst_time(results, results->leading)));
}

void vx_summary_log_table(const VmafxLogger *logger, VxResults *const *renditions, int count)
{
    const VmafxMetric *metric = &renditions[0]->metrics[renditions[0]->leading];
    int width = vx_max(width_of(metric->name), LEAST_NAME_WIDTH);

    for (int i = 0; i < count; i++)
        if (renditions[i]->label)
            width = vx_max(width, width_of(renditions[i]->label));
    vx_message(logger, VMAFX_INFO, "%s%*s %9s %9s %9s %9s  worst frame", metric->name,
               width - width_of(metric->name), "", "mean", "harmonic",
               metric->lower_is_better ? "p99" : "p1", metric->lower_is_better ? "max" : "min");
    for (int i = 0; i < count; i++)
        log_row(logger, renditions[i], width);
}

void vx_summary_log_sample(const VmafxLogger *logger, const VxResults *results, VxSample sample)
{
    VxNumberText share, low, high;

    if (vx_is_sample(sample))
        vx_message(logger, VMAFX_INFO,
                   LABEL_FORMAT
                   "a sample of %s%% of the frames; the title's mean is %s to %s, with "
                   "95%% confidence",
                   LABEL(results), vx_format_fixed(&share, 100 * sample.share, 1),
                   vx_format_fixed(&low, sample.low, 3), vx_format_fixed(&high, sample.high, 3));
}

static void log_gate(const VmafxLogger *logger, const VxResults *results,
                     const VmafxVerdict *verdict, double window_start)
{
    const bool has_window = !isnan(window_start);
    char value[VMAFX_SCORE_TEXT_SIZE];
    VxNumberText limit, start;

    vmafx_score_text(value, verdict->value);
    vx_message(logger, verdict->passed ? VMAFX_VERBOSE : VMAFX_ERROR,
               LABEL_FORMAT "%s the gate %s: the value is %s and the limit %s%s%s", LABEL(results),
               verdict->passed ? "passed" : "failed", verdict->gate, value,
               vx_format_general(&limit, verdict->limit), has_window ? ", in the window from " : "",
               has_window ? vx_format_time(&start, window_start) : "");
}

static bool is_first_with_code(const VxWarnings *warnings, int index)
{
    for (int i = 0; i < index; i++)
        if (!strcmp(warnings->items[i].code, warnings->items[index].code))
            return false;
    return true;
}

/* A warning's own line lacks its code, which the user needs in order to allow it. */
static void log_strict_gate(const VmafxLogger *logger, const VxResults *results,
                            const VxWarnings *warnings)
{
    for (int i = 0; i < warnings->count; i++) {
        const char *code = warnings->items[i].code;

        if (!vx_strictness_allows(results->gate_state.strictness, code) &&
            is_first_with_code(warnings, i))
            vx_message(logger, VMAFX_ERROR,
                       LABEL_FORMAT "failed the gate " VX_STRICT_GATE
                                    ": there is a warning with the code %s; to accept it, set "
                                    "allow=%s",
                       LABEL(results), code, code);
    }
}

bool vx_summary_log_verdicts(const VmafxLogger *logger, VxResults *results, const VxStats *stats)
{
    VxGateState *state = &results->gate_state;
    const bool is_partial = vx_coverage_is_partial(stats->coverage);
    int count;
    const VmafxVerdict *verdicts = vx_gate_state_conclude(state, &stats->warnings, &count);
    bool all_passed = true;
    VxCoverageText buffer;
    const char *share = is_partial ? vx_coverage_text(&buffer, stats->coverage) : "";

    for (int i = 0; i < count; i++)
        all_passed &= verdicts[i].passed;
    for (int i = 0; i < state->count; i++)
        log_gate(logger, results, &verdicts[i], vx_gate_state_window_start(state, i));
    log_strict_gate(logger, results, &stats->warnings);
    if (count)
        vx_message(logger, VMAFX_INFO, LABEL_FORMAT "%s%s%s%s", LABEL(results),
                   all_passed ? "passed" : "failed",
                   vx_is_sample(stats->sample) ? " by a sample" : "", is_partial ? ", on " : "",
                   share);
    else if (is_partial)
        vx_message(logger, VMAFX_INFO, LABEL_FORMAT "scoring covered %s", LABEL(results), share);
    return all_passed;
}
