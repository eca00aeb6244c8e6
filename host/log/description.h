/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Describes what was scored and how. A JSON log and a part share these entries. */

#ifndef VMAFX_HOST_LOG_DESCRIPTION_H
#define VMAFX_HOST_LOG_DESCRIPTION_H

#include "host/log/format.h"

/* Adds the entries to the innermost open object. */
void vx_describe_run(VxWriter *writer, const VxStats *stats);

#endif /* VMAFX_HOST_LOG_DESCRIPTION_H */
