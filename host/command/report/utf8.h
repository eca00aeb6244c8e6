/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Names may hold any bytes, while Jansson and the page take only UTF-8. */

#ifndef VMAFX_HOST_COMMAND_REPORT_UTF8_H
#define VMAFX_HOST_COMMAND_REPORT_UTF8_H

#include <jansson.h>

/* A copy with U+FFFD for each byte that is not UTF-8, or NULL without memory. */
char *vx_mend_utf8(const char *text, size_t length);

/* A JSON string of such a copy, or null for NULL. Returns NULL without memory. */
json_t *vx_json_text(const char *text);

#endif /* VMAFX_HOST_COMMAND_REPORT_UTF8_H */
