/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdio.h>
#include <stdlib.h>

#include "libavutil/avstring.h"
#include "libavutil/crc.h"
#include "libavutil/mathematics.h"
#include "libavutil/pixdesc.h"
#include "libavutil/time.h"

#include "avfilter_internal.h"
#include "filters.h"
#include "vmafx_common.h"
#include "vmafx_workarounds.h"

#define SLEEP_MICROSECONDS 250000

#define SOURCE_NAME " input from stream "

#define MAX_INSTANCES  32                 /* in one graph */
#define STATE_LIFETIME (5 * AV_TIME_BASE) /* a graph that is built later is no successor */

/* A gate's verdict becomes the exit status only as an error from activate(). */
static bool may_fail_a_gate(const VmafxFilter *s)
{
    return s->options.fail_if || s->options.strict || s->has_deferred_gate;
}

static int run_downstream(AVFilterLink *link)
{
    AVFilterContext *next = link->dst;
    int ret = next->nb_outputs ? ff_filter_activate(next) : 0;

    for (unsigned i = 0; i < next->nb_outputs && ret >= 0; i++)
        ret = run_downstream(next->outputs[i]);

    /* On the way back, each filter hands on the end of its output. */
    if (ret >= 0 && next->nb_outputs && ff_outlink_get_status(next->outputs[0]))
        ret = ff_filter_activate(next);
    return ret;
}

/*
 * Assumes that -t is a trim filter behind us, and that ffmpeg never runs the graph again once that
 * has ended the output. Only by running the filters behind us do we learn of it in time to fail on
 * a gate or on a log. Watched by the cases gates and endings.
 */
int ff_vmafx_send_frame(AVFilterContext *ctx, AVFrame *frame)
{
    const VmafxFilter *s = ctx->priv;
    const int ret = ff_filter_frame(ctx->outputs[0], frame);

    if (ret < 0 || !(may_fail_a_gate(s) || s->options.log_path))
        return ret;
    return run_downstream(ctx->outputs[0]);
}

/*
 * Assumes that an error ends the graph at once, with the loss of every frame still in it, and that
 * a sink asks for a frame only when it has handed out all that it had. Watched by the case gates.
 */
bool ff_vmafx_must_wait_for_output(AVFilterContext *ctx)
{
    return may_fail_a_gate(ctx->priv) && !ff_outlink_frame_wanted(ctx->outputs[0]);
}

static VmafxFilter *find_unfinished_instance(const AVFilterContext *ctx)
{
    for (unsigned i = 0; i < ctx->graph->nb_filters; i++) {
        const AVFilterContext *other = ctx->graph->filters[i];

        if (other->filter == ctx->filter && !((VmafxFilter *)other->priv)->is_finished)
            return other->priv;
    }
    return NULL;
}

/*
 * The error would also stop other vmafx instances in the graph, so the last of them returns it.
 * Assumes that it stops ffmpeg's encoder and muxer threads wherever they are, and that a short
 * sleep lets them finish. Watched by the cases gates and ladder-encode.
 */
int ff_vmafx_exit_status(AVFilterContext *ctx, int result)
{
    const VmafxFilter *s = ctx->priv;
    VmafxFilter *next;

    if (result >= 0 && s->has_deferred_gate)
        result = VMAFX_GATE_FAILED;
    if (result != VMAFX_GATE_FAILED)
        return result;
    if ((next = find_unfinished_instance(ctx))) {
        next->has_deferred_gate = true;
        return 0;
    }
    av_usleep(SLEEP_MICROSECONDS);
    return result;
}

typedef struct EarlyStop {
    const char *option, *remedy;
} EarlyStop;

static const EarlyStop *find_early_stop(const char *argument)
{
    static const EarlyStop stops[] = {
        { "-frames", "put -t before each -i instead" },
        { "-vframes", "put -t before each -i instead" },
        { "-shortest", "leave it out, or put -t before each -i" },
        { "-fs", "leave it out" },
    };
    const char *rest;

    for (size_t i = 0; i < FF_ARRAY_ELEMS(stops); i++)
        if (av_strstart(argument, stops[i].option, &rest) && (!*rest || *rest == ':'))
            return &stops[i];
    return NULL;
}

#define LOST_STATUS "a gate has failed, but the filter cannot set the exit status, because "

/* Returns whether the argument is a cause, which it has then told. */
static bool blame_argument(AVFilterContext *ctx, const char *argument)
{
    const EarlyStop *stop = find_early_stop(argument);

    if (stop)
        av_log(ctx, AV_LOG_ERROR, LOST_STATUS "ffmpeg stops it early for %s; %s\n", argument,
               stop->remedy);
    return stop;
}

