/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Checks whether distorted frames look like the reference frames that they were paired with, or
 * more like others nearby. It sees only fingerprints.
 *
 * It judges blocks of pairs. A shift of the reference is called sharp if the frames at that shift
 * are close to the distorted ones, and clearly closer than the frames just before and after them.
 * Where no shift is sharp, as in a still scene, the check says nothing.
 */

#ifndef VMAFX_HOST_PIPELINE_CONTENT_CHECK_H
#define VMAFX_HOST_PIPELINE_CONTENT_CHECK_H

#include "host/vmafx_engine.h"

#define VX_CHECK_BLOCK 12 /* pairs */

typedef struct VxMismatch {
    int64_t frame;    /* the first distorted frame of the block where it showed */
    int shift;        /* from the reference frames that were used to the better ones */
    bool is_sharp;    /* the shift is exact, not an estimate */
    bool by_index;    /* pairing by index would be right; the shift then says nothing */
    bool after_match; /* earlier blocks were paired rightly */
} VxMismatch;

typedef struct VxContentCheck {
    /* These are the findings; the rest is private. */
    int64_t nb_blocks;  /* that were judged */
    int64_t nb_matched; /* blocks whose pairs were confirmed */
    int64_t nb_unlike;  /* blocks that look nothing like their reference */
    bool has_mismatch;
    VxMismatch mismatch; /* the first one, which ends the check; until then a suspicion */

    int reach, offset;
    bool is_searching;
    struct VxOutline *references, *distorted; /* rings */
    int ring_size;
    int64_t last_reference, nb_distorted, nb_judged;
    bool has_suspicion, seemed_matched; /* in the last block */
    int nb_to_skip;      /* blocks that need no search while they cost about as much as the last */
    double skipped_cost; /* of that last block */
} VxContentCheck;

/*
 * The check looks `reach` reference frames either way. `offset` is the one that pairing applies.
 * With `is_searching`, for offset=auto, it searches every block and accepts only sharp shifts.
 * Returns 0 or -ENOMEM.
 */
int vx_content_check_init(VxContentCheck *check, int reach, int offset, bool is_searching);

/* Both functions take their frames in order, and allow gaps. */
void vx_content_check_add_reference(VxContentCheck *check, int64_t frame,
                                    const VmafxFingerprint *print);
void vx_content_check_add_pair(VxContentCheck *check, const VmafxOrigin *origin,
                               const VmafxFingerprint *distorted);

/* Whether a whole block waits for later reference frames. */
bool vx_content_check_is_waiting(const VxContentCheck *check);

/* Says that no reference frame follows, and with `all` that no pair does either. */
void vx_content_check_flush(VxContentCheck *check, bool all);

void vx_content_check_free(VxContentCheck *check);

#endif /* VMAFX_HOST_PIPELINE_CONTENT_CHECK_H */
