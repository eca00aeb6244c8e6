/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where a log goes. What is there already is not touched before the new log is complete. */

#ifndef VMAFX_HOST_LOG_DESTINATION_H
#define VMAFX_HOST_LOG_DESTINATION_H

#include <stdio.h>

#include "kernels/feature.h"

typedef struct VxDestination {
    char *path;
    enum {
        VX_DESTINATION_REPLACE,   /* written beside the path, then renamed */
        VX_DESTINATION_OVERWRITE, /* a linked file, or one in a read-only folder: from a copy */
        VX_DESTINATION_STREAM,    /* a device or pipe */
        VX_DESTINATION_STDOUT,
    } kind;
    char *tmp_path; /* the path of the file that is to be renamed */
    FILE *file;     /* between begin and commit */
} VxDestination;

/* Checks that the path can be written. The caller frees the destination in any case. */
int vx_destination_init(VxDestination *destination, const char *path, VxError *error);

/* Opens a file without a name, on the destination's file system if it can. */
int vx_destination_open_spool(const VxDestination *destination, FILE **spool, VxError *error);

/* A live log is written straight to its place, and is not committed. */
int vx_destination_begin(VxDestination *destination, bool is_live, VxError *error);

/* Fails if any write has failed. */
int vx_destination_commit(VxDestination *destination, VxError *error);

/* Says that the log cannot be written, for the reason in errno, and returns that negated. */
int vx_destination_fail(const VxDestination *destination, VxError *error);

/* Removes a temporary file that was not committed. */
void vx_destination_free(VxDestination *destination);

/* Appends all of `from`. Sets errno if it returns false. */
bool vx_copy_file(FILE *to, FILE *from);

#endif /* VMAFX_HOST_LOG_DESTINATION_H */
