/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes a store as a log, in libvmaf's layout and with none of vmafx's additions. */

#ifndef VMAFX_HOST_LOG_STORED_H
#define VMAFX_HOST_LOG_STORED_H

#include "host/log/format.h"
#include "host/results/store.h"

typedef struct VxStoredLog {
    const VxLogFormat *format; /* not a live one */
    const char *version;
    int width, height;
    double fps;
    /* The frames to pool. Every multiple of the step that has any value is listed. */
    VxIndices pooled;
} VxStoredLog;

/* Write errors stick to the file, and are checked by the caller. */
int vx_log_store(FILE *file, const VxStore *store, const VxStoredLog *log, VxError *error);

#endif /* VMAFX_HOST_LOG_STORED_H */
