/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The log formats. Each has libvmaf's layout, so that its readers keep working. */

#ifndef VMAFX_HOST_LOG_FORMAT_H
#define VMAFX_HOST_LOG_FORMAT_H

#include <stdio.h>

#include "host/number.h"
#include "host/scorer.h"

/* Write errors stick to the file, and are checked by the caller. */
typedef struct VxWriter {
    FILE *file;
    int precision;
    const VxTable *table;
    VxNumberText number;
} VxWriter;

typedef struct VxSummary {
    VmafxScorer *scorer;
    const VmafxRunReport *report;
    double fps;
} VxSummary;

/* The head and tail are optional. They are written last, around the frames. */
typedef struct VxLogFormat {
    const char *name;
    void (*head)(VxWriter *writer, const VxSummary *summary);
    void (*frame)(VxWriter *writer, const VmafxScores *scores, bool first);
    void (*tail)(VxWriter *writer, const VxSummary *summary);
} VxLogFormat;

extern const VxLogFormat vx_log_json, vx_log_xml, vx_log_csv, vx_log_sub;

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
