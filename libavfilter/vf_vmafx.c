/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The vmafx filter: its options, and the flow of frames through pairing and scoring. */

#include "filters.h"
#include "vmafx_ending.h"
#include "vmafx_formats.h"
#include "vmafx_options.h"
#include "vmafx_output.h"
#include "vmafx_report.h"

typedef struct VmafxContext {
    const AVClass *class;
    VmafxOptions options;
    VmafxLadder ladder;
    VmafxRendition renditions[VMAFX_MAX_RENDITIONS];
    VmafxRenditionState states[VMAFX_MAX_RENDITIONS];
    VmafxOutput output;

    int64_t end_pts;
    bool is_reported;
    int status; /* that the filter ends with */
} VmafxContext;

static av_cold int init(AVFilterContext *ctx)
{
    VmafxContext *s = ctx->priv;
    int ret = ff_vmafx_read_words(ctx, &s->options);

    if (ret >= 0)
        ret = ff_vmafx_ladder_init(&s->ladder, ctx, &s->options);
    for (int i = 0; i <= s->ladder.nb_runs && ret >= 0; i++) {
        const char *name = i < s->ladder.nb_runs ? s->ladder.runs[i].label : "reference";

        ret = ff_append_inpad(
            ctx, &(AVFilterPad){ .name = name ? name : "main", .type = AVMEDIA_TYPE_VIDEO });
    }
    return ret;
}

static int config_output(AVFilterLink *outlink)
{
    AVFilterContext *ctx = outlink->src;
    VmafxContext *s = ctx->priv;
    int ret;

    ff_filter_link(outlink)->frame_rate = ff_filter_link(ctx->inputs[0])->frame_rate;
    if (s->ladder.backend) /* each frame is checked against the first configuration */
        return 0;
    ret = ff_vmafx_ladder_config(&s->ladder);
    for (int i = 0; i < s->ladder.nb_runs && ret >= 0; i++)
        ret =
            ff_vmafx_rendition_init(&s->renditions[i], &s->ladder.runs[i],
                                    s->ladder.segment.number ? s->ladder.segment.origins[i] : NULL);
    return ret < 0 ? ret : ff_vmafx_output_init(&s->output, s->renditions, s->ladder.nb_runs);
}

/* Takes an input's next frame, or NULL at its end. Returns FFERROR_NOT_READY if it has to wait. */
static int consume(AVFilterContext *ctx, int input, AVFrame **frame)
{
    VmafxContext *s = ctx->priv;
    AVFilterLink *inlink = ctx->inputs[input];
    int64_t pts;
    int status, ret = ff_inlink_consume_frame(inlink, frame);

    if (ret)
        return FFMIN(ret, 0);
    if (!ff_inlink_acknowledge_status(inlink, &status, &pts)) {
        if (ff_outlink_frame_wanted(ctx->outputs[0]))
            ff_inlink_request_frame(inlink);
        return FFERROR_NOT_READY;
    }
    if (!input)
        s->end_pts = pts;
    return status == AVERROR_EOF ? 0 : status;
}

/* The same, as a part sees its inputs. */
static int fetch(AVFilterContext *ctx, int input, AVFrame **frame)
{
    VmafxPart *part = &((VmafxContext *)ctx->priv)->ladder.part;
    int ret = ff_vmafx_part_next_ghost(part, input, frame);

    while (!ret && (ret = consume(ctx, input, frame)) >= 0)
        if ((ret = ff_vmafx_part_check(part, input, *frame)) <= 0)
            av_frame_free(frame);
    return FFMIN(ret, 0);
}

static int fetch_distorted(AVFilterContext *ctx, int input)
{
    VmafxFeed *feed = &((VmafxContext *)ctx->priv)->renditions[input].distorted;
    AVFrame *frame = NULL;
    const int ret = fetch(ctx, input, &frame);

    feed->ended = !ret && !frame;
    return frame ? ff_vmafx_feed_add(feed, frame) : ret;
}

