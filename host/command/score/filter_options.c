/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/filter_options.h"

static void add_text(VxStrings *list, const char *name, const char *value)
{
    if (!value)
        return;
    vx_strings_add(list, "%s", name);
    vx_strings_add(list, "%s", value);
}

static void add_number(VxStrings *list, const char *name, int value)
{
    vx_strings_add(list, "%s", name);
    vx_strings_add(list, "%d", value);
}

static void add_labels(VxStrings *list, const VxTitle *title, VxInputSet renditions)
{
    VxStrings strings = { 0 };
    const char *labels = NULL;

    for (int i = 0; i < title->nb_renditions; i++)
        if (renditions >> i & 1)
            vx_append_item(&strings, &labels, title->inputs[i].label);
    add_text(list, "renditions", labels);
    list->failed |= strings.failed;
    vx_strings_free(&strings);
}

static void add_offset(VxStrings *list, VxOffset offset)
{
    vx_strings_add(list, "offset");
    if (offset.frames == VX_OFFSET_AUTO)
        vx_strings_add(list, "auto");
    else if (offset.seconds)
        vx_strings_add(list, "%.6fs", offset.seconds);
    else
        vx_strings_add(list, "%d", offset.frames);
}

static void add_newer_for_aligning(VxStrings *list, const VxOptions *options)
{
    if (options->align != VX_ALIGN_NONE)
        add_text(list, "align", vx_align_names[options->align]);
    if (options->search_memory)
        add_number(list, "search_memory", options->search_memory);
}

void vx_list_newer_options(VxStrings *list, const VxOptions *options)
{
    const VxScoreSize *size = &options->score_size;

    add_newer_for_aligning(list, options);
    if (options->score_rate != VX_RATE_OF_DISTORTED)
        add_text(list, "score_rate", vx_score_rate_names[options->score_rate]);
    if (size->is_of_model)
        add_text(list, "score_size", "model");
    if (size->width) {
        vx_strings_add(list, "score_size");
        vx_strings_add(list, "%dx%d", size->width, size->height);
    }
}

static void add_metrics(VxStrings *list, const VxOptions *options)
{
    add_text(list, "model", options->model);
    add_text(list, "feature", options->feature);
    add_text(list, "scale", vx_scale_names[options->scale]);
}

/* The pairs are given, so the options that would choose them are left out. */
static void add_for_showing(VxStrings *list, const VxOptions *options)
{
    VxOptions unpaired = *options;

    unpaired.score_rate = VX_RATE_OF_DISTORTED;
    add_text(list, "pair", "index");
    add_metrics(list, options);
    vx_list_newer_options(list, &unpaired);
}

void vx_list_filter_options(VxStrings *list, const VxTitle *title, VxInputSet renditions,
                            VxSlate slate, VxPurpose purpose)
{
    const VxOptions *options = title->options;

    add_labels(list, title, renditions);
    if (purpose == VX_TO_SHOW) {
        add_for_showing(list, options);
        return;
    }
    add_text(list, "pair", vx_pair_names[options->pair]);
    add_offset(list, slate.length ? (VxOffset){ .seconds = slate.offset / 1e3 } : options->offset);
    add_number(list, "n_subsample", purpose == VX_TO_SAMPLE ? 1 : options->n_subsample);
    if (purpose == VX_TO_ALIGN || purpose == VX_TO_SAMPLE) {
        add_text(list, "model", "");
        add_text(list, "feature", "psnr");
        add_newer_for_aligning(list, options);
        return;
    }
    add_metrics(list, options);
    /* Only merging applies the gates, but this shows a wrong one at once. */
    if (title->bare_gates) {
        add_text(list, "fail_if", title->bare_gates);
        vx_strings_add(list, "window");
        vx_strings_add(list, "%.6f", options->window);
    }
    vx_list_newer_options(list, options);
}
