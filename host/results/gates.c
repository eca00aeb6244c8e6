/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/results/gates.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "host/util/message.h"
#include "host/util/number.h"

#define BLANKS " \t\r\n"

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
static char *take_label(VxGate *gate, char *text, const char *const *labels, int nb_labels)
{
    size_t longest = 0;

    for (int i = 0; i < nb_labels; i++) {
        const size_t length = strlen(labels[i]);

        if (length > longest && !strncmp(text, labels[i], length) && text[length] == '/')
            longest = length;
    }
    if (!longest)
        return text;
    text[longest] = 0;
    gate->label = text;
    return text + longest + 1;
}

static int parse_pool(VxGate *gate, const char *end, VxError *error)
{
    char *name = strndup(gate->text, end - gate->text);
    const char *slash;
    int ret;

    if (!name)
        return vx_fail_memory(error);
    if ((slash = strrchr(name, '/')))
        ret = vx_fail(error, "there is no rendition '%.*s'", (int)(slash - name), name);
    else
        ret = vx_pool_parse(&gate->pool, trim(name), error);
    free(name);
    return ret;
}

/* A metric's name may hold any character, so it ends at the last closing bracket. */
static int parse_gate(VxGate *gate, VxError *error)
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
    return parse_pool(gate, open, error);
}

static int parse_gates(VmafxGates *gates, const char *const *labels, int nb_labels, VxError *error)
{
    char *state;

    for (char *item = strtok_r(gates->text, "|", &state); item;
         item = strtok_r(NULL, "|", &state)) {
        VxGate *gate = &gates->gates[gates->count++];
        int ret;

        gate->text = take_label(gate, trim(item), labels, nb_labels);
        if ((ret = parse_gate(gate, error)) < 0)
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
        ret = parse_gates(*gates, labels, nb_labels, &error);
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

static int find_metric(int *index, const VxGate *gate, const VmafxMetric *metrics, int nb_metrics,
                       VxError *error)
{
    char known[400] = "";

    /* The search runs backwards, so that models, which come last, fit into the message's list. */
    for (int i = nb_metrics - 1; i >= 0; i--) {
        *index = i;
        if (!strcmp(metrics[i].name, gate->metric))
            return 0;
        if (metrics[i].kind != VMAFX_METRIC_MEMBER)
            vx_list_append(known, sizeof(known), metrics[i].name);
    }
    return vx_fail(error, "gate '%s': no metric is called '%s'; there are %s", gate->text,
                   gate->metric, known);
}

int vx_gate_state_init(VxGateState *state, const VmafxGates *gates, const char *label,
                       const VmafxMetric *metrics, VxSeries *series, int nb_metrics, VxError *error)
{
    if (!gates)
        return 0;
    state->gates = calloc(gates->count, sizeof(*state->gates));
    state->verdicts = calloc(gates->count, sizeof(*state->verdicts));
    if (!state->gates || !state->verdicts)
        return vx_fail_memory(error);

    for (const VxGate *gate = gates->gates; gate < gates->gates + gates->count; gate++) {
        int metric = 0, ret;

        if (gate->label && (!label || strcmp(gate->label, label) != 0))
            continue;
        if ((ret = find_metric(&metric, gate, metrics, nb_metrics, error)) < 0)
            return ret;
        series[metric].ranked |= vx_pool_needs_ranks(gate->pool);
        state->gates[state->count++] = (struct VxGateSeries){ gate, &series[metric] };
    }
    return 0;
}

/* NaN passes no gate. */
static bool passes(const VxGate *gate, double value)
{
    if (value == gate->limit)
        return !gate->or_equal;
    return gate->below ? value > gate->limit : value < gate->limit;
}

const VmafxVerdict *vx_gate_state_verdicts(VxGateState *state, int *count)
{
    for (int i = 0; i < state->count; i++) {
        const VxGate *gate = state->gates[i].gate;
        VxSeries *series = state->gates[i].series;
        /* libvmaf's minimum and maximum overlook a NaN, but a gate must not. */
        const double value = isnan(series->sum) ? NAN : vx_series_pool(series, gate->pool);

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

void vx_gate_state_free(VxGateState *state)
{
    free(state->gates);
    free(state->verdicts);
}
