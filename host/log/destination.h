/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The file that a log, or any other result, is written to. A regular file, or one that does not
 * exist yet, is written under a temporary name and then renamed, so a failure leaves the old file
 * intact. Anything else is written through. A file of another kind is never replaced.
 */

#ifndef VMAFX_HOST_LOG_DESTINATION_H
#define VMAFX_HOST_LOG_DESTINATION_H

#include "host/log/file_kind.h"
#include "host/util/files.h"

typedef struct VxDestination {
    char *path; /* as the user gave it; "-" is stdout */
    const VxFileKind *kind;
    char target[VX_PATH_SIZE];   /* the file that the rename replaces, or empty to write through */
    char tmp_path[VX_PATH_SIZE]; /* empty unless the temporary file exists */
    FILE *file;                  /* open from vx_destination_begin() on */
} VxDestination;

/*
 * Checks that the path can be written, and that nothing is lost by that. It also clears what
 * killed runs have left beside it. The caller frees the destination, also after a failure.
 */
int vx_destination_init(VxDestination *destination, const char *path, const VxFileKind *kind,
                        VxError *error);

/* Makes only those checks, so that a run can fail before its work instead of after it. */
int vx_destination_check(const char *path, const VxFileKind *kind, VxError *error);

/* Opens an unlinked temporary file beside the target, or in $TMPDIR if there is no target. */
int vx_destination_open_spool(const VxDestination *destination, FILE **spool, VxError *error);

/* Says that the spool cannot be written, for the reason in errno, and returns that negated. */
int vx_destination_fail_spool(const VxDestination *destination, VxError *error);

/* Opens destination->file. A live log is always written through, and is not committed. */
int vx_destination_begin(VxDestination *destination, bool is_live, VxError *error);

/* Completes the file. Fails if any write to it has failed. */
int vx_destination_commit(VxDestination *destination, VxError *error);

/* Says that the file cannot be written, for the reason in errno, and returns that negated. */
int vx_destination_fail(const VxDestination *destination, VxError *error);

/* Removes a temporary file that was not committed. */
void vx_destination_free(VxDestination *destination);

#endif /* VMAFX_HOST_LOG_DESTINATION_H */