static int fetch_reference(AVFilterContext *ctx)
{
    VmafxContext *s = ctx->priv;
    AVFrame *frame = NULL;
    int last = s->ladder.nb_runs - 1, ret = fetch(ctx, s->ladder.nb_runs, &frame);

    while (s->states[last] == VMAFX_FINISHED)
        last--;
    for (int i = 0; i <= last && ret >= 0; i++) {
        VmafxFeed *feed = &s->renditions[i].reference;

        feed->ended = !frame;
        if (frame && s->states[i] != VMAFX_FINISHED)
            ret = ff_vmafx_feed_add(feed, i < last ? av_frame_clone(frame) : frame);
        if (ret < 0 && i < last)
            av_frame_free(&frame);
    }
    return ret;
}

/* Takes one step, and sets the rendition's state. Returns 1 if it has moved, else 0 or an error. */
static int advance(AVFilterContext *ctx, int index)
{
    VmafxContext *s = ctx->priv;
    VmafxPlaced placed;
    int ret = !index && s->output.nb_unpaired
                  ? VMAFX_WANTS_ROOM
                  : ff_vmafx_rendition_advance(&s->renditions[index], &placed);

    if (ret < 0)
        return ret;
    s->states[index] = ret;
    if (ret == VMAFX_WANTS_DISTORTED)
        ret = fetch_distorted(ctx, index);
    else if (ret != VMAFX_HAS_FRAME)
        return 0;
    else if (!index)
        ret = ff_vmafx_output_add(&s->output, placed);
    else
        av_frame_free(&placed.frame);
    return ret == FFERROR_NOT_READY ? 0 : ret < 0 ? ret : 1;
}

static int count_in_state(const VmafxContext *s, VmafxRenditionState state)
{
    int count = 0;

    for (int i = 0; i < s->ladder.nb_runs; i++)
        count += s->states[i] == state;
    return count;
}

/*
 * The reference moves on only when every rendition asks for that, so none falls behind with a heap
 * of frames. Returns 1 if anything has moved, else 0 or an error.
 */
static int take_input(AVFilterContext *ctx)
{
    VmafxContext *s = ctx->priv;
    int ret, moved = 0;

    for (;;) {
        const int nb_runs = s->ladder.nb_runs;
        int nb_wanting;

        for (int i = 0; i < nb_runs; i++) {
            while ((ret = advance(ctx, i)) > 0)
                moved = 1;
            if (ret < 0)
                return ret;
        }
        nb_wanting = count_in_state(s, VMAFX_WANTS_REFERENCE);
        if (!nb_wanting || nb_wanting + count_in_state(s, VMAFX_FINISHED) < nb_runs)
            return moved;
        if ((ret = fetch_reference(ctx)) < 0)
            return ret == FFERROR_NOT_READY ? moved : ret;
        moved = 1;
    }
}

/* For when no frame can leave. Returns 1 if it has received any scores, else 0 or an error. */
static int collect_scores(VmafxContext *s)
{
    int moved = 0;

    for (int i = 0; i < s->ladder.nb_runs; i++) {
        const bool wait =
            s->states[i] == VMAFX_WANTS_ROOM || ff_vmafx_rendition_is_draining(&s->renditions[i]);
        const int ret = wait || !av_fifo_can_read(s->output.frames)
                            ? ff_vmafx_output_collect(&s->output, i, wait)
                            : AVERROR(EAGAIN);

        if (ret < 0 && ret != AVERROR(EAGAIN))
            return ret;
        moved |= ret >= 0;
    }
    return moved;
}

static int conclude(const VmafxContext *s, VmafxRendition *rendition)
{
    const VmafxPairing *pairing = &rendition->pairing;

    if (ff_vmafx_run_has_result(rendition->run))
        return ff_vmafx_rendition_conclude(rendition);
    return ff_vmafx_report_nothing(
        rendition->run, ff_outlink_get_status(s->ladder.ctx->outputs[0]) ? "the output ended first"
                        : !pairing->distorted.nb_frames ? "the distorted input has none"
                        : !pairing->reference.nb_frames ? "the reference input has none"
                                                        : "the offset leaves none");
}

