/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The same engine under the names libvmaf and libvmaf_cuda, with those filters' options, formats,
 * pairing and logs, so that tools which know only them get the scores that they always got.
 */

#include "libavutil/avstring.h"
#include "libavutil/mem.h"

#include "filters.h"
#include "framesync.h"
#include "vmafx_advice.h"
#include "vmafx_ending.h"
#include "vmafx_formats.h"
#include "vmafx_options.h"
#include "vmafx_report.h"

typedef struct LibvmafContext {
    const AVClass *class;
    FFFrameSync fs;
    VmafxOptions options;
    VmafxLadder ladder;

    AVFifo *waiting;      /* output frames, whose scores are to come */
    int64_t first_pts;    /* of the pairs */
    int64_t last_used[2]; /* the number of each input's frame in the last pair */
    int64_t nb_repeated[2], nb_skipped, nb_unpaired;
    bool is_reported;
} LibvmafContext;

enum { MAIN, REFERENCE };

/* libvmaf takes any other word for the first. */
static int keep_to(LibvmafContext *s, const char *key, char **value, const char *choices)
{
    const char *comma = strchr(choices, ',');
    int ret = 0;

    if (*value && av_match_name(*value, choices) && !strchr(*value, ','))
        return 0;
    if (*value)
        ret = ff_vmafx_ladder_note(&s->ladder,
                                   "%s is '%s', which is none of %s; %.*s is used, as in libvmaf",
                                   key, *value, choices, (int)(comma - choices), choices);
    av_free(*value);
    return (*value = av_strndup(choices, comma - choices)) ? ret : AVERROR(ENOMEM);
}

static av_cold int init(AVFilterContext *ctx)
{
    LibvmafContext *s = ctx->priv;
    VmafxOptions *options = &s->options;
    int ret;

    options->dialect =
        strcmp(ctx->filter->name, "libvmaf") ? VMAFX_DIALECT_LIBVMAF_CUDA : VMAFX_DIALECT_LIBVMAF;
    options->scale = VMAFX_SCALE_NONE;
    s->last_used[MAIN] = s->last_used[REFERENCE] = -1;
    if (!(s->waiting = av_fifo_alloc2(64, sizeof(AVFrame *), AV_FIFO_FLAG_AUTO_GROW)))
        return AVERROR(ENOMEM);
    if ((ret = ff_vmafx_read_words(ctx, options)) < 0 ||
        (ret = keep_to(s, "log_fmt", &options->log_fmt, "xml,json,csv,sub")) < 0 ||
        (ret = keep_to(s, "pool", &options->pool, "mean,min,harmonic_mean")) < 0)
        return ret;
    return ff_vmafx_ladder_init(&s->ladder, ctx, options);
}

/* Returns 1 if it has passed a frame on, 0 if no scores are ready, or an error. */
static int pass_on(AVFilterContext *ctx, bool wait)
{
    LibvmafContext *s = ctx->priv;
    VmafxScores scores;
    AVFrame *frame;
    int ret = ff_vmafx_run_receive(s->ladder.runs, &scores, wait);

    if (ret < 0)
        return ret == AVERROR(EAGAIN) ? 0 : ret;
    if ((ret = av_fifo_read(s->waiting, &frame, 1)) < 0 ||
        (ret = ff_filter_frame(ctx->outputs[0], frame)) < 0)
        return ret;
    return 1;
}

static int pass_all_on(AVFilterContext *ctx)
{
    int ret;

    ff_vmafx_run_end(((LibvmafContext *)ctx->priv)->ladder.runs);
    while ((ret = pass_on(ctx, true)) > 0)
        ;
    return ret;
}

/* framesync does not say when it repeats or skips a frame, but the frames' numbers do. */
static VmafxOrigin count_pair(AVFilterContext *ctx, const AVFrame *frame)
{
    LibvmafContext *s = ctx->priv;
    const int64_t nb_pairs = s->ladder.runs->nb_sent;

    for (int i = MAIN; i <= REFERENCE; i++) {
        const int64_t number =
            ff_filter_link(ctx->inputs[i])->frame_count_out - 1 - (s->fs.in[i].frame_next != NULL);

        s->nb_repeated[i] += number == s->last_used[i];
        if (i == REFERENCE)
            s->nb_skipped += FFMAX(number - s->last_used[i] - 1, 0);
        s->last_used[i] = number;
    }
    if (!nb_pairs)
        s->first_pts = frame->pts;
    return (VmafxOrigin){ nb_pairs, s->last_used[REFERENCE],
                          ((double)frame->pts - (double)s->first_pts) *
                              av_q2d(ctx->outputs[0]->time_base) };
}

