/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The vmafx filter: its options, and the flow of frames through pairing and scoring. */

#include "libavutil/mathematics.h"
#include "libavutil/opt.h"

#include "avfilter.h"
#include "filters.h"
#include "version.h"
#include "vmafx_formats.h"
#include "vmafx_pairing.h"
#include "vmafx_run.h"

/* A reference that goes on after the distorted input is counted this far; it may never end. */
#define MAX_LEFT_OVER 10000

/* A priority below that of a filter that was asked for a frame. */
#define AFTER_INPUTS 10

static const AVRational nanosecond = { 1, 1000000000 };

typedef struct VmafxContext {
    const AVClass *class;
    VmafxRunOptions options;
    VmafxRun run;
    VmafxPairing pairing;

    AVFrame *distorted;     /* that pairing is placing */
    AVFrame *references[2]; /* the current one and the next */
    AVFrame *unpaired;      /* waits for the scored frames before it to leave */
    int64_t end_pts;
    bool reference_cut, reported;
} VmafxContext;

static av_cold int init(AVFilterContext *ctx)
{
    VmafxContext *s = ctx->priv;

    return ff_vmafx_run_init(&s->run, ctx, &s->options);
}

static int config_output(AVFilterLink *outlink)
{
    AVFilterContext *ctx = outlink->src;
    VmafxContext *s = ctx->priv;

    if (!s->pairing.distorted.nb_frames)
        ff_vmafx_pairing_init(&s->pairing,
                              av_rescale_q(1, ctx->inputs[VMAFX_DISTORTED]->time_base, nanosecond),
                              av_rescale_q(1, ctx->inputs[VMAFX_REFERENCE]->time_base, nanosecond));
    ff_filter_link(outlink)->frame_rate = ff_filter_link(ctx->inputs[VMAFX_DISTORTED])->frame_rate;
    return ff_vmafx_run_config(&s->run);
}

static int warn_of_pairing(VmafxContext *s)
{
    const VmafxPairing *pairing = &s->pairing;
    const struct {
        int64_t count;
        const char *text;
    } findings[] = {
        { pairing->repeated,
          "reference frames used again, since the inputs' timestamps or frame rates differ" },
        { pairing->skipped,
          "reference frames skipped, since the inputs' timestamps or frame rates differ" },
        { pairing->unpaired_distorted, "distorted frames not scored, since the reference ended" },
        { pairing->unpaired_reference,
          s->reference_cut ? "reference frames left over, at least, since the distorted input ended"
                           : "reference frames left over, since the distorted input ended" },
        { pairing->distorted.nb_guessed + pairing->reference.nb_guessed,
          "frames placed after the one before, since their timestamp is missing or goes back" },
    };
    int ret = 0;

    for (size_t i = 0; i < FF_ARRAY_ELEMS(findings) && ret >= 0; i++)
        if (findings[i].count)
            ret = ff_vmafx_run_warn(&s->run, "%s: %" PRId64, findings[i].text, findings[i].count);
    return ret;
}

static int report(VmafxContext *s)
{
    const VmafxPairing *pairing = &s->pairing;
    const VmafxRunReport counts = {
        .repeated = pairing->repeated,
        .skipped = pairing->skipped,
        .unpaired = pairing->unpaired_distorted + pairing->unpaired_reference,
    };
    int ret;

    s->reported = true;
    return (ret = warn_of_pairing(s)) < 0 ? ret : ff_vmafx_run_report(&s->run, counts);
}

static int finish(AVFilterContext *ctx)
{
    VmafxContext *s = ctx->priv;
    int ret;

    for (int i = 0; i < VMAFX_NB_INPUTS; i++)
        ff_inlink_set_status(ctx->inputs[i], AVERROR_EOF);
    if (s->reported)
        return 0;
    if (!s->run.nb_scored) {
        av_log(ctx, AV_LOG_ERROR, "no frame was scored: the %s input has none\n",
               s->pairing.distorted.nb_frames ? "reference" : "distorted");
        s->reported = true;
        return AVERROR_INVALIDDATA;
    }
    ret = report(s);
    if (ret >= 0 && !ff_outlink_get_status(ctx->outputs[0]))
        ff_outlink_set_status(ctx->outputs[0], AVERROR_EOF, s->end_pts);
    return ret;
}

static void add_frame(VmafxContext *s, AVFilterLink *inlink, int input, AVFrame *frame)
{
    const AVRational rate = ff_filter_link(inlink)->frame_rate;
    const int64_t timestamp = frame->pts == AV_NOPTS_VALUE
                                  ? VMAFX_NO_TIME
                                  : av_rescale_q(frame->pts, inlink->time_base, nanosecond);
    const int64_t duration = rate.num > 0 && rate.den > 0
                                 ? av_rescale_q(1, av_inv_q(rate), nanosecond)
                                 : av_rescale_q(frame->duration, inlink->time_base, nanosecond);

    if (input == VMAFX_DISTORTED) {
        s->distorted = frame;
        ff_vmafx_pairing_add_distorted(&s->pairing, timestamp, duration);
    } else {
        s->references[s->pairing.nb_references] = frame;
        ff_vmafx_pairing_add_reference(&s->pairing, timestamp, duration);
    }
}

