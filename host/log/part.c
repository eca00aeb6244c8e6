/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/log/part.h"

#include <inttypes.h>
#include <math.h>

#include "host/log/alignment.h"
#include "host/log/description.h"
#include "host/log/json_writer.h"

const char *const vx_metric_kinds[VX_NB_METRIC_KINDS] = {
    [VMAFX_METRIC_MODEL] = "model",         [VMAFX_METRIC_FEATURE] = "feature",
    [VMAFX_METRIC_MODEL_INPUT] = "input",   [VMAFX_METRIC_MEMBER] = "member",
    [VMAFX_METRIC_STATISTIC] = "statistic",
};

const char *const vx_total_keys[VX_NB_TOTAL_KINDS] = {
    [VX_TOTAL_OF_SQUARES] = "squared_error",
    [VX_TOTAL_OF_ROOTS] = "root_error",
};

static void put_metrics(VxWriter *writer)
{
    const VxResults *results = writer->results;

    vx_json_open(writer, "metrics", '[');
    for (int i = 0; i < results->nb_metrics; i++) {
        vx_json_open_flat(writer, NULL);
        vx_json_string(writer, "name", results->metrics[i].name);
        vx_json_string(writer, "kind", vx_metric_kinds[results->metrics[i].kind]);
        vx_json_bool(writer, "lower_is_better", results->metrics[i].lower_is_better);
        vx_json_close(writer, '}');
    }
    vx_json_close(writer, ']');
}

static void put_totals(VxWriter *writer)
{
    const VxResults *results = writer->results;

    vx_json_open(writer, "totals", '[');
    for (int i = 0; i < results->nb_aggregates; i++) {
        const VxTotal *total = &results->totals[i];
        char digits[33];

        snprintf(digits, sizeof(digits), "%016" PRIx64 "%016" PRIx64, total->high, total->low);
        vx_json_open_flat(writer, NULL);
        vx_json_string(writer, "name", results->metrics[results->nb_metrics + i].name);
        vx_json_string(writer, vx_total_keys[total->kind], digits);
        vx_json_integer(writer, "peak", (int64_t)total->peak);
        vx_json_integer(writer, "samples", (int64_t)total->samples);
        vx_json_close(writer, '}');
    }
    vx_json_close(writer, ']');
}

static void put_finding(VxWriter *writer, const VxWarning *warning, const char *key,
                        const char *code_key)
{
    if (!warning)
        return;
    vx_json_string(writer, key, warning->text);
    vx_json_string(writer, code_key, warning->code);
}

/* The content check's findings stand apart, since merging keeps only one part's. */
static void put_warnings(VxWriter *writer, const VxWarnings *warnings)
{
    vx_json_open(writer, "warning_codes", '[');
    for (int i = 0; i < warnings->count; i++)
        if (warnings->items[i].finding == VX_FINDING_NONE)
            vx_json_string(writer, NULL, warnings->items[i].code);
    vx_json_close(writer, ']');
    vx_json_open(writer, "warnings", '[');
    for (int i = 0; i < warnings->count; i++)
        if (warnings->items[i].finding == VX_FINDING_NONE)
            vx_json_string(writer, NULL, warnings->items[i].text);
    vx_json_close(writer, ']');
    put_finding(writer, vx_warnings_find(warnings, VX_FINDING_MISMATCH), "mismatch",
                "mismatch_code");
    put_finding(writer, vx_warnings_find(warnings, VX_FINDING_DOUBT), "doubt", "doubt_code");
}

static void put_frame_types(VxWriter *writer, const VxStats *stats)
{
    vx_json_open(writer, "frame_types", '[');
    for (int i = 0; i < VX_COUNT(stats->frame_types); i++) {
        vx_json_open_flat(writer, NULL);
        vx_json_integer(writer, "left_out", stats->frame_types[i][0]);
        vx_json_integer(writer, "scored", stats->frame_types[i][1]);
        vx_json_close(writer, '}');
    }
    vx_json_close(writer, ']');
}

static void write_head(VxWriter *writer, const VxLogEnd *end)
{
    vx_json_open(writer, NULL, '{');
    vx_json_string(writer, "version", vmafx_version());
    vx_json_fixed(writer, "fps", end->fps, 2);
    vx_describe_run(writer, end->stats);
    put_metrics(writer);
    vx_json_integer(writer, "pairs", writer->results->nb_pairs);
    put_totals(writer);
    put_frame_types(writer, end->stats);
    put_warnings(writer, &end->stats->warnings);
    vx_json_value(writer, "alignment", vx_alignment_to_json(&end->stats->alignment));
    vx_json_open_flat(writer, "read");
    vx_json_integer(writer, "distorted", end->stats->nb_distorted);
    vx_json_integer(writer, "reference", end->stats->nb_reference);
    vx_json_close(writer, '}');
    vx_json_close(writer, '}');
    fputc('[', writer->file);
}

static const char *exact_text(VxWriter *writer, double value)
{
    if (!value && signbit(value))
        return "-0.0"; /* -0 would be read as an integer, and lose its sign */
    if (isnan(value))
        return "\"nan\"";
    if (isinf(value))
        return value > 0 ? "\"inf\"" : "\"-inf\"";
    return vx_format_exact(&writer->number, value);
}

static void write_row(VxWriter *writer, const VmafxScores *scores, bool first)
{
    const double *values = scores->values ? scores->values : scores->witnessed;

    fprintf(writer->file, "%s\n[%" PRId64 ",%" PRId64 ",%s,%d", first ? "" : ",",
            scores->origin.frame, scores->origin.reference_frame,
            exact_text(writer, scores->origin.time),
            (scores->values ? VX_ROW_IS_LOGGED : 0) | (scores->witnessed ? VX_ROW_IS_SEAM : 0));
    for (int i = 0; values && i < writer->results->nb_metrics; i++)
        fprintf(writer->file, ",%s", exact_text(writer, values[i]));
    fputc(']', writer->file);
}

static void write_tail(VxWriter *writer, const VxLogEnd *end)
{
    (void)end;
    fputs("\n]", writer->file);
}

const VxLogFormat vx_log_part = {
    .name = "part",
    .takes_seam_frames = true,
    .head = write_head,
    .frame = write_row,
    .tail = write_tail,
};
