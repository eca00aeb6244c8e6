/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The JSON log, and JSON Lines, which has the same objects, one to a line. */

#include "config.h"
#include "host/log/destination.h"
#include "host/log/json_writer.h"

#define FORMAT_VERSION 1
#define TIME_DECIMALS  6

/* The depth of the arrays whose entries wait in spools. */
#define FRAMES_DEPTH  2
#define WINDOWS_DEPTH 3

static void put_version(VxWriter *writer, const VxSummary *summary)
{
    vx_json_string(writer, "version", "vmafx " PACKAGE_VERSION);
    vx_json_fixed(writer, "fps", summary->fps, 2);
}

static void put_frame(VxWriter *writer, const VmafxScores *scores)
{
    vx_json_integer(writer, "frameNum", scores->origin.frame);
    vx_json_open(writer, "metrics", '{');
    for (int i = 0; i < writer->table->nb_metrics; i++)
        vx_json_score(writer, writer->table->metrics[i].name, scores->values[i]);
    vx_json_close(writer, '}');
    if (writer->is_plain)
        return;
    vx_json_fixed(writer, "time", scores->origin.time, TIME_DECIMALS);
    vx_json_integer(writer, "refFrameNum", scores->origin.reference_frame);
}

/* Of a window, or with NULL of the whole clip. */
static void put_pools(VxWriter *writer, const VxWindow *window)
{
    const VxTable *table = writer->table;

    vx_json_open(writer, "pooled_metrics", '{');
    for (int i = 0; i < table->nb_metrics; i++) {
        VxSeries *series = window ? &window->series[i] : &table->columns[i].series;
        const int nb_pools =
            table->columns[i].model && !writer->is_plain ? VX_NB_MODEL_POOLS : VX_NB_LIBVMAF_POOLS;

        if (window)
            vx_json_open_flat(writer, table->metrics[i].name);
        else
            vx_json_open(writer, table->metrics[i].name, '{');
        for (int k = 0; k < nb_pools; k++)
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
    const VxTable *table = writer->table;

    vx_json_open(writer, "aggregate_metrics", '{');
    for (int i = table->nb_metrics; i < table->nb_columns; i++)
        vx_json_score(writer, table->metrics[i].name, *table->columns[i].output);
    vx_json_close(writer, '}');
}

static void put_models(VxWriter *writer, const VmafxMetrics *metrics)
{
    vx_json_open(writer, "models", '[');
    for (const VxModel *model = metrics->models; model != metrics->models + metrics->nb_models;
         model++) {
        vx_json_open_flat(writer, NULL);
        vx_json_string(writer, "name", model->name);
        vx_json_string(writer, "source", model->source);
        vx_json_string(writer, "sha256", model->sha256);
        vx_json_bool(writer, "transform", model->transform.present && model->transform.enabled);
        vx_json_bool(writer, "clip", model->clip);
        vx_json_close(writer, '}');
    }
    vx_json_close(writer, ']');
}

static void put_input(VxWriter *writer, const char *role, const VmafxFormat *format)
{
    vx_json_open_flat(writer, role);
    vx_json_integer(writer, "width", format->width);
    vx_json_integer(writer, "height", format->height);
    vx_json_integer(writer, "depth", format->depth);
    vx_json_string(writer, "pix_fmt", format->name);
    vx_json_close(writer, '}');
}

static void put_inputs(VxWriter *writer, const VxPlan *plan)
{
    static const char *const scalers[] = {
        [VMAFX_SCALE_BICUBIC] = "bicubic",
        [VMAFX_SCALE_LANCZOS] = "lanczos",
        [VMAFX_SCALE_BILINEAR] = "bilinear",
        [VMAFX_SCALE_NONE] = "bicubic",
    };

    put_input(writer, "distorted", &plan->formats[VX_DISTORTED]);
    put_input(writer, "reference", &plan->formats[VX_REFERENCE]);
    vx_json_string(writer, "scale", plan->nb_scalings ? scalers[plan->scale] : "none");
}

static void put_pairing(VxWriter *writer, const VxSummary *summary)
{
    const VmafxRunReport *report = summary->report;

    vx_json_open_flat(writer, "frames");
    vx_json_integer(writer, "scored", summary->scorer->scored);
    vx_json_integer(writer, "repeated", report->repeated);
    vx_json_integer(writer, "skipped", report->skipped);
    vx_json_integer(writer, "unpaired", report->unpaired);
    vx_json_close(writer, '}');
    vx_json_string(writer, "pair", report->by_index ? "index" : "timestamp");
    vx_json_integer(writer, "offset", report->offset);
    vx_json_open(writer, "warnings", '[');
    for (int i = 0; i < report->nb_warnings; i++)
        vx_json_string(writer, NULL, report->warnings[i]);
    vx_json_close(writer, ']');
}

static void put_gates(VxWriter *writer, VmafxScorer *scorer)
{
    int count;
    const VmafxVerdict *verdicts = vmafx_scorer_verdicts(scorer, &count);

    if (!count)
        return;
    vx_json_open(writer, "gates", '[');
    for (int i = 0; i < count; i++) {
        vx_json_open_flat(writer, NULL);
        vx_json_string(writer, "fail_if", verdicts[i].gate);
        vx_json_score(writer, "value", verdicts[i].value);
        vx_json_fixed(writer, "limit", verdicts[i].limit, vx_max(writer->precision, TIME_DECIMALS));
        vx_json_bool(writer, "passed", verdicts[i].passed);
        vx_json_close(writer, '}');
    }
    vx_json_close(writer, ']');
}

static void put_results(VxWriter *writer, const VxSummary *summary)
{
    VmafxScorer *scorer = summary->scorer;

    put_pools(writer, NULL);
    put_aggregates(writer);
    vx_json_open(writer, "vmafx", '{');
    vx_json_integer(writer, "format", FORMAT_VERSION);
    if (scorer->label)
        vx_json_string(writer, "rendition", scorer->label);
    vx_json_string(writer, "backend", scorer->queue->backend);
    put_models(writer, scorer->plan.metrics);
    put_inputs(writer, &scorer->plan);
    put_pairing(writer, summary);
    put_gates(writer, scorer);
    if (summary->windows) {
        vx_json_open(writer, "windows", '[');
        writer->failed |= !vx_copy_file(writer->file, summary->windows);
        vx_json_close(writer, ']');
    }
    vx_json_close(writer, '}');
}

static void write_head(VxWriter *writer, const VxSummary *summary)
{
    vx_json_open(writer, NULL, '{');
    put_version(writer, summary);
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

static void write_tail(VxWriter *writer, const VxSummary *summary)
{
    vx_json_close(writer, ']');
    put_results(writer, summary);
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
    if (writer->scorer->label)
        vx_json_string(writer, "rendition", writer->scorer->label);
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

static void write_warning_line(VxWriter *writer, const char *text)
{
    open_line(writer, "warning");
    vx_json_string(writer, "text", text);
    vx_json_close(writer, '}');
}

static void write_summary_line(VxWriter *writer, const VxSummary *summary)
{
    open_line(writer, "summary");
    put_version(writer, summary);
    put_results(writer, summary);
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
