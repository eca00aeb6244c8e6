/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The log formats. Each has libvmaf's layout, so that its readers keep working. */

#ifndef VMAFX_HOST_LOG_FORMAT_H
#define VMAFX_HOST_LOG_FORMAT_H

#include <stdio.h>

#include "host/results/results.h"
#include "host/results/stats.h"
#include "host/util/number.h"
#include "host/util/utf8.h"

#define VX_LIBVMAF_PRECISION 6 /* decimals */

/* Write errors stick to the file, and are checked by the caller. */
typedef struct VxWriter {
    FILE *file;
    bool failed; /* reading a spool or allocating has failed, and errno has the reason */
    int precision;
    bool is_plain; /* frames and pools get only the keys that libvmaf writes */
    const VxResults *results;
    /* By metric, whether it has no value in this frame, or no pools in the tail. It may be NULL. */
    const bool *lacks;
    int depth;      /* the number of open JSON objects and arrays */
    int flat_depth; /* from this depth on, entries stay on one line; 0 for none */
    bool has_entry; /* the innermost object or array is not empty */
    VxNumberText number;
} VxWriter;

typedef struct VxLogEnd {
    /* If this is set, the log has this version and none of vmafx's additions, so needs no stats. */
    const char *libvmaf_version;
    const VxStats *stats;
    const VmafxVerdict *verdicts;
    int nb_verdicts;
    double fps;
    FILE *windows; /* the spool of the windows, or NULL */
} VxLogEnd;

/*
 * Every function but `frame` is optional. Unless the format is live, frames and windows wait in
 * temporary files (spools), and are copied between the head and the tail at the end.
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

/* libvmaf's four pools come first. In JSON, models have all seven. */
#define VX_NB_LIBVMAF_POOLS 4
#define VX_NB_MODEL_POOLS   7
extern const VxLoggedPool vx_logged_pools[VX_NB_MODEL_POOLS];

const char *vx_log_version(const VxLogEnd *end);

static inline bool vx_writer_lacks(const VxWriter *writer, int metric)
{
    return writer->lacks && writer->lacks[metric];
}

/* Returns a score as text, which is valid until the next call. */
const char *vx_score_text(VxWriter *writer, double value);

#endif /* VMAFX_HOST_LOG_FORMAT_H */
