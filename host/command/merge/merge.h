/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes logs of parts, with the pooling and the writers that the filter uses. */

#ifndef VMAFX_HOST_COMMAND_MERGE_MERGE_H
#define VMAFX_HOST_COMMAND_MERGE_MERGE_H

#include "host/command/merge/part_set.h"

/* Of a set that is checked. */
static inline int vx_count_renditions(const VxPartSet *set)
{
    return set->count / set->parts->nb_parts;
}

/* Writes each rendition's log to its path, and prints the summary. */
int vx_merge(const VxPartSet *set, const char *const *paths, bool *has_failed_gate, VxError *error);

#endif /* VMAFX_HOST_COMMAND_MERGE_MERGE_H */