/* Returns the number of causes on the command line, or -1 if that is not to be had. */
static int blame_command_line(AVFilterContext *ctx)
{
    int count = 0;
#ifdef _WIN32
    for (int i = 0; __argv && i < __argc; i++)
        count += blame_argument(ctx, __argv[i]);
#else
    FILE *file = fopen("/proc/self/cmdline", "re");
    char argument[32]; /* only its start matters */
    size_t length = 0;

    if (!file)
        return -1;
    for (int c; (c = fgetc(file)) != EOF;) {
        if (!c) {
            argument[length] = 0;
            count += blame_argument(ctx, argument);
            length = 0;
        } else if (length + 1 < sizeof(argument)) {
            argument[length++] = (char)c;
        }
    }
    fclose(file);
#endif
    return count;
}

/*
 * A filter is not told why its graph is freed, so only ffmpeg's command line can show the cause.
 * Assumes that the options in find_early_stop() end an output behind the graph's back. Watched by
 * the case lost-status.
 */
void ff_vmafx_tell_lost_status(AVFilterContext *ctx, int result)
{
    const VmafxFilter *s = ctx->priv;
    int nb_causes;

    if (result != VMAFX_GATE_FAILED && !s->has_deferred_gate)
        return;
    if ((nb_causes = blame_command_line(ctx)) < 0)
        av_log(ctx, AV_LOG_ERROR,
               LOST_STATUS "it was stopped early, as by -frames:v, -shortest or the key q\n");
    else if (!nb_causes)
        av_log(ctx, AV_LOG_ERROR,
               LOST_STATUS "it was stopped before the end of its input: by the key q, a signal, an "
                           "error or a change in mid-stream\n");
}

/*
 * When an input changes its size, format or colour, ffmpeg frees the graph without an end of stream
 * and builds it anew. What the next instance must know waits in this table, our only global state.
 * Assumes that one thread does both, and that the instance gets the same name, such as
 * Parsed_vmafx_2. Watched by the cases rebuilt-graph and rebuilt-early.
 */
typedef struct SavedState {
    uint32_t key;
    int segment;
    int64_t expiry;
    int64_t origins[VMAFX_MAX_INPUTS];
} SavedState;

static _Thread_local SavedState saved_states[MAX_INSTANCES];

static uint32_t add_to_key(uint32_t key, const char *text)
{
    if (!text)
        return key;
    return av_crc(av_crc_get_table(AV_CRC_32_IEEE), key, (const uint8_t *)text, strlen(text) + 1);
}

static uint32_t key_of(const AVFilterContext *ctx)
{
    return add_to_key(add_to_key(1, ctx->name), ((const VmafxFilter *)ctx->priv)->options.log_path);
}

/*
 * Other programs often free a graph without an end of stream, and then score the next video into
 * the same log. Assumes that only ffmpeg names its sources "graph 0 input from stream 0:0".
 * Watched by the case rebuilt-graph.
 */
void ff_vmafx_inspect_graph(AVFilterContext *ctx)
{
    VmafxFilter *s = ctx->priv;

    for (unsigned i = 0; i < ctx->graph->nb_filters; i++) {
        const char *name = ctx->graph->filters[i]->name;

        s->may_be_rebuilt |= name && strstr(name, SOURCE_NAME);
    }
}

/* Frames that still wait on a link are lost with the graph, but time counts from the first. */
void ff_vmafx_watch_inputs(AVFilterContext *ctx)
{
    VmafxFilter *s = ctx->priv;

    for (unsigned i = 0; i < ctx->nb_inputs; i++) {
        VmafxFilterInput *input = &s->inputs[i];
        AVFilterLink *link = ctx->inputs[i];
        int64_t pts;

        if (input->has_begun || !ff_inlink_queued_frames(link))
            continue;
        pts = ff_inlink_peek_frame(link, 0)->pts;
        input->has_begun = true;
        input->first_time = pts == AV_NOPTS_VALUE
                                ? VMAFX_NO_TIME
                                : av_rescale_q(pts, link->time_base, (AVRational){ 1, 1000000000 });
    }
}

void ff_vmafx_save_state(AVFilterContext *ctx)
{
    const VmafxFilter *s = ctx->priv;
    SavedState state = { .key = key_of(ctx), .expiry = av_gettime_relative() + STATE_LIFETIME };
    SavedState *oldest = saved_states;
    bool has_begun = false;

    for (int i = 0; i < VMAFX_MAX_INPUTS; i++) {
        state.origins[i] = vmafx_pipeline_origin(s->pipeline, i);
        if (state.origins[i] == VMAFX_NO_TIME && s->inputs[i].has_begun)
            state.origins[i] = s->inputs[i].first_time;
        has_begun |= s->inputs[i].has_begun;
    }
    state.segment = s->segment + (has_begun && s->may_be_rebuilt);
    if (!state.segment)
        return;
    for (SavedState *other = saved_states; other < saved_states + MAX_INSTANCES; other++)
        if (other->expiry < oldest->expiry)
            oldest = other;
    *oldest = state;
}

