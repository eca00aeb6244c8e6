/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Walks through JSON as it is read. Jansson has no such interface, and its tree of a film's frames
 * takes several times the file's size and many times as long.
 *
 * The first fault is kept in `status`. After it every loop ends, so callers check only once.
 *
 * The scanner limits the file's size, and the text that its caller may keep as trees and strings.
 */

#ifndef VMAFX_HOST_COMMAND_SCANNER_H
#define VMAFX_HOST_COMMAND_SCANNER_H

#include <jansson.h>
#include <stdio.h>

#include "kernels/feature.h"

typedef struct VxScanner {
    const char *kind; /* of the file, for messages, such as "log" */
    bool is_exact;    /* numbers must be finite, and integers in trees stay integers */
    VxError *error;

    int status;
    char *key; /* of the present member, in UTF-8 */
    size_t key_capacity;

    FILE *file;
    char *buffer; /* with a 0 at `end` */
    size_t capacity, position, end;
    size_t held; /* the start of text that must stay in the buffer, or SIZE_MAX */
    int64_t line;
    int64_t nb_read, nb_kept; /* bytes */
    bool is_fresh;            /* no entry of the innermost object or array has been read yet */
} VxScanner;

/*
 * The first three fields must be set, and the rest be zero. The caller closes the scanner, also
 * after an error. Closing returns the status, which is -EFBIG if the file is past a limit.
 */
void vx_scanner_open(VxScanner *scanner, const char *path);
int vx_scanner_close(VxScanner *scanner);

/* Fails with the line's number before the reason, unless it has failed already. */
void vx_scanner_fail(VxScanner *scanner, const char *reason);
void vx_scanner_fail_memory(VxScanner *scanner);

/* Fails because the file has more than `count` of the unit, such as "metrics". */
void vx_scanner_fail_limit(VxScanner *scanner, int count, const char *unit);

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

/* Returns a copy of the present key, which the caller frees, or NULL after a fault. */
char *vx_scan_copy_key(VxScanner *scanner);

/* Unless it is exact, it gives NaN for null, and for the bare nan and inf of older libvmafs. */
double vx_scan_number(VxScanner *scanner);

/* A " must come next. The string takes the place of `key`. It is "" after a fault. */
const char *vx_scan_string(VxScanner *scanner);

/* Returns a new reference, or NULL after a fault. Unless it is exact, all numbers are reals. */
json_t *vx_scan_value(VxScanner *scanner);

void vx_scan_skip(VxScanner *scanner);

#endif /* VMAFX_HOST_COMMAND_SCANNER_H */
