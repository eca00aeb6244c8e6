/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fills in page.html. */

#ifndef VMAFX_HOST_COMMAND_REPORT_PAGE_H
#define VMAFX_HOST_COMMAND_REPORT_PAGE_H

#include <stdio.h>

#include "host/command/report/ladder.h"

/* The caller checks the file for errors. The title may be NULL. */
int vx_write_page(FILE *file, const VxLadders *all, const char *title, VxError *error);

/* Writes style.css, which the other pages share. */
void vx_put_page_style(FILE *file);

#endif /* VMAFX_HOST_COMMAND_REPORT_PAGE_H */
