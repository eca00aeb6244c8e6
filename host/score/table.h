/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The named results of a plan, and how one frame's sums become them. Every backend shares this. */

#ifndef VMAFX_HOST_SCORE_TABLE_H
#define VMAFX_HOST_SCORE_TABLE_H

#include "host/backend/backend.h"

typedef struct VxColumn {
    char *name;
    const double *output; /* where its feature writes it */
    const VxTotal *share; /* where its feature writes a frame's share, for an aggregate */
    const VxPass *pass;
    bool is_late; /* its output has VX_OUTPUT_LATE */

    /*
     * A model's column has these in place of `output`. The columns of a collection's members and
     * statistics follow it, and are filled in with it.
     */
    const VxModel *model;
    const double *inputs[VX_MAX_MODEL_INPUTS];
} VxColumn;

/* The metrics come first, in log order. Aggregates, which describe the whole clip, follow. */
typedef struct VxTable {
    const VxPlan *plan;
    int nb_metrics, nb_columns;
    VxColumn *columns;
    VmafxMetric *metrics;
    double *values;                    /* of the last frame that was scored */
    VxTotal *shares;                   /* of the last frame, by aggregate */
    double (*outputs)[VX_MAX_OUTPUTS]; /* by instance */
} VxTable;

/* The caller frees the table, also after a failure. */
int vx_table_init(VxTable *table, const VxPlan *plan, VxError *error);

/*
 * Takes each frame in order, with the jobs from VX_MAX_LAG before it to VX_MAX_LAG after it, NULL
 * where there is none. If the frame is scored, it sets the values.
 */
void vx_table_add_frame(VxTable *table, const VxJob *const *around);

void vx_table_free(VxTable *table);

#endif /* VMAFX_HOST_SCORE_TABLE_H */
