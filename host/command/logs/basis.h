/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * What a log's scores rest on besides the encode. Only scores with the same basis can be compared,
 * and `vmafx compare` and `vmafx report` both go by this rule.
 */

#ifndef VMAFX_HOST_COMMAND_LOGS_BASIS_H
#define VMAFX_HOST_COMMAND_LOGS_BASIS_H

#include "host/command/logs/stream.h"

typedef enum VxFact {
    VX_FACT_MODEL,
    VX_FACT_MODEL_NAME,
    VX_FACT_ADM_OPTIONS,
    VX_FACT_VIF_OPTIONS,
    VX_FACT_MOTION_OPTIONS,
    VX_FACT_TRANSFER,
    VX_FACT_REFERENCE_MATRIX,
    VX_FACT_REFERENCE,
    VX_FACT_REFERENCE_SIZE,
    VX_FACT_FILM_GRAIN,
    VX_FACT_SCALER,
    VX_FACT_SUBSAMPLING,
    VX_FACT_SAMPLE,
    VX_FACT_SCORE_RATE,
    VX_FACT_REFERENCE_FILTER,
    VX_FACT_DISTORTED_FILTER,
    VX_FACT_OFFSET,
    VX_FACT_ADJUSTMENTS,
    VX_NB_FACTS,
} VxFact;

typedef struct VxFactText {
    char text[400]; /* empty if the log does not tell */
} VxFactText;

typedef struct VxBasis {
    VxFactText facts[VX_NB_FACTS];
    VxFactText model_source;
    double width, height, frame_rate; /* at which it was scored, or 0 */
    VxCensus frames;
    bool is_sample, is_aligned; /* by --margin, and by align=auto */
} VxBasis;

/* The rungs of one ladder may each have needed their own alignment. */
typedef enum VxScope { VX_AMONG_RUNGS, VX_AMONG_RUNS } VxScope;

/* Finds the basis of one metric of the log. */
void vx_basis_init(VxBasis *basis, const VxLogInfo *log, const char *metric);

/* Takes over what only the other one knows, so that the basis stands for both. */
void vx_basis_absorb(VxBasis *basis, const VxBasis *other);

/*
 * Whether scores on the two cannot be compared. `difference` then gets a predicate for the logs,
 * such as "differ in subsampling: every frame, and 1 frame in 4". What a log does not tell is no
 * difference.
 */
bool vx_bases_differ(const VxBasis *a, const VxBasis *b, VxScope scope, VxError *difference);

/* Likewise for means, which must also cover about as many frames. */
bool vx_means_differ_in_basis(const VxBasis *a, const VxBasis *b, VxScope scope,
                              VxError *difference);

/* A log that has less than this share of another's frames covers another stretch of the title. */
#define VX_FAIR_SHARE 0.9

/* The bits that an encode takes. A single picture has a size, and no rate. */
typedef struct VxCost {
    double bits; /* in a second, or in the picture; 0 if it is not known */
    bool is_still;
} VxCost;

VxCost vx_log_cost(const VxLogInfo *log);

typedef struct VxCostText {
    char text[32];
} VxCostText;

/* Writes "2.5 Mb/s" or "13.3 kB". */
const char *vx_cost_text(VxCostText *buffer, VxCost cost);

#endif /* VMAFX_HOST_COMMAND_LOGS_BASIS_H */
