/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The vmafx filter. The engine's pipeline does the work; this gives it frames and sets metadata. */

#include "libavutil/avstring.h"
#include "libavutil/mem.h"

#include "filters.h"
#include "vmafx_formats.h"
#include "vmafx_options.h"
#include "vmafx_workarounds.h"

typedef struct MetadataKeys {
    char **names; /* by metric; NULL for one that is left out */
    int count;
} MetadataKeys;

typedef enum Metadata { METADATA_ALL, METADATA_MODELS, METADATA_NONE } Metadata;

typedef struct VmafxContext {
    VmafxFilter common;
    Metadata metadata;
    MetadataKeys keys[VMAFX_MAX_RENDITIONS];
    int64_t end_pts;
} VmafxContext;

static int parse_metadata(AVFilterContext *ctx)
{
    static const char *const words[] = { "all", "models", "none" };
    VmafxContext *s = ctx->priv;

    for (s->metadata = 0; s->metadata < FF_ARRAY_ELEMS(words); s->metadata++)
        if (!av_strcasecmp(s->common.options.metadata, words[s->metadata]))
            return 0;
    av_log(ctx, AV_LOG_ERROR, "metadata must be all, models or none\n");
    return AVERROR(EINVAL);
}

static av_cold int init(AVFilterContext *ctx)
{
    const VmafxFilter *s = ctx->priv;
    int ret = ff_vmafx_init(ctx, VMAFX_DIALECT_OWN);
    const int nb_inputs = vmafx_pipeline_nb_inputs(s->pipeline);

    for (int i = 0; i < nb_inputs && ret >= 0; i++) {
        const char *name = i < nb_inputs - 1 ? vmafx_pipeline_label(s->pipeline, i) : "reference";
        AVFilterPad pad = { .name = name ? name : "main", .type = AVMEDIA_TYPE_VIDEO };

        ret = ff_append_inpad(ctx, &pad);
    }
    return ret < 0 ? ret : parse_metadata(ctx);
}

/* Pushes an input's next frame or its end, or else asks for it. */
static int push_input(AVFilterContext *ctx, int input, bool *has_moved)
{
    VmafxContext *s = ctx->priv;
    AVFilterLink *inlink = ctx->inputs[input];
    VmafxFilterFrame wrapped;
    AVFrame *frame;
    int64_t pts;
    int status, ret = ff_inlink_consume_frame(inlink, &frame);

    if (ret < 0)
        return ret;
    if (ret) {
        *has_moved = true;
        ff_vmafx_input_wrap(&s->common.inputs[input], frame, &wrapped);
        return vmafx_pipeline_push(s->common.pipeline, input, &wrapped.frame);
    }
    if (ff_inlink_acknowledge_status(inlink, &status, &pts)) {
        *has_moved = true;
        if (!input)
            s->end_pts = pts;
        return status == AVERROR_EOF ? vmafx_pipeline_push(s->common.pipeline, input, NULL)
                                     : status;
    }
    if (ff_outlink_frame_wanted(ctx->outputs[0])) {
        *has_moved |= !ff_outlink_frame_wanted(inlink); /* the request is new */
        ff_inlink_request_frame(inlink);
    }
    return 0;
}

/* Returns FFERROR_NOT_READY if there was nothing to push, and nothing new to ask for. */
static int push_wanted_inputs(AVFilterContext *ctx)
{
    const VmafxFilter *s = ctx->priv;
    bool has_moved = false;
    int ret;

    for (int i = 0; i < (int)ctx->nb_inputs; i++)
        if (vmafx_pipeline_wants(s->pipeline, i) && (ret = push_input(ctx, i, &has_moved)) < 0)
            return ret;
    if (!has_moved)
        return FFERROR_NOT_READY;
    ff_filter_set_ready(ctx, VMAFX_AFTER_INPUTS);
    return 0;
}

static int make_keys(MetadataKeys *keys, const VmafxContext *s, int rendition)
{
    const VmafxPipeline *pipeline = s->common.pipeline;
    const char *label = vmafx_pipeline_label(pipeline, rendition);
    int count;
    const VmafxMetric *metrics = vmafx_pipeline_metrics(pipeline, rendition, &count);

    if (!(keys->names = av_calloc(count, sizeof(*keys->names))))
        return AVERROR(ENOMEM);
    for (; keys->count < count; keys->count++) {
        if (s->metadata == METADATA_MODELS && metrics[keys->count].kind != VMAFX_METRIC_MODEL)
            continue;
        keys->names[keys->count] = av_asprintf("lavfi.vmafx.%s%s%s", label ? label : "",
                                               label ? "." : "", metrics[keys->count].name);
        if (!keys->names[keys->count])
            return AVERROR(ENOMEM);
    }
    return 0;
}

