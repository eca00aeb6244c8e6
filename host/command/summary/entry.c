/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/summary/entry.h"

#include <math.h>
#include <stdlib.h>

#include "host/command/json_file.h"
#include "host/command/report/utf8.h"
#include "host/command/summary/tally.h"
#include "host/log/format.h"
#include "host/system/file.h"

#define MAX_COUNT 1e15

/* The reader of logs gives every number as a real. Zero stands for one that is not known. */
static json_t *whole_number(double value)
{
    return value >= 1 && value < MAX_COUNT ? json_integer(llround(value)) : json_null();
}

static json_t *copy_or_null(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);

    return value ? json_incref(value) : json_null();
}

static json_t *copy_or_empty(json_t *object)
{
    return json_is_object(object) ? json_incref(object) : json_object();
}

/* Logs of the first release have no codes. */
static const char *find_code(const json_t *run, size_t index)
{
    const char *code =
        json_string_value(json_array_get(json_object_get(run, "warning_codes"), index));

    return code ? code : VX_CODE_UNKNOWN;
}

static json_t *list_warnings(const json_t *run)
{
    const json_t *texts = json_object_get(run, "warnings");
    json_t *list = json_array();

    for (size_t i = 0; i < json_array_size(texts); i++) {
        json_t *allowed = json_array_get(json_object_get(run, "warnings_allowed"), i);

        vx_json_append(&list, json_pack("{s:s, s:O, s:O*}", "code", find_code(run, i), "text",
                                        json_array_get(texts, i), "allowed", allowed));
    }
    return list;
}

static bool has_passed(const json_t *run)
{
    VxTally tally = { 0 };

    vx_tally_add(&tally, run);
    return vx_tally_has_passed(&tally);
}

static json_t *make_entry(const json_t *title, const VxEntrySource *source)
{
    const json_t *run = source->run, *distorted = json_object_get(run, "distorted");
    json_t *gates = json_object_get(run, "gates");
    const VxJsonMember members[] = {
        { "rendition", vx_json_text(source->name) },
        { "title", copy_or_null(title, "name") },
        { "passed", json_boolean(has_passed(run)) },
        { "coverage", copy_or_null(run, "coverage") },
        { "coverage_is_bound", json_true() },
        { "sample", copy_or_null(run, "sample") },
        { "frames", whole_number((double)source->nb_frames) },
        { "bitrate", whole_number(source->bitrate) },
        { "width", whole_number(json_number_value(json_object_get(distorted, "width"))) },
        { "height", whole_number(json_number_value(json_object_get(distorted, "height"))) },
        { "frame_rate", copy_or_null(distorted, "frame_rate") },
        { "codec", copy_or_null(distorted, "codec") },
        { "file", copy_or_null(distorted, "file") },
        { "metric", vx_json_text(source->metric) },
        { "gates", gates ? json_incref(gates) : json_array() },
        { "warnings", list_warnings(run) },
        { "pooled_metrics", copy_or_empty(source->pools) },
        { "aggregate_metrics", copy_or_empty(source->aggregates) },
    };
    json_t *entry = vx_json_object(members, VX_COUNT(members));

    if (source->comparison && json_object_set(entry, "comparison", source->comparison)) {
        json_decref(entry);
        return NULL;
    }
    /* As in a log, these two may be absent, which means something other than null. */
    if (!json_object_get(run, "coverage"))
        json_object_del(entry, "coverage");
    if (!json_is_true(json_object_get(run, "coverage_is_bound")))
        json_object_del(entry, "coverage_is_bound");
    return entry;
}

int vx_entry_add(json_t *title, const VxEntrySource *source, VxError *error)
{
    json_t *reference = json_object_get(json_object_get(source->run, "reference"), "file");

    if (json_is_null(json_object_get(title, "name")) && json_is_string(reference))
        json_object_set(title, "name", reference);
    if (json_array_append_new(json_object_get(title, "renditions"), make_entry(title, source)))
        return vx_fail_memory(error);
    return 0;
}

/* The last line of a log in JSON Lines has all but the frames, with the digits of every log. */
static json_t *describe_results(VxResults *results, const VxStats *stats, int precision)
{
    VxWriter writer = { .precision = precision, .results = results };
    VxLogEnd end = { .stats = stats };
    json_t *log = NULL;
    VxTextStream line;
    char *text;

    if (!vx_text_stream_open(&line))
        return NULL;
    writer.file = line.file;
    end.verdicts = vx_gate_state_conclude(&results->gate_state, &stats->warnings, &end.nb_verdicts);
    vx_log_jsonl.tail(&writer, &end);
    if ((text = vx_text_stream_close(&line)))
        log = json_loads(text, JSON_DECODE_INT_AS_REAL, NULL);
    free(text);
    return log;
}

int vx_entry_add_results(json_t *title, VxResults *results, const VxStats *stats, int precision,
                         VxError *error)
{
    json_t *log = describe_results(results, stats, precision);
    const VxEntrySource source = {
        .name = results->label,
        .metric = results->metrics[results->leading].name,
        .nb_frames = results->nb_scored,
        .bitrate = (double)results->distorted.bitrate,
        .run = json_object_get(log, "vmafx"),
        .pools = json_object_get(log, "pooled_metrics"),
        .aggregates = json_object_get(log, "aggregate_metrics"),
    };
    const int ret = log ? vx_entry_add(title, &source, error) : vx_fail_memory(error);

    json_decref(log);
    return ret;
}
