/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The file that a log is written to. A regular file, or one that does not exist yet, is written
 * under a temporary name and then renamed, so a failure leaves the old file intact. Anything else
 * is written through.
 */

#ifndef VMAFX_HOST_LOG_DESTINATION_H
#define VMAFX_HOST_LOG_DESTINATION_H

#include <limits.h>
#include <stdio.h>

#include "kernels/feature.h"

typedef struct VxDestination {
    char *path;              /* as the user gave it; "-" is stdout */
    char target[PATH_MAX];   /* the file that the rename replaces, or empty to write through */
    char tmp_path[PATH_MAX]; /* empty unless the temporary file exists */
    FILE *file;              /* open from vx_destination_begin() on */
} VxDestination;

/* Checks that the path can be written. The caller frees the destination, also after a failure. */
int vx_destination_init(VxDestination *destination, const char *path, VxError *error);

/* Opens an unlinked temporary file beside the target, or in $TMPDIR if there is no target. */
int vx_destination_open_spool(const VxDestination *destination, FILE **spool, VxError *error);

/* Opens destination->file. A live log is always written through, and is not committed. */
int vx_destination_begin(VxDestination *destination, bool is_live, VxError *error);

/* Completes the file. Fails if any write to it has failed. */
int vx_destination_commit(VxDestination *destination, VxError *error);

/* Says that the log cannot be written, for the reason in errno, and returns that negated. */
int vx_destination_fail(const VxDestination *destination, VxError *error);

/* Removes a temporary file that was not committed. */
void vx_destination_free(VxDestination *destination);

/* Appends all of `from`. Sets errno if it returns false. */
bool vx_copy_file(FILE *to, FILE *from);

#endif /* VMAFX_HOST_LOG_DESTINATION_H */
