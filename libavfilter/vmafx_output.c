/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/mem.h"

#include "vmafx_output.h"

/* So many scored frames may wait for a rendition that has a gap. Then they leave without its
 * scores. */
#define MAX_OVERDUE 64

typedef struct VmafxResult {
    int64_t reference_frame;
    bool is_scored;
    double values[];
} Result;

int ff_vmafx_output_init(VmafxOutput *output, VmafxRendition *renditions, int count)
{
    output->renditions = renditions;
    output->nb_renditions = count;
    output->frames = av_fifo_alloc2(64, sizeof(VmafxPlaced), AV_FIFO_FLAG_AUTO_GROW);
    return output->frames ? 0 : AVERROR(ENOMEM);
}

int ff_vmafx_output_add(VmafxOutput *output, VmafxPlaced placed)
{
    const int ret = av_fifo_write(output->frames, &placed, 1);

    if (ret < 0)
        av_frame_free(&placed.frame);
    else
        output->nb_unpaired += placed.reference_frame < 0;
    return ret;
}

/* The number of metrics is known only once a rendition has had a pair, and may differ for grey. */
static int prepare(VmafxOutput *output, int rendition)
{
    const size_t size =
        sizeof(Result) + sizeof(double) * output->renditions[rendition].run->keys.count;
    size_t largest = size;

    for (int i = 0; i < output->nb_renditions; i++)
        if (output->results[i])
            largest = FFMAX(largest, av_fifo_elem_size(output->results[i]));
    if (av_reallocp(&output->result, largest) < 0 ||
        !(output->results[rendition] = av_fifo_alloc2(8, size, AV_FIFO_FLAG_AUTO_GROW)))
        return AVERROR(ENOMEM);
    av_fifo_auto_grow_limit(output->results[rendition], SIZE_MAX);
    return 0;
}

/* The rendition's oldest result that does not lie before this reference frame, or NULL. */
static const Result *find_result(VmafxOutput *output, int rendition, int64_t reference_frame)
{
    AVFifo *results = output->results[rendition];

    while (results && av_fifo_peek(results, output->result, 1, 0) >= 0) {
        if (output->result->reference_frame >= reference_frame)
            return output->result;
        av_fifo_drain2(results, 1);
    }
    return NULL;
}

/* The earliest reference frame that a frame may still ask for. */
static int64_t first_needed(const VmafxOutput *output)
{
    const VmafxRendition *first = output->renditions;
    VmafxPlaced next;

    if (av_fifo_peek(output->frames, &next, 1, 0) >= 0 && next.reference_frame >= 0)
        return next.reference_frame;
    return ff_vmafx_rendition_is_draining(first) &&
                   av_fifo_can_read(output->frames) == (size_t)output->nb_unpaired
               ? INT64_MAX
               : first->pairing.reference_frame;
}

int ff_vmafx_output_collect(VmafxOutput *output, int rendition, bool wait)
{
    const VmafxRun *run = output->renditions[rendition].run;
    VmafxScores scores;
    int ret;

    if ((ret = ff_vmafx_rendition_receive(&output->renditions[rendition], &scores, wait)) < 0 ||
        (!output->results[rendition] && (ret = prepare(output, rendition)) < 0))
        return ret;
    if (rendition)
        find_result(output, rendition, first_needed(output));
    output->result->reference_frame = scores.origin.reference_frame;
    output->result->is_scored = scores.values;
    if (scores.values)
        memcpy(output->result->values, scores.values, run->keys.count * sizeof(*scores.values));
    return av_fifo_write(output->results[rendition], output->result, 1);
}

static bool is_overdue(const VmafxOutput *output)
{
    return output->results[0] && av_fifo_can_read(output->results[0]) >
                                     (output->renditions->run->has_scarce_frames ? 2 : MAX_OVERDUE);
}

/*
 * Nothing wakes a filter graph when scores become ready. So they are polled whenever it runs, and
 * waited for when no more input can bring that about.
 */
int ff_vmafx_output_is_ready(VmafxOutput *output)
{
    VmafxPlaced next;

    if (av_fifo_peek(output->frames, &next, 1, 0) < 0)
        return 0;
    for (int i = 0; i < output->nb_renditions && next.reference_frame >= 0; i++) {
        const bool is_last_try =
            ff_vmafx_rendition_is_draining(&output->renditions[i]) || is_overdue(output);
        int ret = 0;

        while (ret >= 0 && !find_result(output, i, next.reference_frame))
            ret = ff_vmafx_output_collect(output, i, is_last_try);
        if (ret < 0 && (ret != AVERROR(EAGAIN) || !is_last_try))
            return ret == AVERROR(EAGAIN) ? 0 : ret;
    }
    return 1;
}

static int add_metadata(AVFrame *frame, const VmafxRun *run, const double *values, int flags)
{
    int ret = 0;

    for (int i = 0; i < run->keys.count && ret >= 0; i++) {
        char text[VMAFX_SCORE_TEXT_SIZE];

        vmafx_score_text(text, values[i]);
        ret = av_dict_set(&frame->metadata, run->keys.items[i], text, flags);
    }
    return ret;
}

int ff_vmafx_output_take(VmafxOutput *output, AVFrame **frame)
{
    VmafxPlaced next;
    int flags, ret = av_fifo_read(output->frames, &next, 1);

    if (ret < 0)
        return ret;
    *frame = next.frame;
    if (next.reference_frame < 0) {
        output->nb_unpaired--;
        return 0;
    }

    /* Setting a key searches all others, unless we say that it cannot be there yet. */
    flags = av_dict_count(next.frame->metadata) ? 0 : AV_DICT_MULTIKEY;
    for (int i = 0; i < output->nb_renditions && ret >= 0; i++) {
        const Result *result = find_result(output, i, next.reference_frame);

        if (result && result->reference_frame == next.reference_frame && result->is_scored)
            ret = add_metadata(next.frame, output->renditions[i].run, result->values, flags);
    }
    av_fifo_drain2(output->results[0], 1);
    if (ret < 0)
        av_frame_free(frame);
    return ret;
}

void ff_vmafx_output_uninit(VmafxOutput *output)
{
    VmafxPlaced placed;

    while (output->frames && av_fifo_read(output->frames, &placed, 1) >= 0)
        av_frame_free(&placed.frame);
    av_fifo_freep2(&output->frames);
    for (int i = 0; i < output->nb_renditions; i++)
        av_fifo_freep2(&output->results[i]);
    av_freep(&output->result);
}
