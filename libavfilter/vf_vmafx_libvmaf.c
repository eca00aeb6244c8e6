/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The same engine under the names libvmaf and libvmaf_cuda, with those filters' options, formats,
 * pairing and logs, so that tools which know only them get the scores that they always got.
 */

#include "filters.h"
#include "framesync.h"
#include "vmafx_formats.h"
#include "vmafx_options.h"
#include "vmafx_workarounds.h"

enum { MAIN, REFERENCE };

typedef struct LibvmafContext {
    VmafxFilter common;
    FFFrameSync fs;
    int64_t nb_used[2]; /* of each input's frames, up to the one in the last pair */
    bool has_unpaired, has_pushed;
} LibvmafContext;

static bool is_cuda_filter(const AVFilterContext *ctx)
{
    return !strcmp(ctx->filter->name, "libvmaf_cuda");
}

static av_cold int init(AVFilterContext *ctx)
{
    return ff_vmafx_init(ctx,
                         is_cuda_filter(ctx) ? VMAFX_DIALECT_LIBVMAF_CUDA : VMAFX_DIALECT_LIBVMAF);
}

/* framesync does not say when it repeats or skips a frame, but the frames' numbers do. */
static void wrap_frame(AVFilterContext *ctx, int input, AVFrame *frame, VmafxFilterFrame *wrapped)
{
    const LibvmafContext *s = ctx->priv;
    const bool has_read_ahead = s->fs.in[input].frame_next;

    ff_vmafx_input_wrap(&s->common.inputs[input], frame, wrapped);
    wrapped->frame.number =
        ff_filter_link(ctx->inputs[input])->frame_count_out - 1 - has_read_ahead;
}

static int take_pair(FFFrameSync *fs)
{
    AVFilterContext *ctx = fs->parent;
    LibvmafContext *s = ctx->priv;
    VmafxFilterFrame pair[2];
    AVFrame *frame, *reference;
    const int ret = ff_framesync_dualinput_get(fs, &frame, &reference);

    if (ret < 0)
        return ret;
    s->has_pushed = true;
    wrap_frame(ctx, MAIN, frame, &pair[MAIN]);
    if (!reference) { /* the frame lies before the reference's first, or after its last */
        s->has_unpaired = true;
        return vmafx_pipeline_push_pair(s->common.pipeline, &pair[MAIN].frame, NULL);
    }
    if (!(reference = av_frame_clone(reference))) { /* framesync only lends it */
        av_frame_free(&frame);
        return AVERROR(ENOMEM);
    }
    wrap_frame(ctx, REFERENCE, reference, &pair[REFERENCE]);
    for (int i = MAIN; i <= REFERENCE; i++)
        s->nb_used[i] = pair[i].frame.number + 1;
    return vmafx_pipeline_push_pair(s->common.pipeline, &pair[MAIN].frame, &pair[REFERENCE].frame);
}

static int config_output(AVFilterLink *outlink)
{
    AVFilterContext *ctx = outlink->src;
    LibvmafContext *s = ctx->priv;
    int ret;

    if (s->common.is_started)
        return ff_vmafx_config_output(outlink);
    if ((ret = ff_framesync_init_dualinput(&s->fs, ctx)) < 0)
        return ret;
    if ((ret = ff_framesync_configure(&s->fs)) < 0)
        return ret;
    s->fs.on_event = take_pair;
    ret = ff_vmafx_config_output(outlink);
    for (int i = MAIN; i <= REFERENCE && ret >= 0 && !is_cuda_filter(ctx); i++)
        ret = ff_vmafx_warn_of_conversion(ctx, i);
    return ret;
}

static bool has_unused_frames(const AVFilterContext *ctx, int input)
{
    const LibvmafContext *s = ctx->priv;

    return ff_filter_link(ctx->inputs[input])->frame_count_in > s->nb_used[input];
}

/* framesync has closed the output by itself, so the last frames must follow in this same call. */
static int drain(AVFilterContext *ctx)
{
    const LibvmafContext *s = ctx->priv;
    VmafxPipeline *pipeline = s->common.pipeline;
    const VmafxScoredFrame *scored;
    int ret = vmafx_pipeline_push_pair(pipeline, NULL, NULL);

    while (ret >= 0 && (ret = vmafx_pipeline_pull(pipeline, &scored, true)) >= 0)
        ret = ff_filter_frame(ctx->outputs[0], scored->picture.opaque);
    if (ret != VMAFX_EOF)
        return ret;

    ret = 0;
    if (has_unused_frames(ctx, REFERENCE) || (has_unused_frames(ctx, MAIN) && !s->has_unpaired))
        ret = vmafx_pipeline_warn(pipeline, "length",
                                  "one input is longer, and the rest of it is not scored");
    return ret < 0 ? ret : ff_vmafx_finish(ctx);
}