int ff_vmafx_restore_state(AVFilterContext *ctx)
{
    VmafxFilter *s = ctx->priv;
    const uint32_t key = key_of(ctx);
    const int64_t now = av_gettime_relative();

    for (SavedState *state = saved_states; state < saved_states + MAX_INSTANCES; state++) {
        if (state->key == key && state->expiry > now) {
            state->expiry = 0;
            s->segment = state->segment;
            return vmafx_pipeline_resume(s->pipeline, state->segment, state->origins);
        }
    }
    return 0;
}

static bool is_lossless_conversion(const AVFilterLink *from, const AVFilterLink *to)
{
    const AVPixFmtDescriptor *before = av_pix_fmt_desc_get(from->format);
    const AVPixFmtDescriptor *after = av_pix_fmt_desc_get(to->format);

    return from->colorspace == to->colorspace &&
           (from->color_range == AVCOL_RANGE_JPEG) == (to->color_range == AVCOL_RANGE_JPEG) &&
           before->comp[0].depth <= after->comp[0].depth &&
           before->log2_chroma_w >= after->log2_chroma_w &&
           before->log2_chroma_h >= after->log2_chroma_h;
}

/*
 * Assumes that a scale filter which FFmpeg has inserted is named auto_scale_N. Watched by the case
 * libvmaf-warnings.
 */
int ff_vmafx_warn_of_conversion(AVFilterContext *ctx, int input)
{
    const VmafxFilter *s = ctx->priv;
    const AVFilterLink *to = ctx->inputs[input], *from;
    char text[512];

    if (!to->src->name || !av_strstart(to->src->name, "auto_scale", NULL))
        return 0;
    from = to->src->inputs[0];
    if (is_lossless_conversion(from, to))
        return 0;
    snprintf(text, sizeof(text),
             "FFmpeg converts the %s input from %s (%s, %s range) to %s (%s, %s range) first, "
             "which may change the scores; the vmafx filter takes each input as it is",
             s->inputs[input].name, av_get_pix_fmt_name(from->format),
             av_color_space_name(from->colorspace), av_color_range_name(from->color_range),
             av_get_pix_fmt_name(to->format), av_color_space_name(to->colorspace),
             av_color_range_name(to->color_range));
    return vmafx_pipeline_warn(s->pipeline, "conversion", text);
}

typedef struct Source {
    long file, stream; /* both -1 unless the frames come from one of ffmpeg's input files */
    bool is_filtered;
} Source;

/* A filter with as many outputs as inputs, such as scale2ref, passes each input straight on. */
static Source find_source(const AVFilterLink *link)
{
    Source source = { -1, -1, false };
    const char *name;
    char *end;
    long file;

    for (const AVFilterContext *filter; (filter = link->src)->nb_inputs;) {
        link = filter->inputs[filter->nb_inputs == filter->nb_outputs ? FF_OUTLINK_IDX(link) : 0];
        source.is_filtered |= !filter->name || !av_strstart(filter->name, "trim_in_", NULL);
    }
    if (!link->src->name || !(name = strstr(link->src->name, SOURCE_NAME)))
        return source;
    file = strtol(name + strlen(SOURCE_NAME), &end, 10);
    if (*end == ':') {
        source.file = file;
        source.stream = strtol(end + 1, NULL, 10);
    }
    return source;
}

/*
 * ffmpeg connects an input without a label to the next unused video stream, which may be the first
 * file's cover picture. One stream that reaches both inputs through filters is no such mistake.
 * Assumes that a source's name ends in the numbers of its file and stream, and that -t before
 * an input adds a filter named trim_in_0:0. Watched by the case same-source.
 */
int ff_vmafx_warn_of_same_source(AVFilterContext *ctx)
{
    const VmafxFilter *s = ctx->priv;
    const Source reference = find_source(ctx->inputs[ctx->nb_inputs - 1]);
    char text[512];

    for (unsigned i = 0; i < ctx->nb_inputs - 1 && reference.file >= 0; i++) {
        const Source encode = find_source(ctx->inputs[i]);

        if (encode.file != reference.file ||
            (encode.stream == reference.stream && (encode.is_filtered || reference.is_filtered)))
            continue;
        snprintf(text, sizeof(text),
                 "the %s input is stream %ld:%ld, and the reference is stream %ld:%ld of the same "
                 "file%s; to compare two files, name their streams before "
                 "the filter, as in [0:V][1:V]%s",
                 s->inputs[i].name, encode.file, encode.stream, reference.file, reference.stream,
                 encode.stream == reference.stream ? "" : ", perhaps its cover picture",
                 ctx->filter->name);
        return vmafx_pipeline_warn(s->pipeline, "same_source", text);
    }
    return 0;
}
