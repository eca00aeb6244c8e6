/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/task.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "host/command/score/chain.h"
#include "host/command/score/grey_decoding.h"
#include "host/command/score/probe.h"

#define MOST_THREADS  16 /* of a decoder, as FFmpeg advises */
#define NVDEC_THREADS 4  /* each queues a frame, so that the engine need not wait for the host */

/* FFmpeg takes backslashes off twice: in the graph, and then in a filter's options. */
#define SPECIAL_IN_OPTIONS "\\':= \t\r\n"
#define SPECIAL_IN_GRAPH   "\\'[],; \t\r\n"

static const VxCorrection *first_correction(const VxPartTask *task, VxInputSet renditions)
{
    return &task->matches[__builtin_ctzll(renditions)].correction;
}

VxInputSet vx_task_first_group(const VxPartTask *task, VxInputSet renditions)
{
    const VxCorrection *first = first_correction(task, renditions);
    VxInputSet group = 0;

    for (int i = 0; i < task->title->nb_renditions; i++)
        if (vx_corrections_are_equal(&task->matches[i].correction, first))
            group |= vx_input_bit(i);
    return group & renditions;
}

/* A sequence's keyframes were listed before it had its rate. */
int64_t vx_seek_time(const VxInput *input, const VxSpan *span)
{
    const VxStream *stream = &input->stream;

    if (!input->sequence.count)
        return span->seek;
    return llround(1e6 * (double)span->first * stream->time_base_num / stream->time_base_den);
}

void vx_add_seek_arguments(VxStrings *arguments, const VxInput *input, const VxSpan *span)
{
    if (input->is_raw && span->first) { /* -ss would read every frame up to there */
        vx_strings_add_words(arguments, "-skip_initial_bytes");
        vx_strings_add(arguments, "%" PRId64, span->first * input->stream.frame_size);
    } else if (span->seek) { /* the filter drops the frames before the span */
        vx_strings_add_words(arguments, "-noaccurate_seek -seek_timestamp 1 -ss");
        vx_strings_add(arguments, "%" PRId64 "us", vx_seek_time(input, span));
    }
}

/*
 * A decoder that exports the grain's parameters leaves the grain out. For H.264 and HEVC, NVDEC
 * does that anyway, and the parameters make the filter warn of it.
 */
static bool exports_grain(const VxOptions *options, const VxStream *stream, bool uses_nvdec)
{
    if (uses_nvdec && vx_is_among(stream->codec, "h264 hevc"))
        return options->film_grain == VX_GRAIN_ON;
    return options->film_grain == VX_GRAIN_OFF;
}

static int count_decoder_threads(const VxPartTask *task, bool uses_nvdec)
{
    return uses_nvdec ? NVDEC_THREADS : vx_min(task->resources.nb_threads, MOST_THREADS);
}

static void add_input(VxStrings *arguments, const VxPartTask *task, int index)
{
    const VxInput *input = &task->title->inputs[index];
    const bool uses_nvdec = task->resources.nvdec_inputs >> index & 1;

    /* Rebuilding the graph would restart the part. The filter itself refuses a change of format. */
    vx_strings_add_words(arguments, "-reinit_filter 0 -threads");
    vx_strings_add(arguments, "%d", count_decoder_threads(task, uses_nvdec));
    if (uses_nvdec)
        vx_strings_add_words(arguments,
                             "-hwaccel cuda -hwaccel_device gpu -hwaccel_output_format cuda");
    if (exports_grain(task->title->options, &input->stream, uses_nvdec))
        vx_strings_add_words(arguments, "-export_side_data film_grain");
    if (vx_task_decodes_grey(task, index))
        vx_strings_add_words(arguments, "-flags +gray");
    vx_add_seek_arguments(arguments, input, &task->spans[index]);
    vx_add_input_arguments(arguments, input);
}

typedef struct Graph {
    const char *text;
    const char *pads; /* the labels of the vmafx filter's inputs */
    VxStrings strings;
} Graph;

/* Leads the pad with that label through a chain, which may be NULL, to the filter. */
static void connect_input(Graph *graph, const char *pad, const VxStream *stream, const char *chain)
{
    VxStrings *strings = &graph->strings;
    VxError culprit;

    if (chain) {
        /* A deinterlacer halves the time base, which a part checks. */
        if (vx_chain_can_be_cut(chain, &culprit))
            chain = vx_strings_add(strings, "%s,settb=%d/%d", chain, stream->time_base_num,
                                   stream->time_base_den);
        graph->text =
            vx_strings_add(strings, "%s[%s]%s[filtered %s];", graph->text, pad, chain, pad);
        pad = vx_strings_add(strings, "filtered %s", pad);
    }
    graph->pads = vx_strings_add(strings, "%s[%s]", graph->pads, pad);
}

static void set_text(Graph *graph, const char *option, const char *value)
{
    VxStrings *strings = &graph->strings;

    value = vx_strings_escape(strings, value, SPECIAL_IN_OPTIONS);
    value = vx_strings_escape(strings, value, SPECIAL_IN_GRAPH);
    graph->text = vx_strings_add(strings, "%s:%s=%s", graph->text, option, value);
}

static void set_number(Graph *graph, const char *option, int value)
{
    set_text(graph, option, vx_strings_add(&graph->strings, "%d", value));
}

