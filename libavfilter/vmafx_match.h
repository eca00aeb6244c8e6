/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The content check: whether distorted frames look like the reference frames that they were paired
 * with, or more like others nearby. It sees only fingerprints, and uses nothing of FFmpeg.
 *
 * It judges blocks of pairs. The right partners are not only close, but clearly closer than their
 * own neighbours. Where no shift is that sharp, as in a still scene, it says nothing.
 */

#ifndef AVFILTER_VMAFX_MATCH_H
#define AVFILTER_VMAFX_MATCH_H

#include <vmafx_engine.h>

#define VMAFX_MATCH_BLOCK 12 /* pairs */

typedef struct VmafxMismatch {
    int64_t frame;    /* the first distorted frame of the block where it showed */
    int shift;        /* from the reference frames that were used to the better ones */
    bool is_sharp;    /* so the shift is exact */
    bool by_index;    /* pairing by index would be right; the shift then says nothing */
    bool after_match; /* earlier blocks were paired rightly */
} VmafxMismatch;

typedef struct VmafxMatcher {
    /* Findings */
    int64_t nb_blocks, nb_matched, nb_unlike; /* the last look nothing like their reference */
    bool has_mismatch;
    VmafxMismatch mismatch; /* the first, where judging stops; until then the latest suspicion */

    int reach, offset;
    bool is_searching;
    struct VmafxOutline *references, *distorted; /* rings */
    int ring_size;
    int64_t last_reference, nb_distorted, nb_judged;
    bool has_suspicion, seemed_matched; /* in the last block */
    int nb_to_skip;
    double skipped_cost;
} VmafxMatcher;

/*
 * It looks `reach` reference frames either way. The offset is the one that pairing applies. While
 * searching for one, it spares no effort and takes only exact answers.
 */
int ff_vmafx_match_init(VmafxMatcher *matcher, int reach, int offset, bool is_searching);

/* Each takes frames in order. Some may be missing. */
void ff_vmafx_match_add_reference(VmafxMatcher *matcher, int64_t frame,
                                  const VmafxFingerprint *print);
void ff_vmafx_match_add_pair(VmafxMatcher *matcher, const VmafxOrigin *origin,
                             const VmafxFingerprint *distorted);

/* Whether a whole block waits for later reference frames. */
bool ff_vmafx_match_is_waiting(const VmafxMatcher *matcher);

/* No reference frame follows. With `all`, no pair does either. */
void ff_vmafx_match_flush(VmafxMatcher *matcher, bool all);

void ff_vmafx_match_free(VmafxMatcher *matcher);

#endif /* AVFILTER_VMAFX_MATCH_H */
