/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/results/gates.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "host/results/metric_name.h"
#include "host/results/results.h"
#include "host/system/runtime.h"
#include "host/util/message.h"
#include "host/util/number.h"

#define BLANKS       " \t\r\n"
#define WORST_WINDOW "worst_window"

typedef struct Labels {
    const char *const *names;
    int count;
} Labels;

static char *trim(char *text)
{
    size_t length = strlen(text += strspn(text, BLANKS));

    while (length && strchr(BLANKS, text[length - 1]))
        text[--length] = 0;
    return text;
}

/*
 * Takes "label/" off the front of a gate. A label may hold any character, so the text is compared
 * with the known labels, and the longest match counts.
 */
static char *take_label(VxGate *gate, char *text, Labels labels)
{
    size_t longest = 0;

    for (int i = 0; i < labels.count; i++) {
        const size_t length = strlen(labels.names[i]);

        if (length > longest && !strncmp(text, labels.names[i], length) && text[length] == '/')
            longest = length;
    }
    if (!longest)
        return text;
    text[longest] = 0;
    gate->label = text;
    return text + longest + 1;
}

static int refuse_label(const char *label, int length, Labels labels, VxError *error)
{
    char known[320] = "";

    if (!labels.count)
        return vx_fail(error, "there is no rendition '%.*s'; the only encode has no label", length,
                       label);
    for (int i = 0; i < labels.count; i++)
        vx_list_append(known, sizeof(known), labels.names[i]);
    return vx_fail(error, "there is no rendition '%.*s'; there are %s", length, label, known);
}

static int parse_pool(VxGate *gate, const char *end, Labels labels, VxError *error)
{
    char *name = strndup(gate->text, end - gate->text);
    const char *slash;
    int ret = 0;

    if (!name)
        return vx_fail_memory(error);
    if ((slash = strrchr(name, '/')))
        ret = refuse_label(name, (int)(slash - name), labels, error);
    else if (!strcasecmp(trim(name), WORST_WINDOW))
        gate->is_of_windows = true;
    else if (!strcasecmp(trim(name), VX_AGGREGATE))
        gate->is_of_aggregate = true;
    else if (vx_pool_parse(&gate->pool, trim(name), error) < 0)
        ret = vx_fail(error,
                      "unknown pool '%s'; there are " VX_POOL_NAMES ", and " WORST_WINDOW
                      " and " VX_AGGREGATE,
                      trim(name));
    free(name);
    return ret;
}

/* A metric's name may hold any character, so it ends at the last closing bracket. */
static int parse_gate(VxGate *gate, Labels labels, VxError *error)
{
    const char *open = strchr(gate->text, '('), *close = strrchr(gate->text, ')');
    const char *rest = close ? close + 1 + strspn(close + 1, BLANKS) : "";

    if (!open || close < open || (*rest != '<' && *rest != '>'))
        return vx_fail(error, "a gate looks like mean(vmaf)<93 or 360p/max(cambi)>5");
    gate->below = *rest++ == '<';
    gate->or_equal = *rest == '=';
    rest += gate->or_equal;
    if (!vx_parse_number(rest + strspn(rest, BLANKS), &gate->limit))
        return vx_fail(error, "its limit is not a number");
    if (!(gate->metric = strndup(open + 1, close - open - 1)))
        return vx_fail_memory(error);
    return parse_pool(gate, open, labels, error);
}

static int parse_gates(VmafxGates *gates, Labels labels, VxError *error)
{
    char *state;

    for (char *item = strtok_r(gates->text, "|", &state); item;
         item = strtok_r(NULL, "|", &state)) {
        VxGate *gate = &gates->gates[gates->count++];
        int ret;

        gate->text = take_label(gate, trim(item), labels);
        if ((ret = parse_gate(gate, labels, error)) < 0)
            return vx_error_context(ret, error, "gate '%s'", gate->text);
    }
    /* An empty list is refused, so that an unset variable in a script cannot pass every encode. */
    return gates->count ? 0 : vx_fail(error, "the list of gates is empty");
}

int vmafx_gates_parse(VmafxGates **gates, const char *text, const char *const *labels,
                      int nb_labels, const VmafxLogger *logger)
{
    size_t most = 1;
    VxError error;
    int ret;

    VX_REQUIRE(logger, gates != NULL);
    *gates = NULL;
    VX_REQUIRE(logger, text != NULL);
    VX_REQUIRE(logger, nb_labels >= 0);
    VX_REQUIRE(logger, labels != NULL || nb_labels == 0);
    for (int i = 0; i < nb_labels; i++)
        VX_REQUIRE(logger, labels[i] != NULL);

    for (const char *c = text; *c; c++)
        most += *c == '|';
    *gates = calloc(1, sizeof(**gates) + most * sizeof(VxGate));
    if (*gates && ((*gates)->text = strdup(text)))
        ret = parse_gates(*gates, (Labels){ labels, nb_labels }, &error);
    else
        ret = vx_fail_memory(&error);
    if (ret < 0)
        vmafx_gates_free(gates);
    return vx_log_error(logger, ret, &error);
}

void vmafx_gates_free(VmafxGates **gates)
{
    if (!gates || !*gates)
        return;
    for (int i = 0; i < (*gates)->count; i++)
        free((*gates)->gates[i].metric);
    free((*gates)->text);
    free(*gates);
    *gates = NULL;
}

