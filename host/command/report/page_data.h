/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Everything that the page shows, as the JSON that its scripts read. */

#ifndef VMAFX_HOST_COMMAND_REPORT_PAGE_DATA_H
#define VMAFX_HOST_COMMAND_REPORT_PAGE_DATA_H

#include "host/command/report/ladder.h"

/* Returns a new reference, or NULL without memory. The title may be NULL. */
json_t *vx_page_data(const VxLadders *all, const char *title);

#endif /* VMAFX_HOST_COMMAND_REPORT_PAGE_DATA_H */
