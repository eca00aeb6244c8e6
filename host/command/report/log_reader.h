/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads a whole log into memory. */

#ifndef VMAFX_HOST_COMMAND_REPORT_LOG_READER_H
#define VMAFX_HOST_COMMAND_REPORT_LOG_READER_H

#include "host/command/logs/stream.h"

/* The arrays have an entry for each frame, which is NaN where the log has none. */
typedef struct VxReadLog {
    VxLogInfo info;
    double *numbers; /* rising */
    double *references;
    double *times;    /* NULL unless every frame has one, and they never fall */
    double **columns; /* by metric */
    int nb_columns;
    size_t nb_frames, capacity;

    double *window_starts; /* the number of each window's first frame */
    size_t nb_windows;
} VxReadLog;

/* Fails unless the log has a frame and a metric. The caller frees the log, also after an error. */
int vx_read_log(VxReadLog *log, const char *path, VxError *error);

void vx_read_log_free(VxReadLog *log);

#endif /* VMAFX_HOST_COMMAND_REPORT_LOG_READER_H */
