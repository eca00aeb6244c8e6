/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The log formats. Each has libvmaf's layout, so that its readers keep working. */

#ifndef VMAFX_HOST_LOG_FORMAT_H
#define VMAFX_HOST_LOG_FORMAT_H

#include <stdio.h>

#include "host/results/results.h"
#include "host/results/stats.h"
#include "host/util/number.h"

/* Write errors stick to the file, and are checked by the caller. */
typedef struct VxWriter {
    FILE *file;
    bool failed; /* to read a spool; errno has the reason */
    int precision;
    bool is_plain; /* frames and pools have only what libvmaf gives them */
    const VxResults *results;
    int depth;      /* of JSON: its open objects and arrays */
    int flat_depth; /* from this one on, entries stay on their line */
    bool has_entry; /* in the innermost one */
    VxNumberText number;
} VxWriter;

typedef struct VxLogEnd {
    const VxStats *stats;
    const VmafxVerdict *verdicts;
    int nb_verdicts;
    double fps;
    FILE *windows; /* their spool, or NULL */
} VxLogEnd;

/*
 * Only `frame` must be there. Unless the format is live, frames and windows wait in spools, and the
 * head and tail are written last, around them.
 */
typedef struct VxLogFormat {
    const char *name;
    bool is_live, takes_seam_frames;
    void (*head)(VxWriter *writer, const VxLogEnd *end);
    void (*frame)(VxWriter *writer, const VmafxScores *scores, bool first);
    void (*window)(VxWriter *writer, const VxWindow *window, bool first);
    void (*warning)(VxWriter *writer, const char *code, const char *text);
    void (*tail)(VxWriter *writer, const VxLogEnd *end);
} VxLogFormat;

extern const VxLogFormat vx_log_json, vx_log_jsonl, vx_log_xml, vx_log_csv, vx_log_sub;

typedef struct VxLoggedPool {
    const char *name;
    VmafxPool pool;
} VxLoggedPool;

/* libvmaf's come first; models have all of them in JSON. */
#define VX_NB_LIBVMAF_POOLS 4
#define VX_NB_MODEL_POOLS   7
extern const VxLoggedPool vx_logged_pools[VX_NB_MODEL_POOLS];

/* A score as text, valid until the next call. */
const char *vx_score_text(VxWriter *writer, double value);

/* The bytes in the character at the start of the text, or 0 if it is not valid UTF-8. */
int vx_utf8_length(const char *text);

#endif /* VMAFX_HOST_LOG_FORMAT_H */
