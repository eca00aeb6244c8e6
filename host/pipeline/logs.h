/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Names and opens the renditions' logs. */

#ifndef VMAFX_HOST_PIPELINE_LOGS_H
#define VMAFX_HOST_PIPELINE_LOGS_H

#include "host/pipeline/rendition.h"

typedef struct VxLogs {
    VmafxLog *logs[VMAFX_MAX_RENDITIONS];
    int count;
} VxLogs;

/* Gives each rendition its log. The caller closes them in any case. */
int vx_logs_open(VxLogs *logs, const VxShared *shared, VxRendition *renditions);

void vx_logs_close(VxLogs *logs);

#endif /* VMAFX_HOST_PIPELINE_LOGS_H */