/* Takes an input's next frame or its end. Returns FFERROR_NOT_READY if it has to wait. */
static int fetch(AVFilterContext *ctx, int input)
{
    VmafxContext *s = ctx->priv;
    AVFilterLink *inlink = ctx->inputs[input];
    AVFrame *frame;
    int64_t pts;
    int status, ret = ff_inlink_consume_frame(inlink, &frame);

    if (ret > 0)
        add_frame(s, inlink, input, frame);
    if (ret)
        return FFMIN(ret, 0);

    if (!ff_inlink_acknowledge_status(inlink, &status, &pts)) {
        if (ff_outlink_frame_wanted(ctx->outputs[0]))
            ff_inlink_request_frame(inlink);
        return FFERROR_NOT_READY;
    }
    if (status != AVERROR_EOF)
        return status;
    if (input == VMAFX_DISTORTED) {
        s->pairing.distorted.ended = true;
        s->end_pts = pts;
    } else {
        s->pairing.reference.ended = true;
    }
    return 0;
}

static int send_pair(VmafxContext *s)
{
    const VmafxOrigin origin = {
        .frame = s->pairing.distorted.nb_frames - 1,
        .reference_frame = s->pairing.reference_frame,
        .time = (double)s->pairing.distorted.time / nanosecond.den,
    };
    AVFrame *frame = s->distorted;

    s->distorted = NULL;
    return ff_vmafx_run_send(&s->run, frame, s->references[0], &origin);
}

/* Returns 0 to be called again, 1 at the end, FFERROR_NOT_READY or an error. */
static int take_step(AVFilterContext *ctx)
{
    VmafxContext *s = ctx->priv;

    switch (ff_vmafx_pairing_step(&s->pairing)) {
    case VMAFX_NEED_DISTORTED:
        return fetch(ctx, VMAFX_DISTORTED);
    case VMAFX_NEED_REFERENCE:
        s->reference_cut = s->pairing.unpaired_reference >= MAX_LEFT_OVER;
        return s->reference_cut ? 1 : fetch(ctx, VMAFX_REFERENCE);
    case VMAFX_DROP_REFERENCE:
        av_frame_free(&s->references[0]);
        FFSWAP(AVFrame *, s->references[0], s->references[1]);
        return 0;
    case VMAFX_PAIR:
        return send_pair(s);
    case VMAFX_PASS_UNPAIRED:
        FFSWAP(AVFrame *, s->unpaired, s->distorted);
        return 0;
    default:
        return 1;
    }
}

/*
 * Nothing wakes a filter graph when scores become ready. So they are polled whenever it runs, and
 * waited for when there is no room or no input for another pair.
 */
static int next_output(VmafxContext *s, AVFrame **frame)
{
    const bool draining = s->pairing.distorted.ended || s->pairing.unpaired_distorted;
    int ret;

    if (draining)
        ff_vmafx_run_end(&s->run);
    ret = ff_vmafx_run_receive(&s->run, frame, draining || ff_vmafx_run_is_full(&s->run));
    if (ret != AVERROR(EAGAIN) || !s->unpaired)
        return ret;
    *frame = s->unpaired;
    s->unpaired = NULL;
    return 0;
}

static bool has_room(const VmafxContext *s)
{
    return !s->unpaired && !ff_vmafx_run_is_full(&s->run);
}

/* Input goes before output: a GPU must not run dry while its last results are passed on. */
static int activate(AVFilterContext *ctx)
{
    VmafxContext *s = ctx->priv;
    int step = 0, nb_steps = 0, ret;
    AVFrame *frame;

    /* After -t or trim, frames in flight lie beyond the end, and are left out of the log. */
    if (s->reported || ff_outlink_get_status(ctx->outputs[0]))
        return finish(ctx);

    while (has_room(s) && !(step = take_step(ctx)))
        nb_steps++;
    if (step < 0 && step != FFERROR_NOT_READY)
        return step;
    if (step == FFERROR_NOT_READY && nb_steps) {
        ff_filter_set_ready(ctx, AFTER_INPUTS);
        return 0;
    }

    if ((ret = next_output(s, &frame)) >= 0) {
        ff_filter_set_ready(ctx, AFTER_INPUTS);
        return ff_filter_frame(ctx->outputs[0], frame);
    }
    if (ret != AVERROR(EAGAIN))
        return ret;
    return step > 0 ? finish(ctx) : FFERROR_NOT_READY;
}

