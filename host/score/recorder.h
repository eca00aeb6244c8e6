/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * A scorer that writes its features' values into a store, under indices of the caller's choice.
 * Subsampling goes by those indices, and motion by the order in which the pairs come.
 */

#ifndef VMAFX_HOST_SCORE_RECORDER_H
#define VMAFX_HOST_SCORE_RECORDER_H

#include "host/results/store.h"
#include "host/score/scorer.h"

typedef struct VxRecorder {
    VmafxMetrics metrics; /* its own copy of the requests */
    VmafxScorer *scorer;
    VxError failure; /* what the scorer has logged */
    VxStore *store;
    struct VxTrack *tracks;  /* by metric */
    struct VxRecorder *next; /* for the owner */
} VxRecorder;

/* The options' metrics are copied, and must have no models. The store must outlive the recorder. */
int vx_recorder_open(VxRecorder **recorder, VxStore *store, const VmafxScorerOptions *options,
                     const VxForm *form, VxError *error);

/*
 * Refuses a pair that cannot be read, or whose values would find their places taken. Its index is
 * origin.frame. Unlike a failure to send the pair, this leaves the recorder usable.
 */
int vx_recorder_check(const VxRecorder *recorder, const VmafxPair *pair, VxError *error);

/* Waits while the scorer is full. The pictures are released later, or at once after a failure. */
int vx_recorder_send(VxRecorder *recorder, VmafxPair pair, VxError *error);

/* Waits for the values from index `low` to `high` that the pairs so far determine. */
int vx_recorder_await(VxRecorder *recorder, int64_t low, int64_t high, VxError *error);

/* Ends the clip, and stores the remaining values and the aggregates. */
int vx_recorder_end(VxRecorder *recorder, VxError *error);

void vx_recorder_close(VxRecorder *recorder);

#endif /* VMAFX_HOST_SCORE_RECORDER_H */