static int activate(AVFilterContext *ctx)
{
    LibvmafContext *s = ctx->priv;
    const VmafxScoredFrame *scored;
    int ret;

    if (s->common.is_finished)
        return ff_framesync_activate(&s->fs); /* which closes the inputs */
    ff_vmafx_watch_inputs(ctx);
    s->has_pushed = false;
    if (vmafx_pipeline_wants(s->common.pipeline, MAIN) && (ret = ff_framesync_activate(&s->fs)) < 0)
        return ret;
    if (s->fs.eof)
        return drain(ctx);
    if (ff_outlink_get_status(ctx->outputs[0]))
        return ff_vmafx_finish(ctx);

    ret = vmafx_pipeline_pull(s->common.pipeline, &scored, false);
    if (ret >= 0 || s->has_pushed)
        ff_filter_set_ready(ctx, VMAFX_AFTER_INPUTS);
    if (ret < 0)
        return ret == AVERROR(EAGAIN) ? 0 : ret;
    if ((ret = ff_vmafx_send_frame(ctx, scored->picture.opaque)) < 0)
        return ret;
    return ff_outlink_get_status(ctx->outputs[0]) ? ff_vmafx_finish(ctx) : 0;
}

static av_cold void uninit(AVFilterContext *ctx)
{
    LibvmafContext *s = ctx->priv;

    ff_vmafx_uninit(ctx);
    ff_framesync_uninit(&s->fs);
}

static const AVOption libvmaf_options[] = {
    STRING(log_path, NULL, "log file"),
    STRING(log_fmt, "xml", "xml, json, csv or sub"),
    STRING(pool, NULL, "pooling of the printed score: mean, min or harmonic_mean"),
    NUMBER(n_threads, 0, 0, INT_MAX, "CPU threads, or 0 for one per core"),
    NUMBER(n_subsample, 1, 1, INT_MAX, "score every n-th frame"),
    STRING(model, "version=vmaf_v0.6.1", "models, separated by |"),
    STRING(feature, NULL, "further features, such as name=psnr|name=cambi"),
    BACKEND_OPTIONS,
    NUMBER(log_precision, 6, 0, 17, "decimals in the log"),
    { NULL },
};

FRAMESYNC_DEFINE_CLASS(libvmaf, LibvmafContext, fs);

static const AVFilterPad inputs[] = {
    [MAIN] = { .name = "main", .type = AVMEDIA_TYPE_VIDEO },
    [REFERENCE] = { .name = "reference", .type = AVMEDIA_TYPE_VIDEO },
};

static const AVFilterPad outputs[] = {
    { .name = "default", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_output },
};

/* One list for all pads, as libvmaf has. FFmpeg converts to it, which is part of those scores. */
static const enum AVPixelFormat pix_fmts[] = {
    AV_PIX_FMT_YUV444P,     AV_PIX_FMT_YUV422P,     AV_PIX_FMT_YUV420P,     AV_PIX_FMT_YUV444P10LE,
    AV_PIX_FMT_YUV422P10LE, AV_PIX_FMT_YUV420P10LE, AV_PIX_FMT_YUV444P12LE, AV_PIX_FMT_YUV422P12LE,
    AV_PIX_FMT_YUV420P12LE, AV_PIX_FMT_YUV444P16LE, AV_PIX_FMT_YUV422P16LE, AV_PIX_FMT_YUV420P16LE,
    AV_PIX_FMT_NONE,
};

/* clang-format off */
#define DEFINE_FILTER(filter, text, formats)                                      \
    const FFFilter ff_vf_vmafx_as_##filter = {                                    \
        PUBLIC(name) = #filter,                                                   \
        PUBLIC(description) = NULL_IF_CONFIG_SMALL(text),                         \
        PUBLIC(priv_class) = &libvmaf_class,                                      \
        PUBLIC(flags) = AVFILTER_FLAG_METADATA_ONLY | AVFILTER_FLAG_HWDEVICE,     \
        .priv_size = sizeof(LibvmafContext),                                      \
        .preinit = libvmaf_framesync_preinit,                                     \
        .init = init,                                                             \
        .uninit = uninit,                                                         \
        .activate = activate,                                                     \
        FILTER_INPUTS(inputs),                                                    \
        FILTER_OUTPUTS(outputs),                                                  \
        formats,                                                                  \
    }
/* clang-format on */

DEFINE_FILTER(libvmaf, "Calculate the VMAF between two video streams, with vmafx.",
              FILTER_PIXFMTS_ARRAY(pix_fmts));

/* FFmpeg cannot convert CUDA frames, so whatever libvmaf_cuda takes reaches it as it is. */
DEFINE_FILTER(libvmaf_cuda, "Calculate the VMAF between two CUDA streams, with vmafx.",
              FILTER_QUERY_FUNC2(ff_vmafx_query_formats));
