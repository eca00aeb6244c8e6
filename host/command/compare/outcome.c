/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/compare/outcome.h"

#include <stdlib.h>

#include "host/command/json_file.h"
#include "host/command/report/utf8.h"

const char *const vx_outcome_columns[VX_NB_OUTCOME_COLUMNS] = {
    "rendition", "metric", "baseline", "new", "change", "worst frame", "bitrate", "verdict",
};

const char *vx_outcome_word(VxOutcomeKind kind)
{
    static const char *const words[VX_NB_OUTCOME_KINDS] = {
        [VX_EQUAL] = "equal",     [VX_WITHIN_LIMITS] = "passed", [VX_BETTER] = "better",
        [VX_ADDED] = "new",       [VX_DIFFERS] = "differs",      [VX_REGRESSED] = "regression",
        [VX_MISSING] = "missing", [VX_NOT_COMPARED] = "error",
    };

    return words[kind];
}

void vx_outcome_add_gate(VxOutcome *outcome, const char *name, double value, double limit,
                         bool has_passed, const char *text)
{
    vx_json_append(&outcome->gates,
                   json_pack("{s:o, s:o, s:f, s:b, s:o}", "fail_if", vx_json_text(name), "value",
                             vx_json_number(value), "limit", limit, "passed", has_passed, "text",
                             vx_json_text(text)));
    if (!has_passed && outcome->kind < VX_DIFFERS)
        outcome->kind = VX_REGRESSED;
}

void vx_outcome_list_findings(VxStrings *findings, const VxOutcome *outcome)
{
    json_t *gate;
    size_t i;

    json_array_foreach (outcome->gates, i, gate)
        if (!json_is_true(json_object_get(gate, "passed")))
            vx_strings_add(findings, "failed the gate %s: %s", vx_text_at(gate, "fail_if"),
                           vx_text_at(gate, "text"));
    for (int k = 0; k < outcome->moves.count; k++)
        vx_strings_add(findings, "%s", outcome->moves.items[k]);
}

int vx_outcome_check(const VxOutcome *outcome, VxError *error)
{
    if (!outcome->gates || !outcome->figures || outcome->cells.failed || outcome->moves.failed)
        return vx_fail_memory(error);
    return 0;
}

void vx_outcome_free(VxOutcome *outcome)
{
    vx_difference_free(&outcome->difference);
    json_decref(outcome->gates);
    json_decref(outcome->figures);
    vx_strings_free(&outcome->cells);
    vx_strings_free(&outcome->moves);
    free(outcome->charts);
}
