/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Scoring one part of a title, for the vmafx command. The command lists each input's timestamps in
 * a task file and makes ffmpeg seek. Every frame that is decoded must be the next on that list.
 *
 * The seam check: a part also scores the first frames of the next part, and the command compares
 * the two. If they differ, the next part's decoder has not started cleanly.
 */

#ifndef VMAFX_HOST_PIPELINE_PART_H
#define VMAFX_HOST_PIPELINE_PART_H

#include "host/pipeline/input.h"
#include "host/pipeline/task_file.h"

/* What the part has seen of one input. */
typedef struct VxPartProgress {
    int64_t next_frame;
    bool has_colour;
    int matrix;
    VmafxRange range;
    int64_t nb_seam_frames, nb_seam_frames_at_end; /* only those that are not blank */
} VxPartProgress;

/* Outside a part this stays zeroed, and the functions below behave as for a whole title. */
typedef struct VxPartState {
    bool is_part;
    VxTaskFile task;
    VxPartProgress inputs[VMAFX_MAX_INPUTS];
} VxPartState;

/* The caller closes the part in any case. */
int vx_part_open(VxPartState *part, const char *path, int nb_inputs, VxError *error);
void vx_part_close(VxPartState *part);

static inline bool vx_part_has_earlier(const VxPartState *part)
{
    return part->is_part && !part->task.head.is_first;
}

static inline bool vx_part_has_later(const VxPartState *part)
{
    return part->is_part && !part->task.head.is_last;
}

/* Whether the frame was decoded only because it lies between a keyframe and the part's start. */
bool vx_part_is_preroll(const VxPartState *part, int input, const VmafxFrame *frame);

/* Takes each decoded frame, and NULL at the input's end. Returns VX_CANNOT_CUT if it is wrong. */
int vx_part_check_frame(VxPartState *part, const VxPipelineInput *input, const VmafxFrame *frame,
                        VxError *error);

/* Whether this part logs a distorted frame, and whether the frame is one for the seam check. */
VmafxRole vx_part_role(const VxPartState *part, int input, int64_t frame);

/*
 * Counts the frames of the seam check. A decoder that has started wrongly may still get a blank
 * picture right, so those do not count. `nb_later` pairs follow, or INT64_MAX if more may come.
 */
void vx_part_count_seam_frame(VxPartState *part, int input, VmafxScores *scores, int64_t nb_later);

/* Whether so many distorted frames are all that the part needs. */
bool vx_part_is_complete(const VxPartState *part, int input, int64_t nb_frames);

#endif /* VMAFX_HOST_PIPELINE_PART_H */
