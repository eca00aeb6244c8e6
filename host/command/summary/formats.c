/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/summary/formats.h"

#include <string.h>

#include "host/results/strict.h"
#include "host/util/number.h"

const char *const vx_column_names[VX_NB_COLUMNS] = {
    "Rendition", "Verdict", "Size", "Metric", "Bitrate", "Mean", "1st pct.", "Min", "Max",
};

static const char *describe_strict_gate(VxStrings *strings, const json_t *warnings)
{
    char codes[400] = "";

    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const json_t *warning = json_array_get(warnings, i);

        if (!json_is_true(json_object_get(warning, "allowed")))
            vx_list_append(codes, sizeof(codes), vx_text_at(warning, "code"));
    }
    if (!*codes)
        return "no warning counts against it";
    return vx_strings_add(strings, "these warnings are not allowed: %s", codes);
}

const char *vx_gate_text(VxStrings *strings, const json_t *rendition, const json_t *gate)
{
    const json_t *value = json_object_get(gate, "value");
    const json_t *start = json_object_get(gate, "window_start");
    const char *digits = "not a number";
    VxNumberText time;

    if (*vx_text_at(gate, "text")) /* as the gates of a comparison have */
        return vx_text_at(gate, "text");
    if (!strcmp(vx_text_at(gate, "fail_if"), VX_STRICT_GATE))
        return describe_strict_gate(strings, json_object_get(rendition, "warnings"));
    if (json_is_number(value))
        digits = vx_strings_add(strings, "%.*g", VX_SUMMARY_DIGITS, json_number_value(value));
    return vx_strings_add(strings, "the value is %s and the limit %.*g%s%s", digits,
                          VX_SUMMARY_DIGITS, json_number_value(json_object_get(gate, "limit")),
                          start ? ", in the window from " : "",
                          start ? vx_format_time(&time, json_number_value(start)) : "");
}

static void add_size(VxStrings *cells, const json_t *rendition)
{
    const json_int_t width = json_integer_value(json_object_get(rendition, "width"));
    const json_int_t height = json_integer_value(json_object_get(rendition, "height"));
    const double rate = json_number_value(json_object_get(rendition, "frame_rate"));

    if (width && rate)
        vx_strings_add(cells, "%lldx%lld, %.5g fps", (long long)width, (long long)height, rate);
    else if (width)
        vx_strings_add(cells, "%lldx%lld", (long long)width, (long long)height);
    else
        vx_strings_add(cells, "%s", "");
}

static void add_number(VxStrings *cells, const json_t *value, double unit, int decimals,
                       const char *suffix)
{
    if (json_is_number(value))
        vx_strings_add(cells, "%.*f%s", decimals, json_number_value(value) / unit, suffix);
    else
        vx_strings_add(cells, "%s", "");
}

void vx_list_cells(VxStrings *cells, const json_t *rendition)
{
    static const char *const shown_pools[] = { "mean", "p1", "min", "max" };
    const char *metric = vx_text_at(rendition, "metric");
    const json_t *pools = json_object_get(json_object_get(rendition, "pooled_metrics"), metric);
    VxVerdictText verdict;
    VxTally tally = { 0 };

    vx_tally_add(&tally, rendition);
    vx_strings_add(cells, "%s", vx_text_at(rendition, "rendition"));
    vx_strings_add(cells, "%s", vx_tally_verdict(&verdict, &tally));
    add_size(cells, rendition);
    vx_strings_add(cells, "%s", metric);
    add_number(cells, json_object_get(rendition, "bitrate"), 1000, 0, " kb/s");
    for (int i = 0; i < VX_COUNT(shown_pools); i++)
        add_number(cells, json_object_get(pools, shown_pools[i]), 1, 3, "");
}

static void list_changes(VxStrings *findings, const json_t *rendition)
{
    const json_t *comparison = json_object_get(rendition, "comparison");
    const char *metric = vx_text_at(rendition, "metric");
    const json_t *figures = json_object_get(json_object_get(comparison, "metrics"), metric);
    json_t *move;
    size_t i;

    if (vx_number_at(figures, "change"))
        vx_strings_add(findings,
                       "%s: the mean of %s was %.3f in the baseline, and changes by %+.4g",
                       vx_text_at(comparison, "verdict"), metric, vx_number_at(figures, "baseline"),
                       vx_number_at(figures, "change"));
    json_array_foreach (json_object_get(comparison, "moves"), i, move)
        vx_strings_add(findings, "%s", json_string_value(move));
}

void vx_list_findings(VxStrings *findings, const json_t *rendition)
{
    const json_t *gates = json_object_get(rendition, "gates");
    const json_t *warnings = json_object_get(rendition, "warnings");
    VxStrings strings = { 0 };

    for (size_t i = 0; i < json_array_size(gates); i++) {
        const json_t *gate = json_array_get(gates, i);

        if (!json_is_true(json_object_get(gate, "passed")))
            vx_strings_add(findings, "failed the gate %s: %s", vx_text_at(gate, "fail_if"),
                           vx_gate_text(&strings, rendition, gate));
    }
    list_changes(findings, rendition);
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const json_t *warning = json_array_get(warnings, i);

        vx_strings_add(findings, "warning (%s): %s", vx_text_at(warning, "code"),
                       vx_text_at(warning, "text"));
    }
    findings->failed |= !vx_finish_strings(&strings);
}

bool vx_finish_strings(VxStrings *strings)
{
    const bool failed = strings->failed;

    vx_strings_free(strings);
    if (failed)
        errno = ENOMEM;
    return !failed;
}
