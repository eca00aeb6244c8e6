/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a report is to show. */

#ifndef VMAFX_HOST_COMMAND_REPORT_OPTIONS_H
#define VMAFX_HOST_COMMAND_REPORT_OPTIONS_H

#include "host/command/summary/summary.h"

typedef struct VxReportLog {
    const char *path;
    const char *ladder; /* its name, or NULL */
} VxReportLog;

typedef struct VxReportBitrate {
    const char *name; /* a rendition's, with or without "ladder/" before it, or a log's path */
    double rate;      /* bits a second */
} VxReportBitrate;

/* Only the logs are required. For the other members, 0 or NULL chooses the default. */
typedef struct VxReportOptions {
    const VxReportLog *logs;
    int nb_logs;
    const char *out;                 /* default report.html; "-" is stdout */
    const char *title;               /* default the reference's name */
    const char *metric;              /* default the first log's first model */
    double frame_rate;               /* for logs without times */
    const VxReportBitrate *bitrates; /* these override the logs; the last one wins */
    int nb_bitrates;
    VxSummary *summary; /* gets a title for each ladder; default none */
} VxReportOptions;

#endif /* VMAFX_HOST_COMMAND_REPORT_OPTIONS_H */
