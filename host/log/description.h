/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What was scored and how, as a JSON log and a part both tell it. */

#ifndef VMAFX_HOST_LOG_DESCRIPTION_H
#define VMAFX_HOST_LOG_DESCRIPTION_H

#include "host/log/format.h"

/* Adds its entries to the innermost object. */
void vx_describe_run(VxWriter *writer, const VxStats *stats);

#endif /* VMAFX_HOST_LOG_DESCRIPTION_H */
