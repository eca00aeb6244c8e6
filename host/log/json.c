/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The JSON log, and JSON Lines, which has the same objects, one to a line. */

#include <math.h>

#include "host/log/description.h"
#include "host/log/json_writer.h"
#include "host/util/files.h"

#define FORMAT_VERSION 1
#define TIME_DECIMALS  6

/* The depth of the arrays whose entries wait in spools. */
#define FRAMES_DEPTH  2
#define WINDOWS_DEPTH 3

static void put_version(VxWriter *writer, const VxLogEnd *end)
{
    vx_json_string(writer, "version", vx_log_version(end));
    vx_json_fixed(writer, "fps", end->fps, 2);
}

static void put_frame(VxWriter *writer, const VmafxScores *scores)
{
    vx_json_integer(writer, "frameNum", scores->origin.frame);
    vx_json_open(writer, "metrics", '{');
    for (int i = 0; i < writer->results->nb_metrics; i++)
        if (!vx_writer_lacks(writer, i))
            vx_json_score(writer, writer->results->metrics[i].name, scores->values[i]);
    vx_json_close(writer, '}');
    if (writer->is_plain)
        return;
    vx_json_fixed(writer, "time", scores->origin.time, TIME_DECIMALS);
    vx_json_integer(writer, "refFrameNum", scores->origin.reference_frame);
}

/* Writes the pools of a window, or of the whole clip if `window` is NULL. */
static void put_pools(VxWriter *writer, const VxWindow *window)
{
    const VxResults *results = writer->results;

    vx_json_open(writer, "pooled_metrics", '{');
    for (int i = 0; i < results->nb_metrics; i++) {
        VxSeries *series = window ? &window->series[i] : &results->series[i];
        const int nb_pools = vx_has_logged_ranks(&results->metrics[i]) && !writer->is_plain
                                 ? VX_NB_MODEL_POOLS
                                 : VX_NB_LIBVMAF_POOLS;

        if (window)
            vx_json_open_flat(writer, results->metrics[i].name);
        else
            vx_json_open(writer, results->metrics[i].name, '{');
        for (int k = 0; k < nb_pools && !vx_writer_lacks(writer, i); k++)
            vx_json_score(writer, vx_logged_pools[k].name,
                          vx_series_pool(series, vx_logged_pools[k].pool));
        vx_json_close(writer, '}');
    }
    vx_json_close(writer, '}');
}

static void put_window(VxWriter *writer, const VxWindow *window)
{
    vx_json_fixed(writer, "start", window->start, TIME_DECIMALS);
    vx_json_fixed(writer, "end", window->end, TIME_DECIMALS);
    vx_json_integer(writer, "firstFrameNum", window->first_frame);
    vx_json_integer(writer, "lastFrameNum", window->last_frame);
    vx_json_integer(writer, "frames", (int64_t)window->series->count);
    put_pools(writer, window);
}

static void put_aggregates(VxWriter *writer)
{
    const VxResults *results = writer->results;

    vx_json_open(writer, "aggregate_metrics", '{');
    for (int i = 0; i < results->nb_aggregates; i++)
        vx_json_score(writer, results->metrics[results->nb_metrics + i].name,
                      vx_total_value(&results->totals[i]));
    vx_json_close(writer, '}');
}

static void put_warnings(VxWriter *writer, const VxWarnings *warnings)
{
    vx_json_open(writer, "warning_codes", '[');
    for (int i = 0; i < warnings->count; i++)
        vx_json_string(writer, NULL, warnings->items[i].code);
    vx_json_close(writer, ']');
    vx_json_open(writer, "warnings", '[');
    for (int i = 0; i < warnings->count; i++)
        vx_json_string(writer, NULL, warnings->items[i].text);
    vx_json_close(writer, ']');
}

/* With these, a reader can tell which warnings have failed a strict run. */
static void put_allowed(VxWriter *writer, const VxWarnings *warnings)
{
    const VxStrictness strictness = writer->results->gate_state.strictness;

    if (!strictness.is_on)
        return;
    vx_json_open(writer, "warnings_allowed", '[');
    for (int i = 0; i < warnings->count; i++)
        vx_json_bool(writer, NULL, vx_strictness_allows(strictness, warnings->items[i].code));
    vx_json_close(writer, ']');
}

