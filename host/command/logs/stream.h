/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads a JSON log, ours or libvmaf's, frame by frame. It keeps no frame but the present one. */

#ifndef VMAFX_HOST_COMMAND_LOGS_STREAM_H
#define VMAFX_HOST_COMMAND_LOGS_STREAM_H

#include "host/command/scanner.h"
#include "host/command/text.h"

/* The largest value or time that is read from a log. The report cannot pack larger ones exactly. */
#define VX_MAX_LOGGED 1e12

/* The file is good JSON of another kind, such as a part, a summary or a manifest. */
#define VX_NOT_A_LOG (-ENOMSG)

#define VX_MOTION_SUMS 16

typedef struct VxLoggedFrame {
    double number;
    double reference, time;               /* NaN in libvmaf's logs */
    double values[VX_MAX_LOGGED_METRICS]; /* by metric; NaN where it has none */
} VxLoggedFrame;

/* Which frames a log has. */
typedef struct VxCensus {
    size_t count;
    int64_t step;         /* the greatest common divisor of the steps between their numbers */
    double reference_sum; /* of the numbers of their reference frames */
    double first_time, last_time;
    /* Motion reads only the reference, and so tells one from another. The frames take turns. */
    double motion_sums[VX_MOTION_SUMS];
} VxCensus;

/* All of a log but its frames. It is complete only after the last of those. */
typedef struct VxLogInfo {
    VxStrings metrics; /* their names */
    VxCensus frames;
    json_t *version;            /* or NULL */
    json_t *pools, *aggregates; /* pooled_metrics and aggregate_metrics, or NULL */
    json_t *run; /* the `vmafx` object without its windows; empty in libvmaf's logs */
} VxLogInfo;

typedef struct VxLogStream {
    VxLogInfo *info;
    VxLoggedFrame frame;
    size_t nb_values; /* that the frames so far have had */

    /* The caller may set these, to get the number of each window's first frame. */
    bool (*add_window)(void *opaque, double first_frame); /* returns false without memory */
    void *opaque;

    VxScanner scanner;
    int motion; /* the index of a motion score, or -1 */
    bool is_in_frames, has_frames, has_type, has_ended;
} VxLogStream;

/* The caller closes the stream and frees the info, also after an error. */
void vx_log_stream_open(VxLogStream *stream, VxLogInfo *info, const char *path, VxError *error);

/* Moves to the next frame. Returns false after the last one, and after a fault. */
bool vx_log_stream_next(VxLogStream *stream);

/* Returns the first fault. A log that was read to its end must have had a frame and a metric. */
int vx_log_stream_close(VxLogStream *stream);

/* Returns the index of the metric with exactly this name, or -1. */
int vx_log_find_metric(const VxLogInfo *info, const char *name);

void vx_log_info_free(VxLogInfo *info);

#endif /* VMAFX_HOST_COMMAND_LOGS_STREAM_H */
