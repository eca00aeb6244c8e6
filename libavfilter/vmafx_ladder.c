/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdarg.h>

#include "libavutil/avstring.h"
#include "libavutil/cpu.h"
#include "libavutil/mem.h"

#include "vmafx_ladder.h"
#include "vmafx_pairing.h"

#define PLACEHOLDER "{rendition}"

int ff_vmafx_log_level(VmafxLevel level)
{
    static const int levels[] = {
        [VMAFX_ERROR] = AV_LOG_ERROR,
        [VMAFX_WARNING] = AV_LOG_WARNING,
        [VMAFX_INFO] = AV_LOG_INFO,
        [VMAFX_VERBOSE] = AV_LOG_VERBOSE,
    };

    return levels[level];
}

static void log_message(void *ctx, VmafxLevel level, const char *message)
{
    av_log(ctx, ff_vmafx_log_level(level), "%s\n", message);
}

/* For an attempt whose failure is not the end. */
static void log_as_warning(void *ctx, VmafxLevel level, const char *message)
{
    log_message(ctx, level == VMAFX_ERROR ? VMAFX_WARNING : level, message);
}

int ff_vmafx_ladder_note(VmafxLadder *ladder, const char *format, ...)
{
    char text[640];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    return ff_vmafx_strings_add(&ladder->notes, av_strdup(text));
}

static void note_warnings(void *opaque, VmafxLevel level, const char *message)
{
    VmafxLadder *ladder = opaque;

    if (level != VMAFX_WARNING || ff_vmafx_ladder_note(ladder, "%s", message) < 0)
        log_message(ladder->ctx, level, message);
}

static int list_models(AVFilterContext *ctx)
{
    const VmafxModelInfo *model;

    av_log(ctx, AV_LOG_INFO, "%-28s%-13s%s\n", "model", "screen", "distance");
    for (int i = 0; (model = vmafx_builtin_model(i)); i++)
        av_log(ctx, AV_LOG_INFO, "%-28s%-13s%3.1f heights  %s\n", model->name, model->screen,
               model->distance, model->remark);
    return AVERROR_EXIT;
}

static int add_run(VmafxLadder *ladder, const char *label)
{
    const char *fault = ladder->nb_runs == VMAFX_MAX_RENDITIONS
                            ? "is one too many, as there may be " AV_STRINGIFY(VMAFX_MAX_RENDITIONS)
                        : !*label ? "is empty"
                                  : NULL;

    for (int i = 0; i < ladder->nb_runs; i++)
        if (!strcmp(ladder->runs[i].label, label))
            fault = "comes twice";
    if (fault) {
        av_log(ladder->ctx, AV_LOG_ERROR, "the rendition's label '%s' %s\n", label, fault);
        return AVERROR(EINVAL);
    }
    ff_vmafx_run_init(&ladder->runs[ladder->nb_runs++], ladder, label);
    return 0;
}

static int add_runs(VmafxLadder *ladder)
{
    int ret = 0;

    if (!ladder->options->renditions) {
        ff_vmafx_run_init(&ladder->runs[ladder->nb_runs++], ladder, NULL);
        return 0;
    }
    if (!(ladder->labels = av_strdup(ladder->options->renditions)))
        return AVERROR(ENOMEM);
    for (char *label = ladder->labels, *next; label && ret >= 0; label = next) {
        if ((next = strchr(label, '|')))
            *next++ = 0;
        ret = add_run(ladder, label);
    }
    return ret;
}

static int parse_gates(VmafxLadder *ladder)
{
    const char *labels[VMAFX_MAX_RENDITIONS];

    for (int i = 0; i < ladder->nb_runs; i++)
        labels[i] = ladder->runs[i].label;
    return vmafx_gates_parse(&ladder->gates, ladder->options->fail_if, labels,
                             ladder->labels ? ladder->nb_runs : 0, &ladder->logger);
}

static int open_log(VmafxRun *run, const VmafxOptions *options)
{
    VmafxLogOptions log = { .format = options->log_fmt,
                            .precision = options->log_precision,
                            .dialect = options->dialect,
                            .is_part = options->part };
    char *labelled = NULL, *path = NULL;
    int ret;

    if (options->log_path) {
        labelled =
            av_strireplace(options->log_path, PLACEHOLDER, run->label ? run->label : PLACEHOLDER);
        log.path = path =
            labelled ? ff_vmafx_segment_path(labelled, run->ladder->segment.number) : NULL;
    }
    ret = options->log_path && !path ? AVERROR(ENOMEM)
                                     : vmafx_log_open(&run->log, &log, &run->ladder->logger);
    run->owns_log = true;
    av_free(labelled);
    av_free(path);
    return ret;
}