/* Another vmafx in the graph that is still at work, or NULL. */
static VmafxContext *find_heir(const AVFilterContext *ctx)
{
    for (unsigned i = 0; i < ctx->graph->nb_filters; i++) {
        const AVFilterContext *other = ctx->graph->filters[i];

        if (other->filter == ctx->filter && !((VmafxContext *)other->priv)->is_reported)
            return other->priv;
    }
    return NULL;
}

static int finish(AVFilterContext *ctx)
{
    VmafxContext *s = ctx->priv;
    VmafxContext *heir;
    int ret;

    s->is_reported = true;
    for (int i = 0; i < s->ladder.nb_runs; i++)
        if ((ret = conclude(s, &s->renditions[i])) < 0)
            s->status = ret;
    if ((ret = ff_vmafx_report(&s->ladder)) < 0)
        s->status = ret;
    for (unsigned i = 0; i < ctx->nb_inputs; i++)
        ff_inlink_set_status(ctx->inputs[i], AVERROR_EOF);

    /* An error ends the graph, so it is for the last of us to return. */
    if (s->status == VMAFX_GATE_FAILED && (heir = find_heir(ctx))) {
        heir->status = s->status;
    } else if (s->status < 0) {
        if (s->status == VMAFX_GATE_FAILED)
            ff_vmafx_linger();
        return s->status;
    }
    if (!ff_outlink_get_status(ctx->outputs[0]))
        ff_outlink_set_status(ctx->outputs[0], AVERROR_EOF, s->end_pts);
    return 0;
}

static int send_frame(AVFilterContext *ctx)
{
    VmafxContext *s = ctx->priv;
    AVFilterLink *outlink = ctx->outputs[0];
    AVFrame *frame;
    int ret;

    ff_filter_set_ready(ctx, VMAFX_AFTER_INPUTS);
    if ((ret = ff_vmafx_output_take(&s->output, &frame)) < 0 ||
        (ret = ff_filter_frame(outlink, frame)) < 0)
        return ret;
    if ((s->options.fail_if || s->options.log_path || s->status) &&
        (ret = ff_vmafx_run_downstream(outlink)) < 0)
        return ret;
    return ff_outlink_get_status(outlink) ? finish(ctx) : 0;
}

static int activate(AVFilterContext *ctx)
{
    VmafxContext *s = ctx->priv;
    /* A failed gate must find no frame under way, whether at the end or at a trim's. */
    const bool may_send =
        !(s->options.fail_if || s->status) || ff_vmafx_is_delivered(ctx->outputs[0]);
    int ret;

    if (s->is_reported)
        return 0;
    ff_vmafx_ladder_watch(&s->ladder);
    /* After -t or trim, frames in flight lie beyond the end, and are left out of the log. */
    if (ff_outlink_get_status(ctx->outputs[0]))
        return finish(ctx);

    /* Input goes before output: a GPU must not run dry while its last results are passed on. */
    if ((ret = take_input(ctx)) < 0)
        return ret;
    if (ret && !count_in_state(s, VMAFX_WANTS_ROOM)) {
        ff_filter_set_ready(ctx, VMAFX_AFTER_INPUTS);
        return 0;
    }
    if ((ret = ff_vmafx_output_is_ready(&s->output)))
        return ret < 0 ? ret : may_send ? send_frame(ctx) : FFERROR_NOT_READY;
    if ((ret = collect_scores(s))) {
        ff_filter_set_ready(ctx, VMAFX_AFTER_INPUTS);
        return FFMIN(ret, 0);
    }
    return may_send && count_in_state(s, VMAFX_FINISHED) == s->ladder.nb_runs ? finish(ctx)
                                                                              : FFERROR_NOT_READY;
}

