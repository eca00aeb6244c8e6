/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Numbers as text, with a decimal point whatever locale the process has set. */

#ifndef VMAFX_HOST_UTIL_NUMBER_H
#define VMAFX_HOST_UTIL_NUMBER_H

#include "kernels/common.h"

/* Holds any double with 17 decimals. */
typedef struct VxNumberText {
    char text[336];
} VxNumberText;

/* These format as printf's %.*f and %g do, and return buffer->text. */
const char *vx_format_fixed(VxNumberText *buffer, double value, int decimals);
const char *vx_format_general(VxNumberText *buffer, double value);

/* Formats with enough digits to be read back to the same bits. */
const char *vx_format_exact(VxNumberText *buffer, double value);

/* Writes seconds as 00:01:30.500. A negative time or NaN counts as 0. */
const char *vx_format_time(VxNumberText *buffer, double seconds);

/* Reads a finite number at *text and moves past it. Returns false if there is none. */
bool vx_read_number(const char **text, double *value);

/* Whether the whole text is a finite number. */
bool vx_parse_number(const char *text, double *value);

/* Sorts values, none of which is NaN, in rising order. */
void vx_sort_doubles(double *values, size_t count);

#endif /* VMAFX_HOST_UTIL_NUMBER_H */