static void put_gates(VxWriter *writer, const VmafxVerdict *verdicts, int count)
{
    if (!count)
        return;
    vx_json_open(writer, "gates", '[');
    for (int i = 0; i < count; i++) {
        const double start = vx_gate_state_window_start(&writer->results->gate_state, i);

        vx_json_open_flat(writer, NULL);
        vx_json_string(writer, "fail_if", verdicts[i].gate);
        vx_json_score(writer, "value", verdicts[i].value);
        vx_json_fixed(writer, "limit", verdicts[i].limit, vx_max(writer->precision, TIME_DECIMALS));
        vx_json_bool(writer, "passed", verdicts[i].passed);
        if (!isnan(start))
            vx_json_fixed(writer, "window_start", start, TIME_DECIMALS);
        vx_json_close(writer, '}');
    }
    vx_json_close(writer, ']');
}

static void put_results(VxWriter *writer, const VxLogEnd *end)
{
    put_pools(writer, NULL);
    put_aggregates(writer);
    if (end->libvmaf_version)
        return;
    vx_json_open(writer, "vmafx", '{');
    vx_json_integer(writer, "format", FORMAT_VERSION);
    vx_describe_run(writer, end->stats);
    put_warnings(writer, &end->stats->warnings);
    put_allowed(writer, &end->stats->warnings);
    put_gates(writer, end->verdicts, end->nb_verdicts);
    if (end->windows) {
        vx_json_open(writer, "windows", '[');
        writer->failed |= !vx_copy_file(writer->file, end->windows);
        vx_json_close(writer, ']');
    }
    vx_json_close(writer, '}');
}

static void write_head(VxWriter *writer, const VxLogEnd *end)
{
    vx_json_open(writer, NULL, '{');
    put_version(writer, end);
    vx_json_open(writer, "frames", '[');
}

static void open_spooled(VxWriter *writer, int depth, bool first)
{
    writer->depth = depth;
    writer->has_entry = !first;
    vx_json_open(writer, NULL, '{');
}

static void write_frame(VxWriter *writer, const VmafxScores *scores, bool first)
{
    open_spooled(writer, FRAMES_DEPTH, first);
    put_frame(writer, scores);
    vx_json_close(writer, '}');
}

static void write_window(VxWriter *writer, const VxWindow *window, bool first)
{
    open_spooled(writer, WINDOWS_DEPTH, first);
    put_window(writer, window);
    vx_json_close(writer, '}');
}

static void write_tail(VxWriter *writer, const VxLogEnd *end)
{
    vx_json_close(writer, ']');
    put_results(writer, end);
    vx_json_close(writer, '}');
}

const VxLogFormat vx_log_json = {
    .name = "json",
    .head = write_head,
    .frame = write_frame,
    .window = write_window,
    .tail = write_tail,
};

static void open_line(VxWriter *writer, const char *type)
{
    vx_json_open_flat(writer, NULL);
    vx_json_string(writer, "type", type);
    if (writer->results->label)
        vx_json_string(writer, "rendition", writer->results->label);
}

static void write_frame_line(VxWriter *writer, const VmafxScores *scores, bool first)
{
    (void)first;
    open_line(writer, "frame");
    put_frame(writer, scores);
    vx_json_close(writer, '}');
}

static void write_window_line(VxWriter *writer, const VxWindow *window, bool first)
{
    (void)first;
    open_line(writer, "window");
    put_window(writer, window);
    vx_json_close(writer, '}');
}

static void write_warning_line(VxWriter *writer, const char *code, const char *text)
{
    open_line(writer, "warning");
    vx_json_string(writer, "text", text);
    vx_json_string(writer, "code", code);
    vx_json_close(writer, '}');
}

static void write_summary_line(VxWriter *writer, const VxLogEnd *end)
{
    open_line(writer, "summary");
    put_version(writer, end);
    put_results(writer, end);
    vx_json_close(writer, '}');
}

const VxLogFormat vx_log_jsonl = {
    .name = "jsonl",
    .is_live = true,
    .frame = write_frame_line,
    .window = write_window_line,
    .warning = write_warning_line,
    .tail = write_summary_line,
};
