/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/scoring.h"

#include "host/align/colour.h"
#include "host/log/log.h"
#include "host/pipeline/pair_file.h"
#include "host/pipeline/scorer_setup.h"
#include "host/pipeline/warn.h"
#include "host/util/message.h"

int vx_scoring_start(VxRendition *rendition)
{
    rendition->backend = rendition->shared->backends.chosen;
    vx_content_check_init(rendition);
    return vx_scorer_setup_start(rendition);
}

bool vx_scoring_is_full(const VxRendition *rendition)
{
    return rendition->scorer && vmafx_scorer_is_full(rendition->scorer);
}

static int prepare_first_pair(VxRendition *rendition)
{
    const VxWarnings *warnings = &rendition->stats.warnings;
    int ret;

    if (!rendition->scorer && (ret = vx_scorer_setup_open(rendition)) < 0)
        return ret;
    vx_content_check_start(rendition);

    if (!rendition->given.is_used)
        vx_announce_pairing(rendition);
    if (vx_part_has_earlier(&rendition->shared->part)) /* the first part warns about the inputs */
        return 0;
    ret = vx_warn_about_inputs(rendition);
    for (int i = 0; i < warnings->count && ret >= 0; i++)
        ret = vx_log_warn(rendition->log, &rendition->scorer->results, warnings->items[i].code,
                          warnings->items[i].text);
    return ret;
}

/* RGB is read as YUV. */
static const VmafxInput *colour_as_read(const VxReader *reader)
{
    if (reader->whole)
        reader = reader->whole;
    return vx_input_is_rgb(reader->input) ? &reader->wanted : &reader->input->description;
}

/* Only the pipeline knows the frame's type, and only the scorer has the pictures. */
static int begin_pair_file(VxRendition *rendition, const VxFrame *distorted)
{
    const VmafxInput *colour = colour_as_read(rendition->distorted);
    VmafxScorer *scorer = rendition->scorer;
    const VxPairHead head = {
        .width = scorer->plan.setup.width,
        .height = scorer->plan.setup.height,
        .matrix = vx_matrix_name(colour->matrix) ? colour->matrix
                                                 : colour_as_read(rendition->reference)->matrix,
        .range = colour->range,
        .type = distorted->type,
    };
    VxError error;

    scorer->inspect = vx_pair_file_complete;
    scorer->opaque = rendition->shared->options.part;
    return vx_log_error(&rendition->logger,
                        vx_pair_file_begin(scorer->opaque, rendition->nb_sent, &head, &error),
                        &error);
}

int vx_scoring_send(VxRendition *rendition, VxFrame *distorted, VxFrame *reference,
                    VmafxOrigin origin, VmafxRole role, const VxCheckedPair *checked)
{
    VxFrame *const frames[VX_NB_INPUTS] = { distorted, reference };
    VmafxPair pair = { .origin = origin, .role = role };
    VmafxPicture rgb[VX_NB_INPUTS] = { 0 };
    int ret = vx_survey_sample(rendition, distorted, reference);

    if (ret >= 0)
        ret = vx_reader_read(rendition->distorted, distorted, &pair.distorted, &rendition->logger);
    if (ret >= 0)
        ret = vx_reader_read(rendition->reference, reference, &pair.reference, &rendition->logger);
    if (ret >= 0 && !rendition->nb_sent) {
        rendition->has_scarce_frames = distorted->is_scarce || reference->is_scarce;
        ret = prepare_first_pair(rendition);
    }
    for (int i = 0; i < VX_NB_INPUTS && ret >= 0; i++)
        if (rendition->rgb[i])
            ret = vx_reader_read(rendition->rgb[i], frames[i], &rgb[i], &rendition->logger);
    if (ret >= 0 && rendition->shared->part.task.head.shows_pairs)
        ret = begin_pair_file(rendition, distorted);
    if (ret >= 0)
        ret = vx_content_check_send(rendition, distorted, reference, checked);
    if (ret < 0) {
        vx_picture_release(&pair.distorted);
        vx_picture_release(&pair.reference);
        for (int i = 0; i < VX_NB_INPUTS; i++)
            vx_picture_release(&rgb[i]);
        return ret;
    }
    if (!role.is_overlap)
        rendition->stats
            .frame_types[distorted->type & 3][(role.nb_unsent + rendition->nb_sent) %
                                                  rendition->shared->options.n_subsample ==
                                              0]++;
    rendition->nb_sent++;
    return vx_scorer_send(rendition->scorer, &pair, rgb);
}

void vx_scoring_end(VxRendition *rendition)
{
    rendition->is_scorer_ended = true;
    if (rendition->scorer)
        vmafx_scorer_end(rendition->scorer);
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
    return vx_content_check_receive(rendition, scores);
}

int vx_scoring_conclude(VxRendition *rendition)
{
    const VxPartState *part = &rendition->shared->part;
    const int64_t nb_with_nan = rendition->scorer->results.nb_with_nan;
    int ret = vx_steering_conclude(rendition);

    if (ret >= 0)
        ret = vx_survey_conclude(rendition);
    if (ret >= 0)
        ret = vx_content_check_conclude(rendition);
    if (ret >= 0)
        ret = vx_warn_about_frames(rendition);
    if (ret >= 0 && nb_with_nan && !part->is_part) /* merging counts those of all parts */
        ret = vx_rendition_warn(rendition, VX_CODE_NAN, VX_NAN_WARNING, nb_with_nan);
    return ret;
}
