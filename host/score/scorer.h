/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Moves pairs through a backend, and owns their pictures meanwhile. */

#ifndef VMAFX_HOST_SCORE_SCORER_H
#define VMAFX_HOST_SCORE_SCORER_H

#include "host/results/results.h"
#include "host/score/table.h"

struct VmafxScorer {
    VmafxLogger logger;
    const VxBackendOps *ops;
    VxPlan plan;
    VxTable table;
    VxResults results;
    VxModelInfo *models;
    VxNote *notes;
    VxQueue *queue;
    VmafxScorer *sibling; /* the next in the circular list of scorers that share work */
    int subsample;

    VxJob jobs[VX_MAX_SLOTS]; /* a ring */
    uint64_t *sums;           /* for each job, its own sums and then the ones that it borrows */
    VmafxFingerprint fingerprints[VX_NB_INPUTS]; /* of the last pair received */

    /* The owner may set these, to see each job's views before its pictures are released. */
    int (*inspect)(void *opaque, const VxPlan *plan, const VxJob *job, VxError *error);
    void *opaque;

    /* Counts of frames: received <= collected <= sent. */
    int64_t sent, collected, received;
    bool ended;
    int failure; /* the first error, which every later call returns */
    double start_time;
};

/* Works as vmafx_scorer_open(), and brings both pictures to the form first, unless that is NULL. */
int vx_scorer_open(VmafxScorer **scorer, const VmafxScorerOptions *options, const VxForm *form,
                   const VmafxLogger *logger);

/* Works as vmafx_scorer_send(). `rgb` has a picture for each input, zeroed if the form has none. */
int vx_scorer_send(VmafxScorer *scorer, const VmafxPair *pair, const VmafxPicture *rgb);

/* Makes the checks of vmafx_scorer_send(), without failing the scorer. */
int vx_scorer_check_pair(const VmafxScorer *scorer, const VmafxPair *pair, VxError *error);

/*
 * Waits for a pair that has been sent but not received, and fills the table as if the clip ended
 * with the last pair sent. `frame` counts the scorer's pairs from 0.
 */
int vx_scorer_preview(VmafxScorer *scorer, int64_t frame);

/* Tells whether a feature's output for that pair will stay as it is, whatever is sent later. */
bool vx_scorer_is_final(const VmafxScorer *scorer, const VxColumn *column, int64_t frame);

/* The pairs received for each second since the first was sent. */
double vx_scorer_fps(const VmafxScorer *scorer);

#endif /* VMAFX_HOST_SCORE_SCORER_H */
