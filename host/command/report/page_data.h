/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the page's scripts draw, as JSON. */

#ifndef VMAFX_HOST_COMMAND_REPORT_PAGE_DATA_H
#define VMAFX_HOST_COMMAND_REPORT_PAGE_DATA_H

#include "host/command/report/ladder.h"

/* Returns a new reference, or NULL without memory. */
json_t *vx_page_data(const VxLadders *all);

#endif /* VMAFX_HOST_COMMAND_REPORT_PAGE_DATA_H */
