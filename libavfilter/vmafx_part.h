/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Scoring one part of a title, for the vmafx command. Its ffmpeg seeks, but pairing must see the
 * whole title to decide as one pass does. So the command lists each input's timestamps, and frames
 * without a picture, ghosts, stand in for those before the part. Every frame that is decoded must
 * be the next on that list.
 */

#ifndef AVFILTER_VMAFX_PART_H
#define AVFILTER_VMAFX_PART_H

#include "vmafx_input.h"
#include "vmafx_segment.h"

/* The inputs are not as the command expected, and only one pass can score them. */
#define VMAFX_CANNOT_CUT AVERROR(EILSEQ)

/*
 * The command writes a task in the machine's byte order: this head, and then for each input a span
 * and its timestamps. Its side is host/command/task.c.
 */
typedef struct VmafxTaskHead {
    int64_t version;
    int64_t is_first, is_last;
    int64_t nb_witnesses; /* with a picture that is not blank, at each seam */
} VmafxTaskHead;

/* In frames. The reference has only `first`. */
typedef struct VmafxSpan {
    int64_t first, stop; /* what is scored at least, with the overlap */
    int64_t begin, end;  /* what is logged */
    int64_t offset;      /* the option's value; the first part goes by the option */
    int64_t time_base_num, time_base_den;
    int64_t nb_timestamps; /* 0 if they are not known */
    int64_t timestamps[];
} VmafxSpan;

/* What the part has seen of one input. */
typedef struct VmafxPartInput {
    int64_t nb_frames; /* with the ghosts */
    bool has_colour;
    enum AVColorSpace matrix;
    enum AVColorRange range;
    int64_t nb_witnesses_at_begin, nb_witnesses_at_end;
} VmafxPartInput;

typedef struct VmafxPart {
    AVFilterContext *ctx;
    const VmafxTaskHead *head; /* NULL outside a part */
    size_t size;
    const VmafxSpan *spans[VMAFX_MAX_RENDITIONS + 1]; /* by input */
    VmafxPartInput inputs[VMAFX_MAX_RENDITIONS + 1];
    AVFrame *ghost;
} VmafxPart;

/* The caller closes the part in any case. */
int ff_vmafx_part_open(VmafxPart *part, AVFilterContext *ctx, const char *path, int nb_inputs);

static inline bool ff_vmafx_part_has_earlier(const VmafxPart *part)
{
    return part->head && !part->head->is_first;
}

static inline bool ff_vmafx_part_has_later(const VmafxPart *part)
{
    return part->head && !part->head->is_last;
}

static inline bool ff_vmafx_is_ghost(const AVFrame *frame)
{
    return frame->format == AV_PIX_FMT_NONE;
}

/* Returns 1 with the input's next frame if that is a ghost, else 0 or an error. */
int ff_vmafx_part_next_ghost(VmafxPart *part, int input, AVFrame **frame);

/* Takes each decoded frame, and NULL at the end. Returns 1 if it is needed, else 0 or an error. */
int ff_vmafx_part_check(VmafxPart *part, int input, const AVFrame *frame);

/* Of a distorted frame that is no ghost. */
VmafxRole ff_vmafx_part_role(const VmafxPart *part, int input, int64_t frame);

/*
 * Both parts score the frames after a cut, and the command compares them. A decoder that has
 * started wrongly may still get a blank picture right, so that goes on until enough pictures were
 * not blank. `nb_later` pairs follow these scores, or INT64_MAX if more may come.
 */
void ff_vmafx_part_hear_witness(VmafxPart *part, int input, VmafxScores *scores, int64_t nb_later);

/* Whether so many distorted frames are all that the part needs. */
bool ff_vmafx_part_is_complete(const VmafxPart *part, int input, int64_t nb_frames);

void ff_vmafx_part_close(VmafxPart *part);

#endif /* AVFILTER_VMAFX_PART_H */
