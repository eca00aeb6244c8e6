/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/file.h"

#include "vmafx_part.h"

#define TASK_VERSION 1

#define TRAIL          2        /* pairs after a frame that its scores depend on */
#define LEAST_CONTRAST (4 << 8) /* of a picture that is not blank, in 16 bits */

static bool find_spans(VmafxPart *part, int nb_inputs)
{
    size_t used = sizeof(*part->head);

    if (part->size < used || part->head->version != TASK_VERSION)
        return false;
    for (int i = 0; i < nb_inputs; i++) {
        const VmafxSpan *span = part->spans[i] = (const void *)((const uint8_t *)part->head + used);

        if ((used += sizeof(*span)) > part->size ||
            (uint64_t)span->nb_timestamps > (part->size - used) / sizeof(int64_t) ||
            (span->first && (uint64_t)span->first >= (uint64_t)span->nb_timestamps))
            return false;
        used += span->nb_timestamps * sizeof(int64_t);
    }
    return used == part->size;
}

int ff_vmafx_part_open(VmafxPart *part, AVFilterContext *ctx, const char *path, int nb_inputs)
{
    uint8_t *data;
    const int ret = av_file_map(path, &data, &part->size, 0, ctx);

    if (ret < 0)
        return ret;
    part->ctx = ctx;
    part->head = (const VmafxTaskHead *)data;
    if (!find_spans(part, nb_inputs)) {
        av_log(ctx, AV_LOG_ERROR,
               "part is for the vmafx command of this ffmpeg's version, and %s is not from it\n",
               path);
        return AVERROR(EINVAL);
    }
    /* A frame without any buffer cannot be cloned. */
    if (!(part->ghost = av_frame_alloc()) || !(part->ghost->buf[0] = av_buffer_alloc(1)))
        return AVERROR(ENOMEM);
    return 0;
}

int ff_vmafx_part_next_ghost(VmafxPart *part, int input, AVFrame **frame)
{
    if (!part->head || part->inputs[input].nb_frames >= part->spans[input]->first)
        return 0;
    if (!(*frame = av_frame_clone(part->ghost)))
        return AVERROR(ENOMEM);
    (*frame)->pts = part->spans[input]->timestamps[part->inputs[input].nb_frames++];
    return 1;
}

static int refuse(const VmafxPart *part, int input, const char *fault)
{
    av_log(part->ctx, AV_LOG_ERROR, "frame %" PRId64 " of %s %s\n", part->inputs[input].nb_frames,
           avfilter_pad_get_name(part->ctx->input_pads, input), fault);
    return VMAFX_CANNOT_CUT;
}

/* RGB is converted as the first frame's tags say, and each part has another first frame. */
static bool keeps_colour(VmafxPartInput *seen, const AVFrame *frame)
{
    if (seen->has_colour)
        return frame->colorspace == seen->matrix && frame->color_range == seen->range;
    seen->matrix = frame->colorspace;
    seen->range = frame->color_range;
    return seen->has_colour = true;
}

int ff_vmafx_part_check(VmafxPart *part, int input, const AVFrame *frame)
{
    const VmafxSpan *span = part->spans[input];
    const int64_t number = part->inputs[input].nb_frames;
    const AVRational time_base = part->ctx->inputs[input]->time_base;

    if (!part->head || !span->nb_timestamps)
        return 1;
    if (!frame)
        return number < span->nb_timestamps ? refuse(part, input, "is not decoded") : 1;
    if (time_base.num != span->time_base_num || time_base.den != span->time_base_den)
        return refuse(part, input, "has another time base than its packet");
    if (!keeps_colour(&part->inputs[input], frame))
        return refuse(part, input, "has other colour tags than those before it");
    if (number && number == span->first && frame->pts < span->timestamps[number])
        return 0; /* between the keyframe and the part */
    if (number >= span->nb_timestamps || frame->pts != span->timestamps[number])
        return refuse(part, input, "is not the one that its packets foretold");
    /* What a decoder makes of damage may depend on where it began. */
    if (frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT)
        return refuse(part, input, "does not decode cleanly");
    part->inputs[input].nb_frames++;
    return 1;
}

VmafxRole ff_vmafx_part_role(const VmafxPart *part, int input, int64_t frame)
{
    const VmafxSpan *span = part->spans[input];
    bool is_past;

    if (!part->head)
        return (VmafxRole){ 0 };
    is_past = !part->head->is_last && frame >= span->end;
    return (VmafxRole){
        .is_overlap = frame < span->begin || is_past,
        .is_witness =
            is_past || (!part->head->is_first && frame >= span->begin &&
                        part->inputs[input].nb_witnesses_at_begin < part->head->nb_witnesses),
    };
}

static bool is_blank(const VmafxFingerprint *print)
{
    int least = UINT16_MAX, most = 0;

    for (int i = 0; i < VMAFX_FINGERPRINT_SIZE; i++) {
        least = FFMIN(least, print->means[i]);
        most = FFMAX(most, print->means[i]);
    }
    return most - least < LEAST_CONTRAST;
}

void ff_vmafx_part_hear_witness(VmafxPart *part, int input, VmafxScores *scores, int64_t nb_later)
{
    VmafxPartInput *seen = &part->inputs[input];

    if (ff_vmafx_part_has_later(part) && nb_later < TRAIL)
        scores->witnessed = NULL;
    if (!scores->witnessed || is_blank(scores->distorted_print) ||
        is_blank(scores->reference_print))
        return;
    seen->nb_witnesses_at_begin++;
    seen->nb_witnesses_at_end += scores->origin.frame >= part->spans[input]->end;
}

bool ff_vmafx_part_is_complete(const VmafxPart *part, int input, int64_t nb_frames)
{
    return ff_vmafx_part_has_later(part) && nb_frames >= part->spans[input]->stop &&
           part->inputs[input].nb_witnesses_at_end >= part->head->nb_witnesses;
}

void ff_vmafx_part_close(VmafxPart *part)
{
    if (part->head)
        av_file_unmap((uint8_t *)part->head, part->size);
    av_frame_free(&part->ghost);
}