/* The filter takes what the ffmpeg program would take as arguments before -i. */
static void set_source(Graph *graph, const VxInput *input)
{
    VxStrings arguments = { 0 };
    const char *options = "";

    vx_add_input_arguments(&arguments, input);
    for (int i = 0; i + 1 < arguments.count && !arguments.failed; i += 2) {
        const char *key = arguments.items[i] + 1, *value = arguments.items[i + 1];

        if (!strcmp(key, "i") || !strcmp(key, "f"))
            set_text(graph, *key == 'i' ? "url" : "format", value);
        else
            options = vx_strings_add(&graph->strings, "%s%s=%s:", options, key,
                                     vx_strings_escape(&graph->strings, value, SPECIAL_IN_OPTIONS));
    }
    if (*options)
        set_text(graph, "format_options", options);
    graph->strings.failed |= arguments.failed;
    vx_strings_free(&arguments);
}

/* A sample's inputs are decoded by a filter, which can seek more than once. */
static void add_stretches(Graph *graph, const VxPartTask *task, int index, const char *folder,
                          const char *pad)
{
    const VxInput *input = &task->title->inputs[index];
    const bool uses_nvdec = task->resources.nvdec_inputs >> index & 1;

    graph->text =
        vx_strings_add(&graph->strings, "%svmafx_stretches=nvdec=%d", graph->text, uses_nvdec);
    set_source(graph, input);
    set_text(graph, "list", vx_task_list_path(&graph->strings, folder, index));
    set_number(graph, "bytes", input->is_raw);
    set_number(graph, "n_threads", count_decoder_threads(task, uses_nvdec));
    set_number(graph, "export_grain",
               exports_grain(task->title->options, &input->stream, uses_nvdec));
    set_number(graph, "gray", vx_task_decodes_grey(task, index));
    graph->text = vx_strings_add(&graph->strings, "%s[%s];", graph->text, pad);
}

static void add_filter(Graph *graph, const VxPartTask *task, VxInputSet group)
{
    const VxTitle *title = task->title;
    const bool is_on_cpu = task->resources.gpu < 0 || task->purpose == VX_TO_SHOW;
    const int backend = is_on_cpu ? VX_BACKEND_CPU : title->options->backend;
    const VxScoreSize *size = &task->sample_size;
    VxStrings options = { 0 };

    graph->text = vx_strings_add(&graph->strings, "%s%svmafx=metadata=none:backend=%s", graph->text,
                                 graph->pads, vx_backend_names[backend]);
    vx_list_filter_options(&options, title, group, first_correction(task, group)->slate,
                           task->purpose);
    for (int i = 0; i < options.count && !options.failed; i += 2)
        set_text(graph, options.items[i], options.items[i + 1]);
    if (size->width)
        set_text(graph, "score_size",
                 vx_strings_add(&graph->strings, "%dx%d", size->width, size->height));
    set_number(graph, "n_threads", task->resources.nb_threads);
    set_number(graph, "device", task->resources.gpu);
    graph->strings.failed |= options.failed;
    vx_strings_free(&options);
}

/* Adds a group's inputs, and connects them. `nb_inputs` counts those of all groups. */
static void add_inputs(VxStrings *arguments, Graph *graph, const VxPartTask *task, VxInputSet group,
                       const char *folder, int *nb_inputs)
{
    const VxTitle *title = task->title;

    for (int i = 0; i <= title->nb_renditions; i++) {
        const char *chain = title->inputs[i].source.filter, *pad;

        if (i == title->nb_renditions)
            chain = vx_correction_chain(first_correction(task, group), chain, &graph->strings);
        else if (!(group >> i & 1))
            continue;
        if (task->purpose == VX_TO_SHOW)
            chain = i < title->nb_renditions ? task->distorted_chain : task->reference_chain;
        pad = vx_strings_add(&graph->strings, task->stretches ? "in%d" : "%d:V:0", (*nb_inputs)++);
        if (task->stretches)
            add_stretches(graph, task, i, folder, pad);
        else
            add_input(arguments, task, i);
        connect_input(graph, pad, &title->inputs[i].stream, chain);
    }
}

static void add_groups(VxStrings *arguments, const VxPartTask *task, const char *folder,
                       const char *raw_parts)
{
    int nb_inputs = 0;

    for (VxInputSet left = task->renditions; left;) {
        const VxInputSet group = vx_task_first_group(task, left);
        Graph graph = { .text = "", .pads = "" };

        add_inputs(arguments, &graph, task, group, folder, &nb_inputs);
        add_filter(&graph, task, group);
        set_text(&graph, "part", vx_task_path(&graph.strings, folder, group));
        set_text(&graph, "log_path", raw_parts);
        vx_strings_add_words(arguments, "-lavfi");
        vx_strings_add(arguments, "%s", graph.text);
        arguments->failed |= graph.strings.failed;
        vx_strings_free(&graph.strings);
        left &= ~group;
    }
}

void vx_task_arguments(const VxPartTask *task, const char *folder, const char *raw_parts,
                       VxStrings *arguments)
{
    vx_strings_add(arguments, "%s", task->title->options->ffmpeg);
    vx_strings_add_words(arguments, "-nostdin -v error -progress pipe:1 -stats_period 0.2");
    if (task->is_listed || task->keeps_timestamps)
        vx_strings_add_words(arguments, "-copyts");
    if (task->resources.nvdec_inputs) {
        vx_strings_add_words(arguments, "-init_hw_device");
        vx_strings_add(arguments, "cuda=gpu:%d", task->resources.gpu);
    }
    add_groups(arguments, task, folder, raw_parts);
    vx_strings_add_words(arguments, "-an -sn -dn -fps_mode passthrough -f null -");
}
