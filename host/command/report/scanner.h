/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Walks through JSON as it is read. Jansson has no such interface, and its tree of a film's frames
 * takes several times the file's size and many times as long.
 *
 * The first fault is kept in `status`. After it every loop ends, so callers check only once.
 */

#ifndef VMAFX_HOST_COMMAND_REPORT_SCANNER_H
#define VMAFX_HOST_COMMAND_REPORT_SCANNER_H

#include <jansson.h>
#include <stdio.h>

#include "kernels/feature.h"

typedef struct VxScanner {
    int status;
    VxError *error;
    char *key; /* of the present member, in UTF-8 */
    size_t key_capacity;

    FILE *file;
    char *buffer; /* with a 0 at `end` */
    size_t capacity, position, end;
    size_t held; /* the start of text that must stay in the buffer, or SIZE_MAX */
    int64_t line;
    bool is_fresh; /* no entry of the innermost object or array has been read yet */
} VxScanner;

/* The caller closes the scanner, also after an error. Closing returns the status. */
void vx_scanner_open(VxScanner *scanner, const char *path, VxError *error);
int vx_scanner_close(VxScanner *scanner);

/* Fails with the line's number before the reason, unless it has failed already. */
void vx_scanner_fail(VxScanner *scanner, const char *reason);
void vx_scanner_fail_memory(VxScanner *scanner);

/* The first character of what comes next, or EOF at the end and after a fault. */
int vx_scan_peek(VxScanner *scanner);

/* The bracket is { or [. */
void vx_scan_enter(VxScanner *scanner, char bracket);

/*
 * These move to the next value of an object or array, which the caller must read or skip. After the
 * last value they leave the container and return false.
 */
bool vx_scan_member(VxScanner *scanner);
bool vx_scan_element(VxScanner *scanner);

/* NaN for null, and for the bare nan and inf that older versions of libvmaf write. */
double vx_scan_number(VxScanner *scanner);

/* Returns a new reference, or NULL after a fault. All its numbers are reals. */
json_t *vx_scan_value(VxScanner *scanner);

void vx_scan_skip(VxScanner *scanner);

#endif /* VMAFX_HOST_COMMAND_REPORT_SCANNER_H */