static int set_metadata(AVFilterContext *ctx, AVFrame *frame, const VmafxScoredFrame *scored)
{
    VmafxContext *s = ctx->priv;
    /* Setting a key searches all others, unless we say that it cannot be there yet. */
    const int flags = av_dict_count(frame->metadata) ? 0 : AV_DICT_MULTIKEY;
    int ret = 0;

    for (int i = 0; i < (int)ctx->nb_inputs - 1 && ret >= 0; i++) {
        MetadataKeys *keys = &s->keys[i];

        if (!scored->values[i] || s->metadata == METADATA_NONE)
            continue;
        if (!keys->names)
            ret = make_keys(keys, s, i);
        for (int k = 0; keys->names && k < keys->count && ret >= 0; k++) {
            char text[VMAFX_SCORE_TEXT_SIZE];

            if (!keys->names[k])
                continue;
            vmafx_score_text(text, scored->values[i][k]);
            ret = av_dict_set(&frame->metadata, keys->names[k], text, flags);
        }
    }
    return ret;
}

static int finish(AVFilterContext *ctx)
{
    const VmafxContext *s = ctx->priv;
    const int ret = ff_vmafx_exit_status(ctx, ff_vmafx_finish(ctx));

    for (unsigned i = 0; i < ctx->nb_inputs; i++)
        ff_inlink_set_status(ctx->inputs[i], AVERROR_EOF);
    if (ret >= 0 && !ff_outlink_get_status(ctx->outputs[0]))
        ff_outlink_set_status(ctx->outputs[0], AVERROR_EOF, s->end_pts);
    return ret;
}

static int send_frame(AVFilterContext *ctx, const VmafxScoredFrame *scored)
{
    AVFrame *frame = scored->picture.opaque;
    int ret = set_metadata(ctx, frame, scored);

    if (ret < 0) {
        av_frame_free(&frame);
        return ret;
    }
    ff_filter_set_ready(ctx, VMAFX_AFTER_INPUTS);
    if ((ret = ff_vmafx_send_frame(ctx, frame)) < 0)
        return ret;
    return ff_outlink_get_status(ctx->outputs[0]) ? finish(ctx) : 0;
}

static int activate(AVFilterContext *ctx)
{
    const VmafxFilter *s = ctx->priv;
    const VmafxScoredFrame *scored;
    int ret;

    if (s->is_finished)
        return 0;
    ff_vmafx_watch_inputs(ctx);
    if (ff_outlink_get_status(ctx->outputs[0]))
        return finish(ctx);

    /* Input goes before output, so that a GPU does not run dry while its results are passed on. */
    ret = push_wanted_inputs(ctx);
    if (ret != FFERROR_NOT_READY || ff_vmafx_must_wait_for_output(ctx))
        return ret;

    ret = vmafx_pipeline_pull(s->pipeline, &scored, false);
    if (ret == AVERROR(EAGAIN))
        return push_wanted_inputs(ctx);
    if (ret == VMAFX_EOF)
        return finish(ctx);
    return ret < 0 ? ret : send_frame(ctx, scored);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    VmafxContext *s = ctx->priv;

    ff_vmafx_uninit(ctx);
    for (MetadataKeys *keys = s->keys; keys < s->keys + VMAFX_MAX_RENDITIONS; keys++) {
        while (keys->count)
            av_free(keys->names[--keys->count]);
        av_freep(&keys->names);
    }
}

