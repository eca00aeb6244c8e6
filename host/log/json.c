/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Written by hand: the frames are streamed, and numbers have a fixed count of decimals. */

#include <inttypes.h>
#include <math.h>

#include "host/log/format.h"

#define FORMAT_VERSION 1

static void put_string(VxWriter *writer, const char *text)
{
    const char *plain = text; /* up to `text`, it needs no escape */

    fputc('"', writer->file);
    while (*text) {
        const int length = vx_utf8_length(text), byte = (uint8_t)*text;

        text += vx_max(length, 1);
        if (length && byte >= ' ' && byte != '"' && byte != '\\')
            continue;
        fprintf(writer->file, byte == '"' || byte == '\\' ? "%.*s\\%c" : "%.*s\\u%04x",
                (int)(text - 1 - plain), plain, length ? byte : 0xfffd);
        plain = text;
    }
    fputs(plain, writer->file);
    fputc('"', writer->file);
}

/* Starts the line of an array's or object's entry. */
static void put_entry(VxWriter *writer, int index, int indent)
{
    fprintf(writer->file, "%s\n%*s", index ? "," : "", indent, "");
}

static void put_key(VxWriter *writer, int index, int indent, const char *key)
{
    put_entry(writer, index, indent);
    put_string(writer, key);
    fputs(": ", writer->file);
}

static void put_score(VxWriter *writer, int index, int indent, const char *key, double value)
{
    put_key(writer, index, indent, key);
    fputs(isfinite(value) ? vx_score_text(writer, value) : "null", writer->file);
}

static void write_head(VxWriter *writer, const VxSummary *summary)
{
    fprintf(writer->file, "{\n  \"version\": \"vmafx %s\",\n  \"fps\": %s,\n  \"frames\": [",
            vmafx_version(), vx_format_fixed(&writer->number, summary->fps, 2));
}

static void write_frame(VxWriter *writer, const VmafxScores *scores, bool first)
{
    const VmafxOrigin *origin = &scores->origin;

    put_entry(writer, !first, 4);
    fprintf(writer->file, "{\n      \"frameNum\": %" PRId64 ",\n      \"metrics\": {",
            origin->frame);
    for (int i = 0; i < writer->table->nb_metrics; i++)
        put_score(writer, i, 8, writer->table->metrics[i].name, scores->values[i]);
    fprintf(writer->file,
            "\n      },\n      \"time\": %s,\n      \"refFrameNum\": %" PRId64 "\n    }",
            isfinite(origin->time) ? vx_format_fixed(&writer->number, origin->time, 6) : "null",
            origin->reference_frame);
}

static void write_pools(VxWriter *writer, VmafxScorer *scorer)
{
    const VxTable *table = writer->table;

    fputs("  \"pooled_metrics\": {", writer->file);
    for (int i = 0; i < table->nb_metrics; i++) {
        const int nb_pools = table->columns[i].model ? VX_NB_MODEL_POOLS : VX_NB_LIBVMAF_POOLS;

        put_key(writer, i, 4, table->metrics[i].name);
        fputc('{', writer->file);
        for (int k = 0; k < nb_pools; k++)
            put_score(writer, k, 6, vx_logged_pools[k].name,
                      vmafx_scorer_pool(scorer, i, vx_logged_pools[k].pool));
        fputs("\n    }", writer->file);
    }
    fputs("\n  },\n  \"aggregate_metrics\": {", writer->file);
    for (int i = table->nb_metrics; i < table->nb_columns; i++)
        put_score(writer, i - table->nb_metrics, 4, table->metrics[i].name,
                  *table->columns[i].output);
    fputs("\n  },\n", writer->file);
}

static void write_models(VxWriter *writer, const VmafxMetrics *metrics)
{
    fputs("    \"models\": [", writer->file);
    for (int i = 0; i < metrics->nb_models; i++) {
        const VxModel *model = &metrics->models[i];

        put_entry(writer, i, 6);
        fputs("{ \"name\": ", writer->file);
        put_string(writer, model->name);
        fputs(", \"source\": ", writer->file);
        put_string(writer, model->source);
        fprintf(writer->file, ", \"sha256\": \"%s\", \"transform\": %s, \"clip\": %s }",
                model->sha256,
                model->transform.present && model->transform.enabled ? "true" : "false",
                model->clip ? "true" : "false");
    }
    fputs("\n    ],\n", writer->file);
}

static void write_input(VxWriter *writer, const char *role, const VmafxFormat *format)
{
    fprintf(writer->file,
            "    \"%s\": { \"width\": %d, \"height\": %d, \"depth\": %d, \"pix_fmt\": ", role,
            format->width, format->height, format->depth);
    put_string(writer, format->name);
    fputs(" },\n", writer->file);
}

static void write_tail(VxWriter *writer, const VxSummary *summary)
{
    const VmafxScorer *scorer = summary->scorer;
    const VmafxRunReport *report = summary->report;

    fputs("\n  ],\n", writer->file);
    write_pools(writer, summary->scorer);

    fprintf(writer->file, "  \"vmafx\": {\n    \"format\": %d,\n    \"backend\": \"%s\",\n",
            FORMAT_VERSION, scorer->queue->backend);
    write_models(writer, scorer->plan.metrics);
    write_input(writer, "distorted", &scorer->plan.formats[VX_DISTORTED]);
    write_input(writer, "reference", &scorer->plan.formats[VX_REFERENCE]);
    fprintf(writer->file,
            "    \"frames\": { \"scored\": %" PRId64 ", \"repeated\": %" PRId64
            ", \"skipped\": %" PRId64 ", \"unpaired\": %" PRId64 " },\n"
            "    \"offset\": 0,\n    \"warnings\": [",
            scorer->scored, report->repeated, report->skipped, report->unpaired);
    for (int i = 0; i < report->nb_warnings; i++) {
        put_entry(writer, i, 6);
        put_string(writer, report->warnings[i]);
    }
    fputs("\n    ]\n  }\n}\n", writer->file);
}

const VxLogFormat vx_log_json = { "json", write_head, write_frame, write_tail };