/* With -frames:v, or after an error, the graph is freed without an end of stream. */
static av_cold void report_early_end(VmafxContext *s)
{
    for (int i = 0; i < s->ladder.nb_runs; i++) {
        if (ff_vmafx_run_stop_early(&s->ladder.runs[i]))
            ff_vmafx_rendition_conclude(&s->renditions[i]);
        ff_vmafx_rendition_get_origins(&s->renditions[i], s->ladder.segment.origins[i]);
    }
    if (ff_vmafx_report(&s->ladder) == VMAFX_GATE_FAILED)
        av_log(s->ladder.ctx, AV_LOG_ERROR,
               "a gate has failed, but a filter that is stopped early cannot set the exit status; "
               "use -t in place of -frames:v\n");
}

static av_cold void uninit(AVFilterContext *ctx)
{
    VmafxContext *s = ctx->priv;

    if (!s->is_reported) {
        if (s->output.frames && !s->options.part) /* a part is whole, or leaves no log */
            report_early_end(s);
        ff_vmafx_ladder_bequeath(&s->ladder);
    }
    ff_vmafx_output_uninit(&s->output);
    for (int i = 0; i < s->ladder.nb_runs; i++)
        ff_vmafx_rendition_uninit(&s->renditions[i]);
    ff_vmafx_ladder_uninit(&s->ladder);
}

#define CONTEXT VmafxContext

/* The first seven are in libvmaf's order, for values that are given without names. */
static const AVOption vmafx_options[] = {
    STRING(log_path, NULL, "file for the scores, which may have {rendition}; - is standard output"),
    STRING(log_fmt, NULL,
           "json, xml, csv, sub or jsonl; by default the log's extension, else json"),
    STRING(pool, "mean", "for the console: mean, harmonic_mean, min, max, median or p<percent>"),
    NUMBER(n_threads, 0, 0, INT_MAX, "CPU threads, or 0 for one per core"),
    NUMBER(n_subsample, 1, 1, INT_MAX, "score every n-th frame"),
    STRING(model, "vmaf_v0.6.1", "models by name or path, separated by |, or list to see them"),
    STRING(feature, NULL, "further features, such as ssim|psnr|cambi"),
    BACKEND_OPTIONS,
    NUMBER(log_precision, 6, 0, 17, "decimals in the log"),
    WORD(depth, "auto", "true bits per sample in 16-bit NVDEC layouts"),
    CHOICE(depth, "auto", 0, "as the pixel format says"),
    WORD(pair, "auto", "how frames find their reference"),
    CHOICE(pair, "auto", VMAFX_PAIR_AUTO, "by time, but by index if the rates differ by 1000/1001"),
    CHOICE(pair, "timestamp", VMAFX_PAIR_TIMESTAMP, "by time since each input's first frame"),
    CHOICE(pair, "index", VMAFX_PAIR_INDEX, "the n-th with the n-th"),
    WORD(offset, "0", "distorted frame i shows reference frame i + offset"),
    CHOICE(offset, "auto", VMAFX_OFFSET_AUTO, "find it, within two seconds either way"),
    WORD(scale, "bicubic", "brings a distorted input to the reference's size"),
    CHOICE(scale, "bicubic", VMAFX_SCALE_BICUBIC, "as the scale filter does by default"),
    CHOICE(scale, "lanczos", VMAFX_SCALE_LANCZOS, "sharper"),
    CHOICE(scale, "bilinear", VMAFX_SCALE_BILINEAR, "softer"),
    CHOICE(scale, "none", VMAFX_SCALE_NONE, "refuse another size"),
    STRING(renditions, NULL, "a label for each distorted input, such as 360p|720p|1080p"),
    STRING(fail_if, NULL, "limits on pooled scores, such as mean(vmaf)<93|360p/p1(vmaf)<50"),
    { FIELD(window), .help = "also pool each stretch of this length", .type = AV_OPT_TYPE_DURATION,
      .max = (double)INT64_MAX },
    STRING(part, NULL, "for the vmafx command alone: a file that says what part to score"),
    { NULL },
};

AVFILTER_DEFINE_CLASS(vmafx);

static const AVFilterPad outputs[] = {
    { .name = "default", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_output },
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
