/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The page of `vmafx compare`. It has the report's style, and no script. */

#ifndef VMAFX_HOST_COMMAND_COMPARE_PAGE_H
#define VMAFX_HOST_COMMAND_COMPARE_PAGE_H

#include "host/command/compare/ladder.h"
#include "host/log/file_kind.h"

extern const VxFileKind vx_comparison_kind;

typedef struct VxComparisonPage {
    const char *const *runs;
    const char *headline;
    bool has_passed;
    const VxComparedLadder *ladders;
    int nb_ladders;
} VxComparisonPage;

/* These draw the charts ahead of the page, so that the frames' changes need not be kept. */
int vx_draw_outcome(VxOutcome *outcome, const VxLimits *limits, VxError *error);
int vx_draw_ladder(VxComparedLadder *ladder, VxError *error);

/* It is for vx_save_file(), and takes a VxComparisonPage. */
bool vx_print_comparison_page(FILE *file, const void *page);

#endif /* VMAFX_HOST_COMMAND_COMPARE_PAGE_H */
