/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The file in which a pipeline gives the vmafx command one pair as it was scored, after any crop,
 * conversion and scaling. It lies beside the task file. After the head come the reference and then
 * the encode, each as planar 4:4:4 with 8 bits.
 */

#ifndef VMAFX_HOST_PIPELINE_PAIR_FILE_H
#define VMAFX_HOST_PIPELINE_PAIR_FILE_H

#include "host/backend/backend.h"
#include "host/system/path.h"

typedef struct VxPairHead {
    int width, height;
    int matrix; /* an H.273 code point */
    VmafxRange range;
    VmafxFrameType type; /* of the encode's frame */
} VxPairHead;

typedef struct VxPairPath {
    char text[VX_PATH_SIZE + 32];
} VxPairPath;

/* Each function takes the path of the task file. The pairs count from 0. */
VxPairPath vx_pair_file_path(const char *task, int64_t pair);

int vx_pair_file_begin(const char *task, int64_t pair, const VxPairHead *head, VxError *error);

/* Adds the pictures. It is for VmafxScorer.inspect, with a CPU backend. */
int vx_pair_file_complete(void *task, const VxPlan *plan, const VxJob *job, VxError *error);

#endif /* VMAFX_HOST_PIPELINE_PAIR_FILE_H */
