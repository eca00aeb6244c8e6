/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A streaming JSON writer. No library offers one with a fixed number of decimals. */

#ifndef VMAFX_HOST_LOG_JSON_WRITER_H
#define VMAFX_HOST_LOG_JSON_WRITER_H

#include <jansson.h>

#include "host/log/format.h"

/*
 * Each function adds an entry to the innermost object, or with a null key to the innermost array.
 */

/* The bracket is { or [ to open, and } or ] to close. */
void vx_json_open(VxWriter *writer, const char *key, char bracket);
void vx_json_close(VxWriter *writer, char bracket);

/* Opens an object whose entries stay on its line. */
void vx_json_open_flat(VxWriter *writer, const char *key);

void vx_json_string(VxWriter *writer, const char *key, const char *text);
void vx_json_integer(VxWriter *writer, const char *key, int64_t value);
void vx_json_bool(VxWriter *writer, const char *key, bool value);

/* Takes the reference. NULL stands for a lack of memory, and fails the writer. */
void vx_json_value(VxWriter *writer, const char *key, json_t *value);

/* A value that is not finite is null. */
void vx_json_score(VxWriter *writer, const char *key, double value);
void vx_json_fixed(VxWriter *writer, const char *key, double value, int decimals);

#endif /* VMAFX_HOST_LOG_JSON_WRITER_H */