/* The first seven are in libvmaf's order, for values that are given without names. */
static const AVOption vmafx_options[] = {
    STRING(log_path, NULL, "log file; {rendition} stands for the label, and - for stdout"),
    STRING(log_fmt, NULL,
           "json, xml, csv, sub or jsonl; by default from log_path's extension, else json"),
    STRING(pool, "mean",
           "pooling of the printed score: mean, harmonic_mean, min, max, median or p<percent>"),
    NUMBER(n_threads, 0, 0, INT_MAX, "CPU threads, or 0 for one per core"),
    NUMBER(n_subsample, 1, 1, INT_MAX, "score every n-th frame"),
    STRING(model, "vmaf_v0.6.1", "models by name or path, separated by |, or list to see them"),
    STRING(feature, NULL, "further features, such as ssim|psnr|cambi|ssimulacra2|xpsnr"),
    BACKEND_OPTIONS,
    NUMBER(log_precision, 6, 0, 17, "decimals in the log"),
    WORD(depth, "auto", "true bit depth of 16-bit NVDEC frames, such as 10 or 12"),
    CHOICE(depth, "auto", "as the pixel format says"),
    WORD(pair, "auto", "how each encoded frame is paired with a reference frame"),
    CHOICE(pair, "auto", "by time, but by index if the rates differ by 1000/1001"),
    CHOICE(pair, "timestamp", "by time since each input's first frame"),
    CHOICE(pair, "index", "frame n with frame n"),
    WORD(offset, "0",
         "frames, or a duration such as 10s, by which the encode starts into the reference"),
    CHOICE(offset, "auto", "find the offset from the content"),
    WORD(scale, "bicubic", "scaler that brings the inputs to score_size"),
    CHOICE(scale, "bicubic", "as the scale filter does by default"),
    CHOICE(scale, "lanczos", "sharper"),
    CHOICE(scale, "bilinear", "softer"),
    CHOICE(scale, "none", "fail if an input needs scaling"),
    STRING(renditions, NULL, "a label for each encode of a ladder, such as 360p|720p|1080p"),
    STRING(fail_if, NULL,
           "conditions under which the run fails, such as mean(vmaf)<93|360p/p1(vmaf)<50"),
    { FIELD(window), .help = "also log pooled scores for each window of this duration",
      .type = AV_OPT_TYPE_DURATION, .max = (double)INT64_MAX },
    STRING(part, NULL, "internal to the vmafx command: the task file of a part"),
    WORD(align, "none", "what to do about an encode that was cut, cropped or converted"),
    CHOICE(align, "none", "warn, and score the pictures as they are"),
    CHOICE(align, "auto", "bring the reference to the encode's frames, crop, range and matrix"),
    WORD(score_size, "reference", "size at which both inputs are scored, such as 1920x1080"),
    CHOICE(score_size, "reference", "the reference's size"),
    CHOICE(score_size, "model", "the size that the first model was trained for"),
    WORD(score_rate, "distorted", "whose frames are each scored once"),
    CHOICE(score_rate, "distorted", "the encode's"),
    CHOICE(score_rate, "reference", "the reference's; a slower encode's frames are held"),
    NUMBER(search_memory, 0, 0, INT_MAX,
           "MiB of frames that a search may hold; 0 is 1024, or 4096 above 1080p"),
    { FIELD(strict), .help = "fail on any warning", .type = AV_OPT_TYPE_BOOL, .max = 1 },
    STRING(allow, NULL, "codes of warnings that strict accepts, such as length|crop"),
    WORD(metadata, "all", "which scores to set on each frame; FFmpeg is slow to copy many"),
    CHOICE(metadata, "all", "every metric"),
    CHOICE(metadata, "models", "only the models' scores"),
    CHOICE(metadata, "none", "none"),
    { NULL },
};

AVFILTER_DEFINE_CLASS(vmafx);

static const AVFilterPad outputs[] = {
    { .name = "default", .type = AVMEDIA_TYPE_VIDEO, .config_props = ff_vmafx_config_output },
};

const FFFilter ff_vf_vmafx = {
    PUBLIC(name) = "vmafx",
    PUBLIC(description) = NULL_IF_CONFIG_SMALL("Score a video against its source (VMAF and more)."),
    PUBLIC(priv_class) = &vmafx_class,
    PUBLIC(flags) =
        AVFILTER_FLAG_DYNAMIC_INPUTS | AVFILTER_FLAG_METADATA_ONLY | AVFILTER_FLAG_HWDEVICE,
    .priv_size = sizeof(VmafxContext),
    .init = init,
    .uninit = uninit,
    .activate = activate,
    FILTER_OUTPUTS(outputs),
    FILTER_QUERY_FUNC2(ff_vmafx_query_formats),
};
