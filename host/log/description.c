/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/log/description.h"

#include <math.h>
#include <string.h>

#include "host/log/json_writer.h"

#define RATE_DECIMALS 6

static void put_if_known(VxWriter *writer, const char *key, const char *text)
{
    if (text)
        vx_json_string(writer, key, text);
}

static void put_model(VxWriter *writer, const VxModelInfo *model)
{
    vx_json_open_flat(writer, NULL);
    vx_json_string(writer, "name", model->name);
    vx_json_string(writer, "source", model->source);
    vx_json_string(writer, "sha256", model->sha256);
    vx_json_bool(writer, "transform", model->transform);
    vx_json_bool(writer, "clip", model->clip);
    vx_json_close(writer, '}');
}

static void put_notes(VxWriter *writer, const VxNote *notes, int count)
{
    vx_json_open(writer, "settings", '{');
    for (int i = 0; i < count;) {
        const char *metric = notes[i].metric;

        vx_json_open_flat(writer, metric);
        for (; i < count && !strcmp(notes[i].metric, metric); i++)
            vx_json_string(writer, notes[i].key, notes[i].value);
        vx_json_close(writer, '}');
    }
    vx_json_close(writer, '}');
}

static void put_input(VxWriter *writer, const char *role, const VxInputInfo *input)
{
    const VxTags tags = input->description ? vx_tags_of(input->description) : input->tags;

    vx_json_open_flat(writer, role);
    vx_json_integer(writer, "width", input->format.width);
    vx_json_integer(writer, "height", input->format.height);
    vx_json_integer(writer, "depth", input->format.depth);
    vx_json_string(writer, "pix_fmt", input->format.name);
    if (tags.frame_rate)
        vx_json_fixed(writer, "frame_rate", tags.frame_rate, RATE_DECIMALS);
    for (int i = 0; i < VX_NB_TAGS; i++)
        put_if_known(writer, vx_tag_keys[i], tags.names[i]);
    put_if_known(writer, "codec", tags.codec);
    put_if_known(writer, "file", input->file);
    if (input->bitrate)
        vx_json_integer(writer, "bitrate", input->bitrate);
    put_if_known(writer, "filter", input->filter);
    put_if_known(writer, "film_grain", input->film_grain);
    vx_json_close(writer, '}');
}

static void put_pairing(VxWriter *writer, const VxStats *stats)
{
    vx_json_open_flat(writer, "frames");
    vx_json_integer(writer, "scored", writer->results->nb_scored);
    vx_json_integer(writer, "repeated", stats->repeated);
    vx_json_integer(writer, "skipped", stats->skipped);
    vx_json_integer(writer, "unpaired", stats->unpaired);
    vx_json_close(writer, '}');
    vx_json_string(writer, "pair", stats->by_index ? "index" : "timestamp");
    vx_json_integer(writer, "offset", stats->offset);
}

static void put_coverage(VxWriter *writer, VxCoverage coverage)
{
    if (coverage.kind == VX_COVERAGE_UNMEASURED)
        return;
    vx_json_fixed(writer, "coverage", coverage.kind == VX_COVERAGE_UNKNOWN ? NAN : coverage.share,
                  VX_COVERAGE_DECIMALS);
    if (coverage.kind == VX_COVERAGE_AT_MOST)
        vx_json_bool(writer, "coverage_is_bound", true);
}

static void put_sample(VxWriter *writer, VxSample sample)
{
    if (!vx_is_sample(sample))
        return;
    vx_json_open_flat(writer, "sample");
    vx_json_fixed(writer, "share", sample.share, VX_COVERAGE_DECIMALS);
    vx_json_score(writer, "low", sample.low);
    vx_json_score(writer, "high", sample.high);
    vx_json_integer(writer, "seed", sample.seed);
    vx_json_close(writer, '}');
}

static void put_form(VxWriter *writer)
{
    const VxResults *results = writer->results;

    if (results->width) {
        vx_json_open_flat(writer, "score_size");
        vx_json_integer(writer, "width", results->width);
        vx_json_integer(writer, "height", results->height);
        vx_json_close(writer, '}');
    }
    put_if_known(writer, "score_rate", results->score_rate);
    if (results->subsample)
        vx_json_integer(writer, "n_subsample", results->subsample);
    put_if_known(writer, "align", results->align);
}

static void put_remarks(VxWriter *writer, const char *key, const VxWarnings *remarks)
{
    vx_json_open(writer, key, '[');
    for (int i = 0; i < remarks->count; i++) {
        vx_json_open_flat(writer, NULL);
        vx_json_string(writer, "code", remarks->items[i].code);
        vx_json_string(writer, "text", remarks->items[i].text);
        vx_json_close(writer, '}');
    }
    vx_json_close(writer, ']');
}

void vx_describe_run(VxWriter *writer, const VxStats *stats)
{
    const VxResults *results = writer->results;

    put_if_known(writer, "rendition", results->label);
    vx_json_string(writer, "backend", results->backend);
    vx_json_open(writer, "models", '[');
    for (int i = 0; i < results->nb_models; i++)
        put_model(writer, &results->models[i]);
    vx_json_close(writer, ']');
    if (results->nb_notes)
        put_notes(writer, results->notes, results->nb_notes);
    put_input(writer, "distorted", &results->distorted);
    put_input(writer, "reference", &results->reference);
    vx_json_string(writer, "scale", results->scaler);
    put_pairing(writer, stats);
    put_coverage(writer, stats->coverage);
    put_sample(writer, stats->sample);
    put_form(writer);
    put_remarks(writer, "adjustments", &stats->adjustments);
    put_remarks(writer, "choices", &stats->choices);
}
