/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>
#include <stdarg.h>

#include "libavutil/avstring.h"
#include "libavutil/mem.h"

#include "vmafx_advice.h"
#include "vmafx_ladder.h"
#include "vmafx_rgb.h"

#define MESSAGE_SIZE 768

/* Of all renditions together. They keep a GPU busy between them, with less memory for each. */
#define LADDER_IN_FLIGHT 96

void ff_vmafx_run_log(const VmafxRun *run, int level, const char *format, ...)
{
    char text[MESSAGE_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    av_log(run->ladder->ctx, level, "%s%s%s\n", run->label ? run->label : "",
           run->label ? ": " : "", text);
}

static void log_message(void *opaque, VmafxLevel level, const char *message)
{
    const VmafxRun *run = opaque;

    if (level == VMAFX_ERROR && run->kept_error)
        av_strlcpy(run->kept_error, message, MESSAGE_SIZE);
    else
        ff_vmafx_run_log(run, ff_vmafx_log_level(level), "%s", message);
}

static int keep_warning(VmafxRun *run, const char *text)
{
    const int ret = ff_vmafx_strings_add(&run->warnings, av_strdup(text));

    if (ret < 0)
        return ret;
    run->report.warnings = (const char *const *)run->warnings.items;
    run->report.nb_warnings = run->warnings.count;
    /* Those from before the first pair wait for it, so that a false start spares an old log. */
    return run->nb_sent ? vmafx_log_warn(run->log, run->scorer, text) : 0;
}

int ff_vmafx_run_warn(VmafxRun *run, const char *format, ...)
{
    char text[MESSAGE_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    ff_vmafx_run_log(run, AV_LOG_WARNING, "%s", text);
    return keep_warning(run, text);
}

int ff_vmafx_run_warn_all(VmafxRun *run, const char *text)
{
    const VmafxLadder *ladder = run->ladder;
    bool is_new = true;

    for (const VmafxRun *other = ladder->runs; other < ladder->runs + ladder->nb_runs; other++)
        for (int i = 0; i < other->warnings.count; i++)
            is_new &= strcmp(other->warnings.items[i], text) != 0;
    if (is_new)
        av_log(ladder->ctx, AV_LOG_WARNING, "%s\n", text);
    return keep_warning(run, text);
}

void ff_vmafx_run_init(VmafxRun *run, VmafxLadder *ladder, const char *label)
{
    *run = (VmafxRun){ .ladder = ladder, .label = label, .logger = { log_message, run } };
}

int ff_vmafx_run_open_inputs(VmafxRun *run, AVFilterLink *distorted, AVFilterLink *reference)
{
    VmafxInput *dis = &run->distorted, *ref = &run->reference;
    const int depth = run->ladder->options->depth;
    int ret;

    if ((ret = ff_vmafx_input_open(dis, distorted, run->label ? run->label : "distorted")) < 0 ||
        (ret = ff_vmafx_input_open(ref, reference, "reference")) < 0 ||
        (ret = ff_vmafx_input_describe(dis, ref, depth)) < 0 ||
        (ret = ff_vmafx_input_describe(ref, dis, depth)) < 0)
        return ret;
    for (VmafxRun *other = run->ladder->runs; other < run; other++)
        ff_vmafx_rgb_share(ref, &other->reference);
    return 0;
}

static int make_keys(VmafxRun *run)
{
    int count, ret = 0;
    const VmafxMetric *metrics = vmafx_scorer_metrics(run->scorer, &count);

    for (int i = 0; i < count && ret >= 0; i++)
        ret = ff_vmafx_strings_add(&run->keys,
                                   av_asprintf("lavfi.vmafx.%s%s%s", run->label ? run->label : "",
                                               run->label ? "." : "", metrics[i].name));
    return ret;
}

/* A GPU's self-test, or its memory, may fail it only now. Other faults fail the CPU as well. */
static int open_on_gpu_or_cpu(VmafxRun *run, VmafxScorerOptions *options)
{
    char reason[MESSAGE_SIZE] = "";
    int ret;

    run->kept_error = reason;
    ret = vmafx_scorer_open(&run->scorer, options, &run->logger);
    run->kept_error = NULL;
    if (ret >= 0 || (ret = ff_vmafx_ladder_open_cpu(run->ladder, &run->fallback)) < 0)
        return ret;
    run->probe.backend = options->backend = run->fallback;
    if ((ret = vmafx_scorer_open(&run->scorer, options, &run->logger)) >= 0)
        ff_vmafx_run_log(run, AV_LOG_WARNING, "cannot use CUDA: %s", reason);
    return ret;
}

static int open_scorer(VmafxRun *run)
{
    const VmafxLadder *ladder = run->ladder;
    const VmafxInput *dis = &run->distorted, *ref = &run->reference;
    VmafxScorerOptions options = {
        .metrics = ladder->metrics,
        .backend = ladder->backend,
        .distorted = dis->format,
        .reference = ref->format,
        .subsample = ladder->options->n_subsample,
        .max_in_flight = run->has_scarce_frames ? 1 : LADDER_IN_FLIGHT / ladder->nb_runs,
        .scale = ladder->options->scale,
        .fingerprints = true,
        .window = (double)ladder->options->window / AV_TIME_BASE,
        .label = run->label,
        .gates = ladder->gates,
    };
    int ret;

    for (const VmafxRun *other = ladder->runs; other < ladder->runs + ladder->nb_runs; other++)
        if (other->scorer && ff_vmafx_rgb_agree(ref, &other->reference))
            options.sibling = other->scorer;
    ret = ladder->may_fall_back ? open_on_gpu_or_cpu(run, &options)
                                : vmafx_scorer_open(&run->scorer, &options, &run->logger);
    if (ret < 0)
        return ret;
    ff_vmafx_run_log(run, AV_LOG_INFO, "scoring %dx%d %s%s against %dx%d %s%s on %s",
                     dis->format.width, dis->format.height, dis->format.name,
                     dis->device ? " (GPU frames)" : "", ref->format.width, ref->format.height,
                     ref->format.name, ref->device ? " (GPU frames)" : "",
                     vmafx_backend_describe(options.backend));
    return make_keys(run);
}

int ff_vmafx_run_start(VmafxRun *run)
{
    run->probe = (VmafxProbe){ .input = &run->reference,
                               .backend = run->ladder->backend,
                               .logger = &run->logger };

    /* The size of CUDA frames after cropping shows only in the frames themselves. */
    return run->distorted.device || run->reference.device ? 0 : open_scorer(run);
}

int ff_vmafx_run_reach(const VmafxRun *run)
{
    const double rate = ff_vmafx_input_rate(&run->reference);

    return (int)ceil(2 * (rate ? av_clipd(rate, 5, 240) : 60));
}

const VmafxMetric *ff_vmafx_run_leading_metric(const VmafxRun *run)
{
    int count;

    return vmafx_scorer_metrics(run->scorer, &count) + vmafx_scorer_leading_metric(run->scorer);
}

bool ff_vmafx_run_is_full(const VmafxRun *run)
{
    return run->scorer && vmafx_scorer_is_full(run->scorer);
}

static int begin(VmafxRun *run, const AVFrame *distorted, const AVFrame *reference)
{
    int ret;

    run->has_scarce_frames =
        ff_vmafx_is_decoder_surface(distorted) || ff_vmafx_is_decoder_surface(reference);
    if ((!run->scorer && (ret = open_scorer(run)) < 0) ||
        (ret = ff_vmafx_match_init(&run->matcher, ff_vmafx_run_reach(run), (int)run->report.offset,
                                   false)) < 0)
        return ret;
    if (ff_vmafx_part_has_earlier(&run->ladder->part)) {
        /* The first part has spoken of the inputs, and any earlier mismatch counts before ours. */
        run->range.nb_pairs = VMAFX_RANGE_PAIRS;
        run->matcher.nb_matched = 1;
        return 0;
    }
    ret = ff_vmafx_advise_on_inputs(run, distorted, reference);
    for (int i = 0; i < run->warnings.count && ret >= 0; i++)
        ret = vmafx_log_warn(run->log, run->scorer, run->warnings.items[i]);
    return ret;
}

int ff_vmafx_run_send(VmafxRun *run, const AVFrame *distorted, const AVFrame *reference,
                      const VmafxOrigin *origin, VmafxRole role)
{
    VmafxPair pair = { .origin = *origin, .role = role };
    int ret;

    if ((ret = ff_vmafx_input_picture(&run->distorted, distorted, &pair.distorted)) < 0 ||
        (ret = ff_vmafx_input_picture(&run->reference, reference, &pair.reference)) < 0 ||
        (!run->nb_sent && (ret = begin(run, distorted, reference)) < 0)) {
        if (pair.distorted.release)
            pair.distorted.release(pair.distorted.opaque);
        if (pair.reference.release)
            pair.reference.release(pair.reference.opaque);
        return ret;
    }
    run->nb_sent++;
    return vmafx_scorer_send(run->scorer, &pair);
}

void ff_vmafx_run_end(VmafxRun *run)
{
    run->is_ended = true;
    if (run->scorer)
        vmafx_scorer_end(run->scorer);
}

static int match_probed(VmafxRun *run, int64_t end)
{
    VmafxProbed probed;
    int ret;

    while ((ret = ff_vmafx_probe_receive(&run->probe, end, &probed)) > 0)
        ff_vmafx_match_add_reference(&run->matcher, probed.frame, &probed.print);
    return ret;
}

static int check_content(VmafxRun *run, const VmafxScores *scores)
{
    const int ret = match_probed(run, scores->origin.reference_frame);

    if (ret < 0)
        return ret;
    ff_vmafx_match_add_reference(&run->matcher, scores->origin.reference_frame,
                                 scores->reference_print);
    if (!scores->distorted_print)
        return 0;
    ff_vmafx_match_add_pair(&run->matcher, &scores->origin, scores->distorted_print);
    return ff_vmafx_range_add(&run->range, scores->distorted_print, scores->reference_print)
               ? ff_vmafx_advise_on_range(run)
               : 0;
}

int ff_vmafx_run_receive(VmafxRun *run, VmafxScores *scores, bool wait)
{
    bool has_nan = false;
    int ret;

    if (run->nb_received == run->nb_sent)
        return AVERROR(EAGAIN);
    if ((ret = vmafx_scorer_receive(run->scorer, scores, wait)) < 0)
        return ret;
    ff_vmafx_part_hear_witness(&run->ladder->part, (int)(run - run->ladder->runs), scores,
                               run->is_ended ? run->nb_sent - run->nb_received - 1 : INT64_MAX);
    if ((ret = vmafx_log_add(run->log, run->scorer, scores)) < 0)
        return ret;
    for (int i = 0; scores->values && i < run->keys.count; i++)
        has_nan |= isnan(scores->values[i]);
    run->nb_received++;
    run->nb_scored += scores->values != NULL;
    run->nb_with_nan += has_nan;
    return check_content(run, scores);
}

bool ff_vmafx_run_stop_early(VmafxRun *run)
{
    VmafxScores scores;

    ff_vmafx_run_end(run);
    while (ff_vmafx_run_receive(run, &scores, true) >= 0)
        ;
    if (run->nb_scored)
        ff_vmafx_run_warn(run,
                          "stopped before the end of the input, with %" PRId64 " frames scored",
                          run->nb_scored);
    return run->nb_scored;
}

bool ff_vmafx_run_has_result(const VmafxRun *run)
{
    return run->ladder->part.head ? run->nb_received : run->nb_scored;
}

int ff_vmafx_run_conclude(VmafxRun *run)
{
    const VmafxPart *part = &run->ladder->part;
    int ret = run->nb_received == run->nb_sent ? match_probed(run, INT64_MAX) : 0;

    ff_vmafx_match_flush(&run->matcher, !ff_vmafx_part_has_later(part));
    if (ret >= 0 && run->range.nb_pairs < VMAFX_RANGE_PAIRS)
        ret = ff_vmafx_advise_on_range(run);
    if (ret >= 0 && run->nb_with_nan && !part->head) /* merging counts those of all parts */
        ret = ff_vmafx_run_warn(run, "%" PRId64 " frames have a value that is not a number",
                                run->nb_with_nan);
    return ret;
}

void ff_vmafx_run_close(VmafxRun *run)
{
    if (run->owns_log)
        vmafx_log_close(&run->log);
    vmafx_scorer_close(&run->scorer);
    ff_vmafx_probe_close(&run->probe);
    vmafx_backend_close(&run->fallback);
}

void ff_vmafx_run_uninit(VmafxRun *run)
{
    ff_vmafx_match_free(&run->matcher);
    ff_vmafx_input_close(&run->distorted);
    ff_vmafx_input_close(&run->reference);
    ff_vmafx_strings_free(&run->keys);
    ff_vmafx_strings_free(&run->warnings);
}
