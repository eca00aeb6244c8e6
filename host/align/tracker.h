/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Finds the reference frame that each distorted frame shows, from their outlines and with their
 * timestamps as the prior. It decides on a block of frames at a time, with another block in view.
 * Most blocks need only a glance at their partners' neighbours, and the rest are searched.
 */

#ifndef VMAFX_HOST_ALIGN_TRACKER_H
#define VMAFX_HOST_ALIGN_TRACKER_H

#include "host/align/path.h"

#define VX_TRACKER_BLOCK 12

typedef struct VxTrackerOptions {
    int reach;            /* the reference frames that it searches either way */
    int offset;           /* the number of the reference frame at position 0 */
    int64_t shift;        /* of the course that it starts on */
    bool is_past_opening; /* no move is taken for an offset */
    bool follows;         /* it may leave the timestamps */
    bool keeps_freezes;   /* but not to come back to them, as around a frozen picture */
    bool reads;           /* it chooses among their readings; see readings.h */
    int64_t clock_shift;  /* likewise */
} VxTrackerOptions;

/* The decision on one distorted frame. */
typedef struct VxPathStep {
    int64_t frame, reference_frame;
    double time;
    VxCourse course; /* it begins here if its first frame is this one */
    VxMove move;
    bool is_holding;
    bool is_past_end; /* the reference has no later frame, and this one was taken before */
    bool is_sure;     /* the recent partners have fitted clearly better than their neighbours */
    double distance;  /* from the partner */
    int64_t lateness; /* how long after the partner's time the frame comes */

    /* Once a step is sure, the opening is confirmed, and the offset changes no more. */
    bool is_confirmed;
    bool is_lag; /* that offset is as small as the lag of ffmpeg's -r, and may be just that */
    int offset;  /* the partner of position 0, which may lie before frame 0 */
} VxPathStep;

typedef enum VxTrackerNeed {
    VX_TRACKER_NEEDS_DISTORTED,
    VX_TRACKER_NEEDS_REFERENCE,
    VX_TRACKER_IS_DONE,
} VxTrackerNeed;

typedef enum VxTrackerStage {
    VX_TRACKER_GLANCES,
    VX_TRACKER_READS,
    VX_TRACKER_SEARCHES,
} VxTrackerStage;

typedef struct VxTracker {
    VxTrackerOptions options; /* `follows` and `reads` may be cleared at any time */
    bool distorted_ended, reference_ended;

    VxTrackerNeed need;
    VxFifo steps; /* of VxPathStep, which the caller takes out */

    /* The rest is private. */
    VxFrameWindow window;
    VxTrackerStage stage;
    VxSearchArea area;
    VxCourse course;
    double level;       /* the usual error of a frame beside its partner, or 0 */
    double sureness[2]; /* bits against the partners' earlier and later neighbours */
    bool is_confirmed, is_lag;
    double first_error; /* of the first frame; -r has kept that, whatever follows */
    int offset;
} VxTracker;

void vx_tracker_init(VxTracker *tracker, const VxTrackerOptions *options);

/* Both take their frames in order, and allow gaps. They return 0 or -ENOMEM. */
int vx_tracker_add_distorted(VxTracker *tracker, const VxTrackedFrame *frame);
int vx_tracker_add_reference(VxTracker *tracker, const VxTrackedFrame *frame);

/*
 * Decides on one block if it has the frames for that, and otherwise sets `need`. With `is_forced`
 * it does with the frames that it has. Returns the number of new steps, or -ENOMEM.
 */
int vx_tracker_decide(VxTracker *tracker, bool is_forced);

void vx_tracker_free(VxTracker *tracker);

#endif /* VMAFX_HOST_ALIGN_TRACKER_H */
