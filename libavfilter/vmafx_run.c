/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>
#include <stdarg.h>

#include "libavutil/avstring.h"
#include "libavutil/cpu.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"

#include "vmafx_run.h"

static void log_message(void *ctx, VmafxLevel level, const char *message)
{
    static const int levels[] = {
        [VMAFX_ERROR] = AV_LOG_ERROR,
        [VMAFX_WARNING] = AV_LOG_WARNING,
        [VMAFX_INFO] = AV_LOG_INFO,
        [VMAFX_VERBOSE] = AV_LOG_VERBOSE,
    };

    av_log(ctx, levels[level], "%s\n", message);
}

/* For an attempt whose failure is not the end. */
static void log_as_warning(void *ctx, VmafxLevel level, const char *message)
{
    log_message(ctx, level == VMAFX_ERROR ? VMAFX_WARNING : level, message);
}

int ff_vmafx_run_warn(VmafxRun *run, const char *format, ...)
{
    char text[512], *copy;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    av_log(run->ctx, AV_LOG_WARNING, "%s\n", text);

    if ((copy = av_strdup(text)) &&
        av_dynarray_add_nofree(&run->warnings, &run->nb_warnings, copy) >= 0)
        return 0;
    av_free(copy);
    return AVERROR(ENOMEM);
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

int ff_vmafx_run_init(VmafxRun *run, AVFilterContext *ctx, const VmafxRunOptions *options)
{
    const VmafxLogOptions log = { options->log_path, options->log_fmt, options->log_precision };
    int ret;

    run->ctx = ctx;
    run->options = options;
    run->logger = (VmafxLogger){ log_message, ctx };
    if (options->model && !strcmp(options->model, "list"))
        return list_models(ctx);
    if (options->depth && options->depth < 8) {
        av_log(ctx, AV_LOG_ERROR, "depth is %d, but must be auto or 8 to 16\n", options->depth);
        return AVERROR(EINVAL);
    }
    if (!(run->waiting = av_fifo_alloc2(64, sizeof(AVFrame *), 0)))
        return AVERROR(ENOMEM);
    if ((ret = vmafx_pool_parse(&run->pool, options->pool, &run->logger)) < 0 ||
        (ret = vmafx_metrics_parse(&run->metrics, options->model, options->feature, &run->logger)) <
            0)
        return ret;
    return vmafx_log_open(&run->log, &log, &run->logger);
}

/* FFmpeg has no flag for VNNI. Its flags mean other things on other architectures. */
static unsigned disabled_instructions(void)
{
    const int flags = av_get_cpu_flags();

    return (flags & AV_CPU_FLAG_NEON ? 0 : VMAFX_CPU_NEON) |
           (flags & AV_CPU_FLAG_AVX2 ? 0 : VMAFX_CPU_AVX2) |
           (flags & AV_CPU_FLAG_AVX512 ? 0 : VMAFX_CPU_AVX512);
}

static int open_backend(VmafxRun *run)
{
    const VmafxRunOptions *options = run->options;
    const AVBufferRef *reference = run->inputs[VMAFX_REFERENCE].device;
    const AVBufferRef *frames = reference ? reference : run->inputs[VMAFX_DISTORTED].device;
    const AVBufferRef *preferred = options->device < 0 ? run->ctx->hw_device_ctx : NULL;
    const VmafxCudaOptions cuda = {
        .context = ff_vmafx_cuda_context(frames ? frames : preferred),
        .device = FFMAX(options->device, 0),
        .nb_threads = options->n_threads,
    };
    const VmafxCpuOptions cpu = {
        .nb_threads = options->n_threads,
        .disabled = disabled_instructions(),
    };

    if (options->backend == VMAFX_BACKEND_CUDA)
        return vmafx_backend_open_cuda(&run->backend, &cuda, &run->logger);
    if (options->backend == VMAFX_BACKEND_AUTO && !frames)
        return vmafx_backend_open_auto(&run->backend, &cpu, &cuda, &run->logger);
    if (options->backend == VMAFX_BACKEND_AUTO &&
        vmafx_backend_open_cuda(&run->backend, &cuda, &(VmafxLogger){ log_as_warning, run->ctx }) >=
            0)
        return 0;
    return vmafx_backend_open_cpu(&run->backend, &cpu, &run->logger);
}

static bool depends_on_depth(const VmafxRun *run)
{
    for (int i = 0; i < run->nb_keys; i++)
        if (av_strstart(run->keys[i], "lavfi.vmafx.psnr_", NULL))
            return true;
    return false;
}

static bool has_range(const VmafxInput *input)
{
    return !input->converter && input->format.nb_components > 1;
}

static int warn_of_inputs(VmafxRun *run)
{
    const VmafxInput *dis = &run->inputs[VMAFX_DISTORTED], *ref = &run->inputs[VMAFX_REFERENCE];
    const VmafxInput *wide = ff_vmafx_input_hides_depth(dis) ? dis : ref;
    const bool full_range = ff_vmafx_input_is_full_range(dis);
    int ret = 0;

    if (has_range(dis) && has_range(ref) && full_range != ff_vmafx_input_is_full_range(ref))
        ret = ff_vmafx_run_warn(run,
                                "the %s input has full range and the other has not; samples are "
                                "compared as they are, so convert one with scale=out_range=",
                                (full_range ? dis : ref)->role);
    if (ret >= 0 && !run->options->depth && ff_vmafx_input_hides_depth(wide) &&
        depends_on_depth(run))
        ret =
            ff_vmafx_run_warn(run,
                              "the %s input is %s, which NVDEC also uses for fewer bits; PSNR and "
                              "PSNR-HVS assume 16, so set depth= if the video has 10 or 12",
                              wide->role, wide->format.name);
    return ret;
}

static int open_scorer(VmafxRun *run, bool scarce_frames)
{
    const VmafxInput *dis = &run->inputs[VMAFX_DISTORTED], *ref = &run->inputs[VMAFX_REFERENCE];
    const VmafxScorerOptions options = {
        .metrics = run->metrics,
        .backend = run->backend,
        .distorted = dis->format,
        .reference = ref->format,
        .subsample = run->options->n_subsample,
        .max_in_flight = scarce_frames ? 1 : 0,
    };
    const VmafxMetric *metrics;
    int ret, count;

    if ((ret = vmafx_scorer_open(&run->scorer, &options, &run->logger)) < 0)
        return ret;
    metrics = vmafx_scorer_metrics(run->scorer, &count);
    if (!(run->keys = av_calloc(count, sizeof(*run->keys))))
        return AVERROR(ENOMEM);
    for (; run->nb_keys < count; run->nb_keys++)
        if (!(run->keys[run->nb_keys] = av_asprintf("lavfi.vmafx.%s", metrics[run->nb_keys].name)))
            return AVERROR(ENOMEM);

    av_log(run->ctx, AV_LOG_INFO, "scoring %dx%d %s%s against %s%s on %s\n", dis->format.width,
           dis->format.height, dis->format.name, dis->device ? " (GPU frames)" : "",
           ref->format.name, ref->device ? " (GPU frames)" : "",
           vmafx_backend_describe(run->backend));
    return warn_of_inputs(run);
}

int ff_vmafx_run_config(VmafxRun *run)
{
    VmafxInput *dis = &run->inputs[VMAFX_DISTORTED], *ref = &run->inputs[VMAFX_REFERENCE];
    int ret;

    if (run->backend) /* each frame is checked against the first configuration */
        return 0;
    if ((ret = ff_vmafx_input_open(dis, run->ctx->inputs[VMAFX_DISTORTED], "distorted")) < 0 ||
        (ret = ff_vmafx_input_open(ref, run->ctx->inputs[VMAFX_REFERENCE], "reference")) < 0 ||
        (ret = ff_vmafx_input_describe(dis, ref, run->options->depth)) < 0 ||
        (ret = ff_vmafx_input_describe(ref, dis, run->options->depth)) < 0 ||
        (ret = open_backend(run)) < 0)
        return ret;

    /* The size of CUDA frames after cropping shows only in the frames themselves. */
    return dis->device || ref->device ? 0 : open_scorer(run, false);
}

bool ff_vmafx_run_is_full(const VmafxRun *run)
{
    return run->scorer && vmafx_scorer_is_full(run->scorer);
}

static int send_pair(VmafxRun *run, const AVFrame *distorted, const AVFrame *reference,
                     const VmafxOrigin *origin)
{
    VmafxInput *dis = &run->inputs[VMAFX_DISTORTED], *ref = &run->inputs[VMAFX_REFERENCE];
    VmafxPair pair = { .origin = *origin };
    int ret;

    if (!run->scorer) {
        ff_vmafx_input_set_size(dis, distorted);
        ff_vmafx_input_set_size(ref, reference);
        if ((ret = open_scorer(run, ff_vmafx_is_decoder_surface(distorted) ||
                                        ff_vmafx_is_decoder_surface(reference))) < 0)
            return ret;
    }
    if (!av_fifo_can_write(run->waiting) && (ret = av_fifo_grow2(run->waiting, 64)) < 0)
        return ret;
    if ((ret = ff_vmafx_input_picture(dis, distorted, &pair.distorted)) < 0)
        return ret;
    if ((ret = ff_vmafx_input_picture(ref, reference, &pair.reference)) < 0) {
        pair.distorted.release(pair.distorted.opaque);
        return ret;
    }
    return vmafx_scorer_send(run->scorer, &pair);
}

int ff_vmafx_run_send(VmafxRun *run, AVFrame *distorted, const AVFrame *reference,
                      const VmafxOrigin *origin)
{
    int ret = send_pair(run, distorted, reference, origin);

    if (ret < 0 || (ret = av_fifo_write(run->waiting, &distorted, 1)) < 0)
        av_frame_free(&distorted);
    return ret;
}

void ff_vmafx_run_end(VmafxRun *run)
{
    if (run->scorer)
        vmafx_scorer_end(run->scorer);
}

static int record_scores(VmafxRun *run, AVFrame *frame, const VmafxScores *scores)
{
    /* Setting a key searches all others, unless we say that it cannot be there yet. */
    const int flags = av_dict_count(frame->metadata) ? 0 : AV_DICT_MULTIKEY;
    bool has_nan = false;
    int ret = vmafx_log_add(run->log, run->scorer, scores);

    for (int i = 0; i < run->nb_keys && ret >= 0; i++) {
        char text[VMAFX_SCORE_TEXT_SIZE];

        vmafx_score_text(text, scores->values[i]);
        ret = av_dict_set(&frame->metadata, run->keys[i], text, flags);
        has_nan |= isnan(scores->values[i]);
    }
    run->nb_scored++;
    run->nb_with_nan += has_nan;
    return ret;
}

int ff_vmafx_run_receive(VmafxRun *run, AVFrame **frame, bool wait)
{
    VmafxScores scores;
    int ret;

    if (!av_fifo_can_read(run->waiting))
        return AVERROR(EAGAIN);
    if ((ret = vmafx_scorer_receive(run->scorer, &scores, wait)) < 0 ||
        (ret = av_fifo_read(run->waiting, frame, 1)) < 0)
        return ret;
    if (scores.values && (ret = record_scores(run, *frame, &scores)) < 0)
        av_frame_free(frame);
    return ret;
}

/* Scripts look for the first "VMAF score: ", and take the number that ends its line. */
static void print_scores(VmafxRun *run)
{
    int count, nb_models = 0;
    const VmafxMetric *metrics = vmafx_scorer_metrics(run->scorer, &count);
    char text[VMAFX_SCORE_TEXT_SIZE];

    for (int i = 0; i < count; i++) {
        if (metrics[i].kind == VMAFX_METRIC_FEATURE || metrics[i].kind == VMAFX_METRIC_STATISTIC) {
            vmafx_score_text(
                text, vmafx_scorer_pool(run->scorer, i, (VmafxPool){ .method = VMAFX_POOL_MEAN }));
            av_log(run->ctx, AV_LOG_INFO, "mean %s: %s\n", metrics[i].name, text);
        } else if (metrics[i].kind == VMAFX_METRIC_MODEL) {
            vmafx_score_text(text, vmafx_scorer_pool(run->scorer, i, run->pool));
            if (nb_models++)
                av_log(run->ctx, AV_LOG_INFO, "VMAF score: %s (%s)\n", text, metrics[i].name);
            else
                av_log(run->ctx, AV_LOG_INFO, "VMAF score: %s\n", text);
        }
    }
}

int ff_vmafx_run_report(VmafxRun *run, VmafxRunReport report)
{
    int ret;

    if (run->nb_with_nan &&
        (ret = ff_vmafx_run_warn(run, "%" PRId64 " frames have a value that is not a number",
                                 run->nb_with_nan)) < 0)
        return ret;
    print_scores(run);
    report.warnings = (const char *const *)run->warnings;
    report.nb_warnings = run->nb_warnings;
    return vmafx_log_finish(run->log, run->scorer, &report);
}

static void free_strings(char ***strings, int count)
{
    for (int i = 0; i < count; i++)
        av_free((*strings)[i]);
    av_freep(strings);
}

void ff_vmafx_run_uninit(VmafxRun *run)
{
    AVFrame *frame;

    /* The engine goes first, while the inputs still keep their CUDA contexts alive. */
    vmafx_log_close(&run->log);
    vmafx_scorer_close(&run->scorer);
    vmafx_backend_close(&run->backend);
    vmafx_metrics_free(&run->metrics);
    while (run->waiting && av_fifo_read(run->waiting, &frame, 1) >= 0)
        av_frame_free(&frame);
    av_fifo_freep2(&run->waiting);
    for (int i = 0; i < VMAFX_NB_INPUTS; i++)
        ff_vmafx_input_close(&run->inputs[i]);
    free_strings(&run->keys, run->nb_keys);
    free_strings(&run->warnings, run->nb_warnings);
}