static int open_logs(VmafxLadder *ladder)
{
    const char *path = ladder->options->log_path;
    const bool separate = path && av_stristr(path, PLACEHOLDER);
    VmafxRun *first = ladder->runs;
    int ret = 0;

    if (separate && !ladder->labels) {
        av_log(ladder->ctx, AV_LOG_ERROR,
               "log_path has " PLACEHOLDER ", but renditions is not set\n");
        return AVERROR(EINVAL);
    }
    for (int i = 0; i < ladder->nb_runs && ret >= 0; i++) {
        if (!i || separate) {
            ret = open_log(&ladder->runs[i], ladder->options);
        } else if (!path || vmafx_log_is_live(first->log)) {
            ladder->runs[i].log = first->log;
        } else {
            av_log(ladder->ctx, AV_LOG_ERROR,
                   "each rendition needs a log of its own: put " PLACEHOLDER
                   " in log_path, or use log_fmt=jsonl\n");
            ret = AVERROR(EINVAL);
        }
    }
    return ret;
}

static int resume(VmafxLadder *ladder)
{
    const VmafxOptions *options = ladder->options;
    const int number = ladder->segment.number;
    const char *untrusted = options->fail_if                    ? "fail_if"
                            : options->offset                   ? "offset"
                            : options->pair == VMAFX_PAIR_INDEX ? "pair=index"
                                                                : NULL;

    if (options->part) {
        av_log(ladder->ctx, AV_LOG_ERROR,
               "a decoder has started anew in mid-stream, and FFmpeg has rebuilt the graph\n");
        return AVERROR(EINVAL);
    }
    if (!untrusted)
        return ff_vmafx_ladder_note(
            ladder,
            "an input has changed its size, format or colour, and FFmpeg has rebuilt the "
            "graph; these scores are only those of segment %d, whose log has .%d in its "
            "name. For one run, give that input -reinit_filter 0, and put scale after it",
            number, number);
    av_log(
        ladder->ctx, AV_LOG_ERROR,
        "an input has changed its size, format or colour, and FFmpeg has rebuilt the graph; %s "
        "cannot be trusted across that. Give that input -reinit_filter 0, and put scale after it\n",
        untrusted);
    return AVERROR(EINVAL);
}

void ff_vmafx_ladder_watch(VmafxLadder *ladder)
{
    for (int i = 0; i < ladder->nb_runs; i++) {
        ff_vmafx_input_watch(&ladder->runs[i].distorted);
        ff_vmafx_input_watch(&ladder->runs[i].reference);
    }
}

void ff_vmafx_ladder_bequeath(VmafxLadder *ladder)
{
    bool has_begun = false;

    for (int i = 0; i < ladder->nb_runs; i++)
        has_begun |= ladder->runs[i].distorted.has_begun || ladder->runs[i].reference.has_begun;
    ladder->segment.number += has_begun && ladder->may_be_rebuilt;
    if (ladder->segment.number)
        ff_vmafx_segment_leave(ladder->ctx, ladder->options->log_path, &ladder->segment);
}

int ff_vmafx_ladder_init(VmafxLadder *ladder, AVFilterContext *ctx, const VmafxOptions *options)
{
    int ret;

    ladder->ctx = ctx;
    ladder->options = options;
    ladder->logger = (VmafxLogger){ log_message, ctx };
    if (options->model && !strcmp(options->model, "list"))
        return list_models(ctx);
    ff_vmafx_segment_inherit(ctx, options->log_path, &ladder->segment);
    if ((ladder->segment.number && (ret = resume(ladder)) < 0) || (ret = add_runs(ladder)) < 0 ||
        (ret = vmafx_pool_parse(&ladder->pool, options->pool, &ladder->logger)) < 0 ||
        (ret = vmafx_metrics_parse_as(&ladder->metrics, options->dialect, options->model,
                                      options->feature, &(VmafxLogger){ note_warnings, ladder })) <
            0 ||
        (options->fail_if && (ret = parse_gates(ladder)) < 0) ||
        (options->part &&
         (ret = ff_vmafx_part_open(&ladder->part, ctx, options->part, ladder->nb_runs + 1)) < 0))
        return ret;
    return open_logs(ladder);
}