static const VxGate *find_window_gate(const VmafxGates *gates)
{
    for (int i = 0; gates && i < gates->count; i++)
        if (gates->gates[i].is_of_windows)
            return &gates->gates[i];
    return NULL;
}

bool vx_gates_need_windows(const VmafxGates *gates)
{
    return find_window_gate(gates);
}

int vx_gates_check_window(const VmafxGates *gates, double window, VxError *error)
{
    const VxGate *gate = find_window_gate(gates);

    if (!gate || window)
        return 0;
    return vx_fail(error,
                   "gate '%s': the windows have no duration; set window=2s, or for the command "
                   "--window 2s",
                   gate->text);
}

static int refuse_metric(const VxGate *gate, const VmafxMetric *metrics, int nb_metrics,
                         VxError *error)
{
    char known[400] = "";

    /* The list runs backwards, so that models, which come last, fit into it. */
    for (int i = nb_metrics - 1; i >= 0; i--)
        if (metrics[i].kind != VMAFX_METRIC_MEMBER)
            vx_list_append(known, sizeof(known), metrics[i].name);
    if (!nb_metrics)
        return vx_fail(error,
                       "gate '%s': the run has no aggregates; they come from the features xpsnr "
                       "and psnr:enable_apsnr=true",
                       gate->text);
    return vx_fail(error, "gate '%s': no %s is called '%s'; there are %s", gate->text,
                   gate->is_of_aggregate ? VX_AGGREGATE : "metric", gate->metric, known);
}

static int add_gate(VxGateState *state, const VxGate *gate, const VxResults *results,
                    VxError *error)
{
    const VmafxMetric *metrics =
        results->metrics + (gate->is_of_aggregate ? results->nb_metrics : 0);
    const int count = gate->is_of_aggregate ? results->nb_aggregates : results->nb_metrics;
    const int metric = vx_find_metric(metrics, count, gate->metric);

    if (metric < 0)
        return refuse_metric(gate, metrics, count, error);
    if (vx_pool_needs_ranks(gate->pool))
        state->series[metric].ranked = true;
    state->gates[state->count++] = (struct VxGateSeries){ gate, metric };
    return 0;
}

int vx_gate_state_init(VxGateState *state, const VmafxGates *gates, VxResults *results,
                       VxError *error)
{
    const int count = gates ? gates->count : 0;
    int ret = 0;

    state->series = results->series;
    state->totals = results->totals;
    state->windows = &results->windows;
    state->gates = calloc(count + 1, sizeof(*state->gates));
    state->verdicts = calloc(count + 1, sizeof(*state->verdicts));
    if (!state->gates || !state->verdicts)
        return vx_fail_memory(error);

    for (int i = 0; i < count && ret >= 0; i++) {
        const char *label = gates->gates[i].label;

        if (!label || (results->label && !strcmp(label, results->label)))
            ret = add_gate(state, &gates->gates[i], results, error);
    }
    return ret < 0 ? ret : vx_gates_check_window(gates, results->windows.duration, error);
}

/* NaN passes no gate. */
static bool passes(const VxGate *gate, double value)
{
    if (value == gate->limit)
        return !gate->or_equal;
    return gate->below ? value > gate->limit : value < gate->limit;
}

/* The worst window is the one that is furthest on the gate's failing side. */
static double find_value(VxGateState *state, const VxGate *gate, int metric)
{
    VxSeries means;

    if (gate->is_of_aggregate)
        return vx_total_value(&state->totals[metric]);
    /* libvmaf's minimum and maximum overlook a NaN, but a gate must not. */
    if (isnan(state->series[metric].sum))
        return NAN;
    if (!gate->is_of_windows)
        return vx_series_pool(&state->series[metric], gate->pool);
    means = vx_windows_means(state->windows, metric);
    return vx_series_pool(&means, (VmafxPool){ gate->below ? VMAFX_POOL_MIN : VMAFX_POOL_MAX, 0 });
}

double vx_gate_state_window_start(const VxGateState *state, int index)
{
    const struct VxGateSeries *entry = &state->gates[index];
    VxSeries means;

    if (index == state->count || !entry->gate->is_of_windows)
        return NAN;
    means = vx_windows_means(state->windows, entry->metric);
    if (!means.count || isnan(means.sum))
        return NAN;
    return entry->gate->below ? means.min_time : means.max_time;
}

const VmafxVerdict *vx_gate_state_verdicts(VxGateState *state, int *count)
{
    for (int i = 0; i < state->count; i++) {
        const VxGate *gate = state->gates[i].gate;
        const double value = find_value(state, gate, state->gates[i].metric);

        state->verdicts[i] = (VmafxVerdict){
            .gate = gate->text,
            .value = value,
            .limit = gate->limit,
            .passed = passes(gate, value),
        };
    }
    *count = state->count;
    return state->verdicts;
}

const VmafxVerdict *vx_gate_state_conclude(VxGateState *state, const VxWarnings *warnings,
                                           int *count)
{
    const int nb_warnings = vx_strictness_count(state->strictness, warnings);

    vx_gate_state_verdicts(state, count);
    if (state->strictness.is_on)
        state->verdicts[(*count)++] =
            (VmafxVerdict){ .gate = VX_STRICT_GATE, .value = nb_warnings, .passed = !nb_warnings };
    return state->verdicts;
}

void vx_gate_state_free(VxGateState *state)
{
    free(state->gates);
    free(state->verdicts);
}
