/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Temporary files. The maker of a temporary file or folder holds a lock on it, which a kill
 * releases. That is how a later run tells what was left behind from what is in use.
 */

#ifndef VMAFX_HOST_UTIL_FILES_H
#define VMAFX_HOST_UTIL_FILES_H

#include "host/system/file.h"

/* These return NULL or false on failure, and set errno. */

/* Gives a path in the folder that vx_clear_leftovers() knows. It ends as mkdtemp() wants it to. */
bool vx_temporary_template(char path[VX_PATH_SIZE], const char *folder);

/* Makes a hidden file in the folder, to read and write. The path is empty after a failure. */
FILE *vx_temporary_file(char path[VX_PATH_SIZE], const char *folder, unsigned permissions);

/* Makes a file without a name, which vanishes when it is closed. */
FILE *vx_unnamed_file(const char *folder);

/* Removes from the folder the temporary files and folders of this user's runs that were killed. */
void vx_clear_leftovers(const char *folder);

/* These append `from`: from where it stands, and all of it. */
bool vx_copy_rest(FILE *to, FILE *from);
bool vx_copy_file(FILE *to, FILE *from);

#endif /* VMAFX_HOST_UTIL_FILES_H */
