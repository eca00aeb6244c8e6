/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/task.h"

#include <inttypes.h>

#include "host/command/score/probe.h"

#define MOST_THREADS  16 /* of a decoder, as FFmpeg advises */
#define NVDEC_THREADS 4  /* each queues a frame, so that the engine need not wait for the host */

/* FFmpeg takes backslashes off twice: in the graph, and then in a filter's options. */
#define SPECIAL_IN_OPTIONS "\\':= \t\r\n"
#define SPECIAL_IN_GRAPH   "\\'[],; \t\r\n"

static void add_input(VxStrings *arguments, const VxPartTask *task, int index)
{
    const VxInput *input = &task->title->inputs[index];
    const VxSpan *span = &task->spans[index];
    const bool uses_nvdec = task->resources.nvdec_inputs >> index & 1;

    /* Rebuilding the graph would restart the part. The filter itself refuses a change of format. */
    vx_strings_add_words(arguments, "-reinit_filter 0 -threads");
    vx_strings_add(arguments, "%d",
                   uses_nvdec ? NVDEC_THREADS : vx_min(task->resources.nb_threads, MOST_THREADS));
    if (uses_nvdec)
        vx_strings_add_words(arguments,
                             "-hwaccel cuda -hwaccel_device gpu -hwaccel_output_format cuda");

    if (input->is_raw && span->first) { /* -ss would read every frame up to there */
        vx_strings_add_words(arguments, "-skip_initial_bytes");
        vx_strings_add(arguments, "%" PRId64, span->first * input->stream.frame_size);
    } else if (span->seek) { /* the filter drops the frames before the span */
        vx_strings_add_words(arguments, "-noaccurate_seek -seek_timestamp 1 -ss");
        vx_strings_add(arguments, "%" PRId64 "us", span->seek);
    }
    vx_add_input_arguments(arguments, input);
}

typedef struct Graph {
    const char *text;
    VxStrings strings;
} Graph;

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

static void add_graph(VxStrings *arguments, const VxPartTask *task, const char *path,
                      const char *raw_parts)
{
    const VxTitle *title = task->title;
    const int backend = task->resources.gpu < 0 ? VX_BACKEND_CPU : title->options->backend;
    Graph graph = { .text = "" };

    for (int i = 0; i <= title->nb_renditions; i++)
        graph.text = vx_strings_add(&graph.strings, "%s[%d:V:0]", graph.text, i);
    graph.text =
        vx_strings_add(&graph.strings, "%svmafx=backend=%s", graph.text, vx_backend_names[backend]);

    for (int i = 0; i < title->pipeline_options.count; i += 2)
        set_text(&graph, title->pipeline_options.items[i], title->pipeline_options.items[i + 1]);
    set_text(&graph, "part", path);
    set_text(&graph, "log_path", raw_parts);
    set_number(&graph, "n_threads", task->resources.nb_threads);
    set_number(&graph, "device", task->resources.gpu);

    vx_strings_add_words(arguments, "-lavfi");
    vx_strings_add(arguments, "%s", graph.text);
    arguments->failed |= graph.strings.failed;
    vx_strings_free(&graph.strings);
}

void vx_task_arguments(const VxPartTask *task, const char *path, const char *raw_parts,
                       VxStrings *arguments)
{
    vx_strings_add(arguments, "%s", task->title->options->ffmpeg);
    vx_strings_add_words(arguments, "-nostdin -v error -progress pipe:1 -stats_period 0.2");
    if (task->is_listed)
        vx_strings_add_words(arguments, "-copyts");
    if (task->resources.nvdec_inputs) {
        vx_strings_add_words(arguments, "-init_hw_device");
        vx_strings_add(arguments, "cuda=gpu:%d", task->resources.gpu);
    }
    for (int i = 0; i <= task->title->nb_renditions; i++)
        add_input(arguments, task, i);
    add_graph(arguments, task, path, raw_parts);
    vx_strings_add_words(arguments, "-an -sn -dn -fps_mode passthrough -f null -");
}
