/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/scoring.h"

#include "host/log/log.h"
#include "host/pipeline/warn.h"
#include "host/score/scorer.h"
#include "host/util/message.h"

/* Pairs in flight of all renditions together. Between them they keep a GPU busy. */
#define LADDER_IN_FLIGHT 96

/* A GPU may fail its self-test, lack memory or lack a kernel. Other faults fail the CPU as well. */
static int open_on_gpu_or_cpu(VxRendition *rendition, VmafxScorerOptions *options)
{
    VxShared *shared = rendition->shared;
    VxError reason = { 0 };
    int ret;

    rendition->kept_error = &reason;
    ret = vmafx_scorer_open(&rendition->scorer, options, &rendition->logger);
    rendition->kept_error = NULL;
    if (ret >= 0)
        return ret;

    if ((ret = vx_backends_fall_back(&shared->backends, &options->backend, &shared->logger)) < 0)
        return ret;
    rendition->reference_prints.gpu = options->backend;
    if ((ret = vmafx_scorer_open(&rendition->scorer, options, &rendition->logger)) >= 0)
        vx_message(&rendition->logger, VMAFX_WARNING, "cannot use CUDA: %s", reason.text);
    return ret;
}

static const char *location_of(const VxReader *reader)
{
    return vx_input_is_on_gpu(reader->input) ? " (GPU frames)" : "";
}

static int open_scorer(VxRendition *rendition)
{
    const VxShared *shared = rendition->shared;
    VmafxScorerOptions options = {
        .metrics = shared->metrics,
        .backend = shared->backends.chosen,
        .distorted = vx_reader_format(rendition->distorted),
        .reference = vx_reader_format(rendition->reference),
        .subsample = shared->options.n_subsample,
        .max_in_flight =
            rendition->has_scarce_frames ? 1 : LADDER_IN_FLIGHT / shared->nb_renditions,
        .scale = shared->options.scale,
        .fingerprints = true,
        .window = shared->options.window,
        .label = rendition->label,
        .gates = shared->gates,
        .sibling = rendition->reference->scorer,
    };
    const VmafxFormat *dis = &options.distorted, *ref = &options.reference;
    const int ret = shared->backends.may_fall_back
                        ? open_on_gpu_or_cpu(rendition, &options)
                        : vmafx_scorer_open(&rendition->scorer, &options, &rendition->logger);

    if (ret < 0)
        return ret;
    rendition->reference->scorer = rendition->scorer;
    vx_message(&rendition->logger, VMAFX_INFO, "scoring %dx%d %s%s against %dx%d %s%s on %s",
               dis->width, dis->height, dis->name, location_of(rendition->distorted), ref->width,
               ref->height, ref->name, location_of(rendition->reference),
               vmafx_backend_describe(options.backend));
    return 0;
}

int vx_scoring_start(VxRendition *rendition)
{
    VmafxBackend *backend = rendition->shared->backends.chosen;

    vx_fingerprinter_init(&rendition->reference_prints, rendition->reference, backend,
                          &rendition->logger);
    vx_fingerprinter_init(&rendition->distorted_prints, rendition->distorted, backend,
                          &rendition->logger);
    if (vx_input_is_on_gpu(rendition->distorted->input) ||
        vx_input_is_on_gpu(rendition->reference->input))
        return 0;
    return open_scorer(rendition);
}

bool vx_scoring_is_full(const VxRendition *rendition)
{
    return rendition->scorer && vmafx_scorer_is_full(rendition->scorer);
}

static int prepare_first_pair(VxRendition *rendition)
{
    const VxWarnings *warnings = &rendition->stats.warnings;
    int ret;

    if (!rendition->scorer && (ret = open_scorer(rendition)) < 0)
        return ret;
    if (vx_content_check_init(&rendition->content, vx_rendition_reach(rendition),
                              (int)rendition->stats.offset, false) < 0)
        return vx_log_out_of_memory(&rendition->logger);

    if (!rendition->given.is_used)
        vx_announce_pairing(rendition);
    if (vx_part_has_earlier(&rendition->shared->part)) {
        /* The first part warns about the inputs, and about a mismatch from the very start. */
        rendition->range.nb_pairs = VX_RANGE_PAIRS;
        rendition->content.nb_matched = 1;
        return 0;
    }
    ret = vx_warn_about_inputs(rendition);
    for (int i = 0; i < warnings->count && ret >= 0; i++)
        ret = vx_log_warn(rendition->log, &rendition->scorer->results, warnings->items[i].code,
                          warnings->items[i].text);
    return ret;
}

