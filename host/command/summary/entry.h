/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes a rendition's entry in a summary out of its log. */

#ifndef VMAFX_HOST_COMMAND_SUMMARY_ENTRY_H
#define VMAFX_HOST_COMMAND_SUMMARY_ENTRY_H

#include <jansson.h>

#include "host/results/results.h"
#include "host/results/stats.h"

typedef struct VxEntrySource {
    const char *name, *metric; /* the rendition's name, and that of its leading metric */
    int64_t nb_frames;
    double bitrate;                   /* or 0 */
    json_t *run, *pools, *aggregates; /* the log's vmafx, pooled_metrics and aggregate_metrics */
    json_t *comparison;               /* with a baseline, or NULL */
} VxEntrySource;

/* Adds a rendition to a summary's title. The log's values may be missing, or of any type. */
int vx_entry_add(json_t *title, const VxEntrySource *source, VxError *error);

/* The same for a log that has just been written, in any format, with so many decimals. */
int vx_entry_add_results(json_t *title, VxResults *results, const VxStats *stats, int precision,
                         VxError *error);

#endif /* VMAFX_HOST_COMMAND_SUMMARY_ENTRY_H */
