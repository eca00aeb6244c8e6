/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One run of ffmpeg: its command line, and the file that tells the filter what to score. */

#ifndef VMAFX_HOST_COMMAND_SCORE_TASK_H
#define VMAFX_HOST_COMMAND_SCORE_TASK_H

#include "host/command/score/filter_options.h"

/* What one ffmpeg may use of the machine. */
typedef struct VxResources {
    int gpu;                 /* or -1 */
    VxInputSet nvdec_inputs; /* bit i is set if NVDEC decodes input i */
    int nb_threads;
} VxResources;

typedef struct VxPartTask {
    const VxTitle *title;
    VxPurpose purpose;
    VxInputSet renditions; /* bit i is set if rendition i is scored */
    const VxSpan *spans;
    const VxPartPlan *stretches; /* see VxPartPlan */
    int nb_stretches;
    const VxRenditionMatch *matches;
    bool is_first, is_last;
    bool is_listed; /* the filter checks each input's frames against a list of their timestamps */
    VxScoreSize sample_size; /* only for VX_TO_SAMPLE */
    VxResources resources;

    /* For VX_TO_SHOW, these chains pick the frames, in place of the inputs' own. */
    const char *distorted_chain, *reference_chain;
    bool keeps_timestamps; /* because the chains go by them */
} VxPartTask;

/*
 * Renditions with the same correction form a group, which has a filter, a task file and a decoder
 * of the reference to itself. Returns the first group among these renditions.
 */
VxInputSet vx_task_first_group(const VxPartTask *task, VxInputSet renditions);

/* What the filter is told of the trials' results. It measures the rest itself. */
VxAlignment vx_task_alignment(const VxPartTask *task, int rendition);

/* Where ffmpeg is to seek to for the span, in microseconds. */
int64_t vx_seek_time(const VxInput *input, const VxSpan *span);

/* Adds what makes ffmpeg start at or before the span. Its frames need -copyts to be known. */
void vx_add_seek_arguments(VxStrings *arguments, const VxInput *input, const VxSpan *span);

/* Writes each group's task file into the folder, as host/pipeline/task_file.h describes it. */
int vx_task_write(const VxPartTask *task, const char *folder, VxError *error);

const char *vx_task_path(VxStrings *strings, const char *folder, VxInputSet group);

/* The file that tells the filter vmafx_stretches where an input's stretches are. */
const char *vx_task_list_path(VxStrings *strings, const char *folder, int input);

/* Builds ffmpeg's command line. `raw_parts` is the filter's log_path. */
void vx_task_arguments(const VxPartTask *task, const char *folder, const char *raw_parts,
                       VxStrings *arguments);

#endif /* VMAFX_HOST_COMMAND_SCORE_TASK_H */