int vx_scoring_send(VxRendition *rendition, VxFrame *distorted, VxFrame *reference,
                    VmafxOrigin origin, VmafxRole role)
{
    VmafxPair pair = { .origin = origin, .role = role };
    int ret = vx_reader_read(rendition->distorted, distorted, &pair.distorted, &rendition->logger);

    if (ret >= 0)
        ret = vx_reader_read(rendition->reference, reference, &pair.reference, &rendition->logger);
    if (ret >= 0 && !rendition->nb_sent) {
        rendition->has_scarce_frames = distorted->is_scarce || reference->is_scarce;
        ret = prepare_first_pair(rendition);
    }
    if (ret < 0) {
        vx_picture_release(&pair.distorted);
        vx_picture_release(&pair.reference);
        return ret;
    }
    rendition->nb_sent++;
    return vmafx_scorer_send(rendition->scorer, &pair);
}

void vx_scoring_end(VxRendition *rendition)
{
    rendition->is_scorer_ended = true;
    if (rendition->scorer)
        vmafx_scorer_end(rendition->scorer);
}

/* Gives the content check the reference frames before `end` that were in no pair. */
static int check_unpaired_references(VxRendition *rendition, int64_t end)
{
    const VxFingerprinted *result;
    int ret;

    while ((ret = vx_fingerprinter_receive(&rendition->reference_prints, end, &result)) >= 0)
        vx_content_check_add_reference(&rendition->content, result->frame, &result->print);
    return ret == -EAGAIN ? 0 : ret;
}

static int check_pair(VxRendition *rendition, const VmafxScores *scores)
{
    const int64_t reference_frame = scores->origin.reference_frame;
    const int ret = check_unpaired_references(rendition, reference_frame);

    if (ret < 0)
        return ret;
    vx_content_check_add_reference(&rendition->content, reference_frame, scores->reference_print);
    if (!scores->distorted_print) /* subsampling has left the pair out */
        return 0;
    vx_content_check_add_pair(&rendition->content, &scores->origin, scores->distorted_print);
    if (vx_range_check_add(&rendition->range, scores->distorted_print, scores->reference_print))
        return vx_warn_about_range(rendition);
    return 0;
}

int vx_scoring_receive(VxRendition *rendition, VmafxScores *scores, bool wait)
{
    const int64_t nb_later = rendition->nb_sent - rendition->nb_received - 1;
    int ret;

    if (nb_later < 0)
        return -EAGAIN;
    if ((ret = vmafx_scorer_receive(rendition->scorer, scores, wait)) < 0)
        return ret;
    vx_part_count_seam_frame(&rendition->shared->part, rendition->index, scores,
                             rendition->is_scorer_ended ? nb_later : INT64_MAX);
    if ((ret = vx_log_add(rendition->log, &rendition->scorer->results, scores)) < 0)
        return ret;
    rendition->nb_received++;
    return check_pair(rendition, scores);
}

int vx_scoring_conclude(VxRendition *rendition)
{
    const VxPartState *part = &rendition->shared->part;
    const int64_t nb_with_nan = rendition->scorer->results.nb_with_nan;
    int ret = 0;

    /* With pairs still in flight, later reference frames would reach the check out of order. */
    if (rendition->nb_received == rendition->nb_sent)
        ret = check_unpaired_references(rendition, INT64_MAX);
    vx_content_check_flush(&rendition->content, !vx_part_has_later(part));
    if (ret >= 0 && rendition->range.nb_pairs < VX_RANGE_PAIRS)
        ret = vx_warn_about_range(rendition);
    if (ret >= 0 && nb_with_nan && !part->is_part) /* merging counts those of all parts */
        ret = vx_rendition_warn(rendition, VX_CODE_NAN, VX_NAN_WARNING, nb_with_nan);
    return ret;
}
