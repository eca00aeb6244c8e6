/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The file in which the vmafx command tells a pipeline which part of a title to score. It holds a
 * head, and then for each input a span, an alignment, its timestamps and its stretches, all as they
 * lie in memory. It lives only as long as one ffmpeg process.
 */

#ifndef VMAFX_HOST_PIPELINE_TASK_FILE_H
#define VMAFX_HOST_PIPELINE_TASK_FILE_H

#include "host/align/alignment.h"
#include "kernels/feature.h"

/* The inputs are not as the command expected, and only one pass can score them. */
#define VX_CANNOT_CUT (-EILSEQ)

typedef struct VxTaskHead {
    int64_t version; /* set by vx_task_file_write() */
    int64_t is_first, is_last;
    int64_t nb_seam_frames; /* that are not blank, and that both parts score at a cut */
    int64_t is_trial;       /* it goes on past `stop` until each rendition's alignment is known */
    int64_t shows_pairs;    /* the frames are paired as they come, and saved; see pair_file.h */
} VxTaskHead;

/* The first four count frames. Of those, the reference has only `first`. */
typedef struct VxTaskSpan {
    int64_t first, stop; /* what is scored at least, with the overlap that motion needs */
    int64_t begin, end;  /* what is logged */
    int64_t offset;      /* the first part goes by its option instead */
    int64_t time_base_num, time_base_den;
    int64_t nb_timestamps; /* 0 if they are not known */
    int64_t nb_stretches; /* 0 unless the part is of a sample, and leaves out frames between them */
} VxTaskSpan;

/* The first four are as in a span, but the reference has its `stop` too. */
typedef struct VxTaskStretch {
    int64_t first, stop, begin, end;
    int64_t nb_earlier; /* pictures in the stretches before; set by vx_task_file_read() */
} VxTaskStretch;

typedef struct VxTaskInput {
    VxTaskSpan span;
    VxAlignment alignment; /* what a trial has found; only for a rendition */
    int64_t *timestamps;   /* of every frame of the title */
    VxTaskStretch *stretches;
} VxTaskInput;

typedef struct VxTaskFile {
    VxTaskHead head;
    VxTaskInput inputs[VMAFX_MAX_INPUTS];
    int nb_inputs;
} VxTaskFile;

int vx_task_file_write(const VxTaskFile *task, const char *path, VxError *error);

/* Fills a zeroed struct. The caller frees it in any case. */
int vx_task_file_read(VxTaskFile *task, const char *path, int nb_inputs, VxError *error);
void vx_task_file_free(VxTaskFile *task);

/* Returns the first frame from this one on that comes with a picture, or else the list's end. */
int64_t vx_task_next_picture(const VxTaskInput *input, int64_t frame);

/* Counts the frames before this one that come with a picture. */
int64_t vx_task_count_pictures(const VxTaskInput *input, int64_t frame);

/* Whether a frame lies between two stretches, where nothing is logged. */
bool vx_task_skips(const VxTaskInput *input, int64_t frame);

/* A listed frame's timestamp in nanoseconds. */
int64_t vx_task_time(const VxTaskInput *input, int64_t frame);

#endif /* VMAFX_HOST_PIPELINE_TASK_FILE_H */
