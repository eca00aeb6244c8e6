/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/scorer_setup.h"

#include <stdio.h>

#include "host/pipeline/score_size.h"
#include "host/util/message.h"

/* Pairs in flight of all renditions together. Between them they keep a GPU busy. */
#define LADDER_IN_FLIGHT 96

/* A GPU may fail its self-test, lack memory or lack a kernel. Other faults fail the CPU as well. */
static int open_on_gpu_or_cpu(VxRendition *rendition, VmafxScorerOptions *options,
                              const VxForm *form)
{
    VxShared *shared = rendition->shared;
    VxError reason = { 0 };
    int ret;

    rendition->kept_error = &reason;
    ret = vx_scorer_open(&rendition->scorer, options, form, &rendition->logger);
    rendition->kept_error = NULL;
    if (ret >= 0)
        return ret;

    if ((ret = vx_backends_fall_back(&shared->backends, &options->backend)) < 0)
        return ret;
    rendition->backend = options->backend;
    if ((ret = vx_scorer_open(&rendition->scorer, options, form, &rendition->logger)) >= 0)
        vx_backends_explain(&shared->backends, reason.text);
    return ret;
}

static const char *location_of(const VxReader *reader)
{
    return vx_input_is_on_gpu(reader->input) ? " (GPU frames)" : "";
}

static const VxReader *reader_of(const VxRendition *rendition, int input)
{
    return input == VX_DISTORTED ? rendition->distorted : rendition->reference;
}

static int open_rgb_readers(VxRendition *rendition)
{
    VxShared *shared = rendition->shared;
    int ret = 0;

    for (int i = 0; vx_metrics_read_colour(shared->metrics) && i < VX_NB_INPUTS && ret >= 0; i++)
        if (vx_input_is_rgb(reader_of(rendition, i)->input))
            ret = vx_readers_get_rgb(&shared->readers, reader_of(rendition, i), &rendition->rgb[i],
                                     &rendition->logger);
    return ret;
}

static VxInputColour describe_colour(const VxRendition *rendition, int input)
{
    const VmafxInput *tags = &reader_of(rendition, input)->input->description;
    VxInputColour colour = { .space = rendition->corrected, .transfer = tags->transfer };

    if (!colour.space.matrix)
        colour.space.matrix = tags->matrix;
    if (!colour.space.range)
        colour.space.range = tags->range;
    if (rendition->rgb[input])
        colour.rgb = vx_reader_format(rendition->rgb[input]);
    return colour;
}

static VxForm choose_form(const VxRendition *rendition)
{
    const VxScoreSize size = vx_score_size(rendition);
    const int pacer = rendition->shared->options.score_rate ? VX_REFERENCE : VX_DISTORTED;

    return (VxForm){
        .width = size.width,
        .height = size.height,
        .from = rendition->applied.from,
        .to = rendition->applied.to,
        .is_clipped = rendition->applied.is_clipped,
        .is_shown = rendition->shared->part.task.head.shows_pairs,
        .frame_rate = vx_input_rate(reader_of(rendition, pacer)->input),
        .colours = { describe_colour(rendition, VX_DISTORTED),
                     describe_colour(rendition, VX_REFERENCE) },
    };
}

/* A log has the input's own size, also where the scorer reads only a region of it. */
static void describe_input(VxInputInfo *info, const VxReader *reader)
{
    info->description = &reader->input->description;
    info->format.width = info->description->format.width;
    info->format.height = info->description->format.height;
}

static void describe_for_log(const VxRendition *rendition)
{
    const VxPipelineOptions *options = &rendition->shared->options;
    VxResults *results = &rendition->scorer->results;

    describe_input(&results->distorted, rendition->distorted);
    describe_input(&results->reference, rendition->reference);
    results->score_rate = vx_score_rate_names[options->score_rate];
    results->gate_state.strictness = rendition->shared->strictness;
    results->align = vx_align_names[options->align];
}

static void announce(const VxRendition *rendition, const VmafxScorerOptions *options)
{
    const VmafxFormat *dis = &options->distorted, *ref = &options->reference;
    const VxResults *results = &rendition->scorer->results;
    char size[32] = "";

    if (results->width != ref->width || results->height != ref->height)
        snprintf(size, sizeof(size), " at %dx%d", results->width, results->height);
    vx_message(&rendition->logger, VMAFX_INFO, "scoring %dx%d %s%s against %dx%d %s%s%s on %s",
               dis->width, dis->height, dis->name, location_of(rendition->distorted), ref->width,
               ref->height, ref->name, location_of(rendition->reference), size,
               vmafx_backend_describe(options->backend));
}

static void announce_notes(const VxRendition *rendition, const VxInstance *instance)
{
    char list[256] = "";

    for (const VxNote *note = instance->notes; note < instance->notes + instance->nb_notes;
         note++) {
        char item[64];

        snprintf(item, sizeof(item), "%s %s", note->key, note->value);
        vx_list_append(list, sizeof(list), item);
    }
    if (*list)
        vx_message(&rendition->logger, VMAFX_INFO, "%s uses %s", instance->feature->name, list);
}

static VmafxScorerOptions choose_options(const VxRendition *rendition)
{
    const VxShared *shared = rendition->shared;

    return (VmafxScorerOptions){
        .metrics = shared->metrics,
        .backend = shared->backends.chosen,
        .distorted = vx_reader_format(rendition->distorted),
        .reference = vx_reader_format(rendition->reference),
        .subsample = shared->options.n_subsample,
        .max_in_flight =
            rendition->has_scarce_frames ? 1 : LADDER_IN_FLIGHT / shared->nb_renditions,
        .scale = shared->options.scale,
        .fingerprints = true,
        .window = shared->options.window,
        .label = rendition->label,
        .gates = shared->gates,
        .sibling = rendition->reference->scorer,
    };
}

int vx_scorer_setup_open(VxRendition *rendition)
{
    VmafxScorerOptions options = choose_options(rendition);
    int ret = open_rgb_readers(rendition);
    VxForm form;

    if (ret < 0)
        return ret;
    form = choose_form(rendition);
    ret = rendition->shared->backends.may_fall_back
              ? open_on_gpu_or_cpu(rendition, &options, &form)
              : vx_scorer_open(&rendition->scorer, &options, &form, &rendition->logger);
    if (ret < 0)
        return ret;
    rendition->reference->scorer = rendition->scorer;
    describe_for_log(rendition);
    announce(rendition, &options);
    for (int i = 0; i < options.metrics->nb_requests; i++)
        announce_notes(rendition, &rendition->scorer->plan.instances[i]);
    return 0;
}

/* Only a frame shows the transfer, and the tags of a frame overrule those of its input. */
int vx_scorer_setup_start(VxRendition *rendition)
{
    if (vx_input_is_on_gpu(rendition->distorted->input) ||
        vx_input_is_on_gpu(rendition->reference->input) || vx_survey_may_adjust(rendition) ||
        vx_metrics_read_colour(rendition->shared->metrics))
        return 0;
    return vx_scorer_setup_open(rendition);
}
