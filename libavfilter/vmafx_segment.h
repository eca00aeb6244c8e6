/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * When an input changes its size, format or colour, ffmpeg frees the graph without an end of stream
 * and builds it anew. What an instance must tell its successor waits here, the only state of ours
 * that is global. It is each thread's own, since one thread does both.
 */

#ifndef AVFILTER_VMAFX_SEGMENT_H
#define AVFILTER_VMAFX_SEGMENT_H

#include <stdbool.h>

#include "avfilter.h"

#define VMAFX_MAX_RENDITIONS 16

typedef struct VmafxSegment {
    int number; /* 0 before any break */
    /* Of each rendition, the timestamps of time 0 in its two inputs, in nanoseconds. */
    int64_t origins[VMAFX_MAX_RENDITIONS][2];
} VmafxSegment;

/*
 * Whether the graph, which must be whole, is one of ffmpeg's. Other programs often free a graph
 * without an end of stream, and then score the next video into the same log.
 */
bool ff_vmafx_may_be_rebuilt(const AVFilterGraph *graph);

/* For an instance that is freed before its end. */
void ff_vmafx_segment_leave(const AVFilterContext *ctx, const char *log_path,
                            const VmafxSegment *next);

/* Takes what its predecessor has left, if it has one. */
void ff_vmafx_segment_inherit(const AVFilterContext *ctx, const char *log_path,
                              VmafxSegment *segment);

/* scores.json becomes scores.1.json, but a pipe or device stays. NULL if memory is short. */
char *ff_vmafx_segment_path(const char *path, int number);

#endif /* AVFILTER_VMAFX_SEGMENT_H */