/* FFmpeg has no flag for VNNI. Its flags mean other things on other architectures. */
static unsigned disabled_instructions(void)
{
    const int flags = av_get_cpu_flags();

    return (flags & AV_CPU_FLAG_NEON ? 0 : VMAFX_CPU_NEON) |
           (flags & AV_CPU_FLAG_AVX2 ? 0 : VMAFX_CPU_AVX2) |
           (flags & AV_CPU_FLAG_AVX512 ? 0 : VMAFX_CPU_AVX512);
}

/* The reference's, or else that of the first input that has CUDA frames. */
static const AVBufferRef *find_frames_device(const VmafxLadder *ladder)
{
    const AVBufferRef *device = ladder->runs->reference.device;

    for (int i = 0; i < ladder->nb_runs && !device; i++)
        device = ladder->runs[i].distorted.device;
    return device;
}

static VmafxCpuOptions cpu_options(const VmafxOptions *options)
{
    return (VmafxCpuOptions){ .nb_threads = options->n_threads,
                              .disabled = disabled_instructions() };
}

int ff_vmafx_ladder_open_cpu(const VmafxLadder *ladder, VmafxBackend **backend)
{
    const VmafxCpuOptions cpu = cpu_options(ladder->options);

    return vmafx_backend_open_cpu(backend, &cpu, &ladder->logger);
}

static int open_backend(VmafxLadder *ladder)
{
    const VmafxOptions *options = ladder->options;
    const AVBufferRef *frames = find_frames_device(ladder);
    const AVBufferRef *preferred = options->device < 0 ? ladder->ctx->hw_device_ctx : NULL;
    const VmafxCudaOptions cuda = {
        .context = ff_vmafx_cuda_context(frames ? frames : preferred),
        .device = FFMAX(options->device, 0),
        .nb_threads = options->n_threads,
    };
    const VmafxCpuOptions cpu = cpu_options(options);
    const VmafxLogger lenient = { log_as_warning, ladder->ctx };

    if (options->backend == VMAFX_BACKEND_CUDA)
        return vmafx_backend_open_cuda(&ladder->backend, &cuda, &ladder->logger);
    if (options->backend == VMAFX_BACKEND_AUTO && !frames)
        return vmafx_backend_open_auto(&ladder->backend, &cpu, &cuda, &ladder->logger);
    ladder->may_fall_back = options->backend == VMAFX_BACKEND_AUTO &&
                            vmafx_backend_open_cuda(&ladder->backend, &cuda, &lenient) >= 0;
    return ladder->may_fall_back ? 0 : ff_vmafx_ladder_open_cpu(ladder, &ladder->backend);
}

int ff_vmafx_ladder_config(VmafxLadder *ladder)
{
    AVFilterLink **links = ladder->ctx->inputs;
    int ret = 0;

    ladder->may_be_rebuilt = ff_vmafx_may_be_rebuilt(ladder->ctx->graph);
    for (int i = 0; i < ladder->nb_runs && ret >= 0; i++)
        ret = ff_vmafx_run_open_inputs(&ladder->runs[i], links[i], links[ladder->nb_runs]);
    if (ret >= 0)
        ret = open_backend(ladder);
    for (int i = 0; i < ladder->nb_runs && ret >= 0; i++)
        ret = ff_vmafx_run_start(&ladder->runs[i]);
    return ret;
}

void ff_vmafx_ladder_uninit(VmafxLadder *ladder)
{
    /* The engine goes first, while the inputs still keep their CUDA contexts alive. */
    for (int i = 0; i < ladder->nb_runs; i++)
        ff_vmafx_run_close(&ladder->runs[i]);
    vmafx_backend_close(&ladder->backend);
    for (int i = 0; i < ladder->nb_runs; i++)
        ff_vmafx_run_uninit(&ladder->runs[i]);
    vmafx_gates_free(&ladder->gates);
    vmafx_metrics_free(&ladder->metrics);
    av_freep(&ladder->labels);
    ff_vmafx_strings_free(&ladder->notes);
    ff_vmafx_part_close(&ladder->part);
}
