/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns JSON logs into one HTML page that needs nothing else. These functions print nothing. */

#ifndef VMAFX_HOST_COMMAND_REPORT_REPORT_H
#define VMAFX_HOST_COMMAND_REPORT_REPORT_H

#include "host/command/report/ladder.h"
#include "host/log/destination.h"

extern const VxFileKind vx_report_kind;

typedef struct VxReport {
    const VxReportOptions *options;
    VxLadders all;
    VxDestination destination;
} VxReport;

/*
 * Reads the logs. The caller may then add what the videos tell to the renditions, and frees the
 * report, also after an error.
 */
int vx_report_read(VxReport *report, const VxReportOptions *options, VxError *error);

/* Returns how many bytes the images of one moment may take together. */
size_t vx_report_room_for_images(const VxReport *report);

/* Succeeds whatever the verdict is. */
int vx_report_write(VxReport *report, VxError *error);

void vx_report_free(VxReport *report);

#endif /* VMAFX_HOST_COMMAND_REPORT_REPORT_H */