static int take_pair(FFFrameSync *fs)
{
    AVFilterContext *ctx = fs->parent;
    LibvmafContext *s = ctx->priv;
    VmafxRun *run = s->ladder.runs;
    AVFrame *frame, *reference;
    VmafxOrigin origin;
    int ret = ff_framesync_dualinput_get(fs, &frame, &reference);

    if (ret < 0)
        return ret;
    if (!reference) { /* before the reference's first frame, or after its last */
        s->nb_unpaired++;
        if (!run->nb_sent || (ret = pass_all_on(ctx)) >= 0)
            return ff_filter_frame(ctx->outputs[0], frame);
    } else {
        origin = count_pair(ctx, frame);
        if ((ret = ff_vmafx_run_send(run, frame, reference, &origin, (VmafxRole){ 0 })) >= 0 &&
            (ret = av_fifo_write(s->waiting, &frame, 1)) >= 0)
            return 0;
    }
    av_frame_free(&frame);
    return ret;
}

static int config_output(AVFilterLink *outlink)
{
    AVFilterContext *ctx = outlink->src;
    LibvmafContext *s = ctx->priv;
    int ret;

    ff_filter_link(outlink)->frame_rate = ff_filter_link(ctx->inputs[MAIN])->frame_rate;
    if (s->ladder.backend) /* each frame is checked against the first configuration */
        return 0;
    if ((ret = ff_framesync_init_dualinput(&s->fs, ctx)) < 0 ||
        (ret = ff_framesync_configure(&s->fs)) < 0)
        return ret;
    s->fs.on_event = take_pair;
    return ff_vmafx_ladder_config(&s->ladder);
}

static bool has_more(const AVFilterContext *ctx, int input)
{
    return ff_filter_link(ctx->inputs[input])->frame_count_in >
           ((const LibvmafContext *)ctx->priv)->last_used[input] + 1;
}

static int report(AVFilterContext *ctx)
{
    LibvmafContext *s = ctx->priv;
    VmafxRun *run = s->ladder.runs;
    const VmafxSyncCounts counts = {
        .repeated_distorted = s->nb_repeated[MAIN],
        .repeated_reference = s->nb_repeated[REFERENCE],
        .skipped = s->nb_skipped,
        .unpaired = s->nb_unpaired,
        .is_cut_short =
            s->fs.eof && (has_more(ctx, REFERENCE) || (has_more(ctx, MAIN) && !s->nb_unpaired)),
    };
    int ret;

    s->is_reported = true;
    if (!run->nb_scored)
        return ff_vmafx_report_nothing(run, "an input has none");
    run->report.repeated = counts.repeated_reference;
    run->report.skipped = counts.skipped;
    run->report.unpaired = counts.unpaired;
    if ((ret = ff_vmafx_run_conclude(run)) < 0 ||
        (ret = ff_vmafx_advise_on_framesync(run, &counts)) < 0)
        return ret;
    return ff_vmafx_report(&s->ladder);
}

static int activate(AVFilterContext *ctx)
{
    LibvmafContext *s = ctx->priv;
    AVFilterLink *outlink = ctx->outputs[0];
    const VmafxRun *run = s->ladder.runs;
    const int64_t nb_sent = run->nb_sent;
    int ret;

    ff_vmafx_ladder_watch(&s->ladder);
    ret = ff_vmafx_run_is_full(run) ? 0 : ff_framesync_activate(&s->fs);
    if (ret < 0 || s->is_reported)
        return ret;
    /* framesync closes the output by itself, so the last frames must follow in this same call. */
    if (s->fs.eof)
        return (ret = pass_all_on(ctx)) < 0 ? ret : report(ctx);
    if (ff_outlink_get_status(outlink))
        return report(ctx);

    ret = pass_on(ctx, ff_vmafx_run_is_full(run));
    if (ret > 0 || run->nb_sent > nb_sent)
        ff_filter_set_ready(ctx, VMAFX_AFTER_INPUTS);
    if (ret > 0 && s->options.log_path && (ret = ff_vmafx_run_downstream(outlink)) >= 0 &&
        ff_outlink_get_status(outlink))
        return report(ctx);
    return FFMIN(ret, 0);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    LibvmafContext *s = ctx->priv;
    AVFrame *frame;

    if (!s->is_reported) {
        if (s->ladder.nb_runs && ff_vmafx_run_stop_early(s->ladder.runs))
            report(ctx);
        ff_vmafx_ladder_bequeath(&s->ladder);
    }
    ff_framesync_uninit(&s->fs);
    while (s->waiting && av_fifo_read(s->waiting, &frame, 1) >= 0)
        av_frame_free(&frame);
    av_fifo_freep2(&s->waiting);
    ff_vmafx_ladder_uninit(&s->ladder);
}

#define CONTEXT LibvmafContext

static const AVOption libvmaf_options[] = {
    STRING(log_path, NULL, "file for the scores"),
    STRING(log_fmt, "xml", "xml, json, csv or sub"),
    STRING(pool, NULL, "for the console: mean, min or harmonic_mean"),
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
