/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sums up a tracker's steps: why they first left the timestamps, and how alike the pairs were. */

#ifndef VMAFX_HOST_ALIGN_REVIEW_H
#define VMAFX_HOST_ALIGN_REVIEW_H

#include "host/align/tracker.h"

typedef enum VxFault {
    VX_FAULT_NONE,
    VX_FAULT_OFFSET, /* the encode starts early or late */
    VX_FAULT_ORDER,  /* the inputs have the same frames, and the timestamps pair others */
    VX_FAULT_DRIFT,  /* the encode has kept other frames than its timestamps allow for */
    VX_FAULT_SPLICE, /* frames were lost or added */
} VxFault;

/* A stretch of distorted frames. Times are in seconds. */
typedef struct VxStretch {
    int64_t nb_frames;
    double start, end;
} VxStretch;

typedef struct VxReview {
    int offset;               /* the one that pairing applies */
    int64_t reference_period; /* on the steps' axis */

    /* The first fault is named once enough steps have followed it. */
    VxFault fault;
    VxPathStep move,
        outcome; /* the first step that left the timestamps, and the one that named it */
    int64_t nb_since_move, nb_held;
    bool was_confirmed; /* before the move */
    bool is_out_of_order;

    VxPathStep last;
    double first_time;
    int64_t nb_steps, nb_unmatched, nb_unlike; /* beyond VX_ALIKE, and beyond VX_UNLIKE */
    VxStretch unmatched, unlike;               /* that go on up to the last step */
    VxStretch longest_unlike;
    bool confirms_time; /* a step was sure where pairing by index would have differed */

    /* Frames that change while the reference has a gap in its timestamps. */
    VxStretch strays;
    double first_distance; /* of the first frame that had the last step's partner */
} VxReview;

void vx_review_init(VxReview *review, int offset, int64_t reference_period);

void vx_review_add(VxReview *review, const VxPathStep *step);

/* Names a fault that still waits for more steps. */
void vx_review_conclude(VxReview *review);

/* The reference frames by which the encode is ahead of its timestamps after the fault. */
int64_t vx_review_lead(const VxReview *review);

#endif /* VMAFX_HOST_ALIGN_REVIEW_H */
