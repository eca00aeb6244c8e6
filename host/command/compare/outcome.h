/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What comparing has shown of one rendition. The console, the page and the summaries tell it. */

#ifndef VMAFX_HOST_COMMAND_COMPARE_OUTCOME_H
#define VMAFX_HOST_COMMAND_COMPARE_OUTCOME_H

#include "host/command/compare/difference.h"

/* From VX_DIFFERS on, they fail. */
typedef enum VxOutcomeKind {
    VX_EQUAL,
    VX_WITHIN_LIMITS,
    VX_BETTER,
    VX_ADDED,
    VX_DIFFERS,
    VX_REGRESSED,
    VX_MISSING,
    VX_NOT_COMPARED,
    VX_NB_OUTCOME_KINDS,
} VxOutcomeKind;

#define VX_NB_OUTCOME_COLUMNS 8
extern const char *const vx_outcome_columns[VX_NB_OUTCOME_COLUMNS];

typedef struct VxOutcome {
    const char *name;
    VxDifference difference;
    VxOutcomeKind kind;
    VxError error; /* for VX_NOT_COMPARED */

    json_t *gates;   /* as in a log, each with a `text` too */
    json_t *figures; /* for the summaries: each metric's baseline and change */
    VxStrings cells; /* of its row, but for the last, which is the kind */
    VxStrings moves; /* sentences on what has changed */
    char *charts;    /* for the page, or NULL */
} VxOutcome;

const char *vx_outcome_word(VxOutcomeKind kind);

/* A failed gate fails the outcome. */
void vx_outcome_add_gate(VxOutcome *outcome, const char *name, double value, double limit,
                         bool has_passed, const char *text);

/* Adds a sentence for each failed gate, and then the moves. */
void vx_outcome_list_findings(VxStrings *findings, const VxOutcome *outcome);

/* Fails if memory has been short for any of its lists. */
int vx_outcome_check(const VxOutcome *outcome, VxError *error);

void vx_outcome_free(VxOutcome *outcome);

#endif /* VMAFX_HOST_COMMAND_COMPARE_OUTCOME_H */
