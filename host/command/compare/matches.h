/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds the logs of two runs, and matches them by name. */

#ifndef VMAFX_HOST_COMMAND_COMPARE_MATCHES_H
#define VMAFX_HOST_COMMAND_COMPARE_MATCHES_H

#include "host/command/compare/trace.h"
#include "host/command/text.h"

typedef struct VxMatch {
    const char *folder;            /* within the runs, or "" */
    const char *name;              /* of the rendition: its log's, without the extension */
    const char *paths[VX_NB_RUNS]; /* where each run has its log, or would have it */
    bool exists[VX_NB_RUNS];
} VxMatch;

/* They are sorted by folder, and then by name. */
typedef struct VxMatches {
    VxMatch *items;
    int count;
    VxStrings strings;
} VxMatches;

/*
 * The runs are two logs, or two folders with all that lies below them. A baseline that does not
 * exist, or has no log, is an error unless `may_be_new`. The caller frees the matches in any case.
 */
int vx_matches_find(VxMatches *matches, const char *const runs[VX_NB_RUNS], bool may_be_new,
                    VxError *error);

void vx_matches_free(VxMatches *matches);

#endif /* VMAFX_HOST_COMMAND_COMPARE_MATCHES_H */