/* With -frames:v, or after an error, the graph is freed without an end of stream. */
static av_cold void report_early_end(VmafxContext *s)
{
    AVFrame *frame;

    ff_vmafx_run_end(&s->run);
    while (ff_vmafx_run_receive(&s->run, &frame, true) >= 0)
        av_frame_free(&frame);
    if (s->run.nb_scored &&
        ff_vmafx_run_warn(&s->run,
                          "stopped before the end of the input, with %" PRId64 " frames scored",
                          s->run.nb_scored) >= 0)
        report(s);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    VmafxContext *s = ctx->priv;

    if (s->run.scorer && !s->reported)
        report_early_end(s);
    ff_vmafx_run_uninit(&s->run);
    av_frame_free(&s->distorted);
    av_frame_free(&s->references[0]);
    av_frame_free(&s->references[1]);
    av_frame_free(&s->unpaired);
}

#define FLAGS        (AV_OPT_FLAG_FILTERING_PARAM | AV_OPT_FLAG_VIDEO_PARAM)
#define FIELD(field) .name = #field, .offset = offsetof(VmafxContext, options.field), .flags = FLAGS
/* clang-format off */
#define STRING(field, fallback, text) \
    { FIELD(field), .help = (text), .type = AV_OPT_TYPE_STRING, .default_val.str = (fallback) }
#define NUMBER(field, fallback, low, high, text) \
    { FIELD(field), .help = (text), .type = AV_OPT_TYPE_INT, .default_val.i64 = (fallback), \
      .min = (low), .max = (high), .unit = #field }
#define CHOICE(field, word, value, text) \
    { word, text, 0, AV_OPT_TYPE_CONST, { .i64 = (value) }, .flags = FLAGS, .unit = #field }
/* clang-format on */

/* The first seven are in libvmaf's order, for values that are given without names. */
static const AVOption vmafx_options[] = {
    STRING(log_path, NULL, "file for the scores, or - for standard output"),
    STRING(log_fmt, NULL, "json, xml, csv or sub; by default the log's extension, else json"),
    STRING(pool, "mean", "for the console: mean, harmonic_mean, min, max, median or p<percent>"),
    NUMBER(n_threads, 0, 0, INT_MAX, "CPU threads, or 0 for one per core"),
    NUMBER(n_subsample, 1, 1, INT_MAX, "score every n-th frame"),
    STRING(model, "vmaf_v0.6.1", "models by name or path, separated by |, or list to see them"),
    STRING(feature, NULL, "further features, such as ssim|psnr|cambi"),
    NUMBER(backend, VMAFX_BACKEND_AUTO, 0, VMAFX_BACKEND_CUDA, "where to score"),
    CHOICE(backend, "auto", VMAFX_BACKEND_AUTO, "on the GPU once one is ready, else on the CPU"),
    CHOICE(backend, "cpu", VMAFX_BACKEND_CPU, "on the CPU"),
    CHOICE(backend, "cuda", VMAFX_BACKEND_CUDA, "on the GPU, or fail"),
    NUMBER(device, -1, -1, INT_MAX, "GPU for software frames, or -1 for the filter device, else 0"),
    NUMBER(log_precision, 6, 0, 17, "decimals in the log"),
    NUMBER(depth, 0, 0, 16, "true bits per sample in 16-bit NVDEC layouts"),
    CHOICE(depth, "auto", 0, "as the pixel format says"),
    { NULL },
};

AVFILTER_DEFINE_CLASS(vmafx);

static const AVFilterPad inputs[] = {
    [VMAFX_DISTORTED] = { .name = "main", .type = AVMEDIA_TYPE_VIDEO },
    [VMAFX_REFERENCE] = { .name = "reference", .type = AVMEDIA_TYPE_VIDEO },
};

static const AVFilterPad outputs[] = {
    { .name = "default", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_output },
};

/* FFmpeg 8 moved the public fields into a struct of their own. */
#if LIBAVFILTER_VERSION_MAJOR < 11
#define FFFilter      AVFilter
#define PUBLIC(field) .field
#else
#define PUBLIC(field) .p.field
#endif

const FFFilter ff_vf_vmafx = {
    PUBLIC(name) = "vmafx",
    PUBLIC(description) = NULL_IF_CONFIG_SMALL("Score a video against its source (VMAF and more)."),
    PUBLIC(priv_class) = &vmafx_class,
    PUBLIC(flags) = AVFILTER_FLAG_METADATA_ONLY | AVFILTER_FLAG_HWDEVICE,
    .priv_size = sizeof(VmafxContext),
    .init = init,
    .uninit = uninit,
    .activate = activate,
    FILTER_INPUTS(inputs),
    FILTER_OUTPUTS(outputs),
    FILTER_QUERY_FUNC2(ff_vmafx_query_formats),
};
