/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The command's own files and folders in vx_temporary_root(). */

#ifndef VMAFX_HOST_COMMAND_TEMPORARY_H
#define VMAFX_HOST_COMMAND_TEMPORARY_H

#include "host/command/command.h"
#include "host/system/file.h"

/* Makes a private folder, and returns its lock, for vx_remove_locked_folder(). */
int vx_make_temporary_folder(char path[VX_PATH_SIZE], VxError *error);

/* Makes a file without a name, to read and write, which vanishes when it is closed. */
int vx_make_temporary_file(FILE **file, VxError *error);

/* Says that a temporary file cannot be written, for the reason in errno. */
int vx_fail_temporary(VxError *error);

/* Likewise for one of libuv's codes. */
int vx_fail_temporary_with(int code, VxError *error);

/* Says why a VxTextStream has failed, which on Windows is a temporary file. */
int vx_fail_text_stream(VxError *error);

/* Returns the words for one of libuv's codes, which in POSIX are those of every other message. */
const char *vx_libuv_reason(int code);

#endif /* VMAFX_HOST_COMMAND_TEMPORARY_H */
