/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Files and folders. A function that is named after one of POSIX's does what that one does. All
 * return NULL, -1 or false on failure, and set errno.
 */

#ifndef VMAFX_HOST_SYSTEM_FILE_H
#define VMAFX_HOST_SYSTEM_FILE_H

#include <stdint.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "host/system/path.h"

typedef enum VxFileType { VX_PIPE_OR_DEVICE, VX_REGULAR_FILE, VX_FOLDER, VX_DISK } VxFileType;

typedef struct VxFileStatus {
    VxFileType type;
    int64_t size;
    uint64_t device, inode;
    int nb_links;
    struct timespec modified, changed; /* the second cannot be set back */
} VxFileStatus;

int vx_stat(const char *path, VxFileStatus *status);
int vx_fstat(FILE *file, VxFileStatus *status);
int vx_access(const char *path, int mode);
bool vx_is_link(const char *path);
bool vx_realpath(const char *path, char resolved[VX_PATH_SIZE]);
int vx_mkdir(const char *path);
int vx_unlink(const char *path);
int vx_rename(const char *from, const char *to);

static inline bool vx_is_same_file(const VxFileStatus *a, const VxFileStatus *b)
{
    return a->device == b->device && a->inode == b->inode;
}

/*
 * The mode is "r", "w" or "a". The file is binary, and other programs do not inherit it. It never
 * takes the descriptor of a closed standard stream, where it would receive the program's messages.
 */
FILE *vx_fopen(const char *path, const char *mode);

/* Opens a copy of stdout's or stderr's descriptor. Fails with EBADF if that stream was closed. */
FILE *vx_open_standard_stream(int fd);

void vx_flockfile(FILE *file);
void vx_funlockfile(FILE *file);

/* Waits until the disk has the file, if its file system can tell. */
bool vx_synchronise(FILE *file);

/* Gives the file the permissions of the one at the path, as far as the system has any. */
void vx_inherit_permissions(FILE *file, const char *path);

/* Likewise for the owner and the group. Returns false if it lacks the right. */
bool vx_inherit_owner(FILE *file, const char *path);

/* A file to print to, which becomes a text. It must not move while it is open. */
typedef struct VxTextStream {
    FILE *file;
    char *text;
    size_t size;
} VxTextStream;

bool vx_text_stream_open(VxTextStream *stream);

/* Returns the text, which ends with a 0 and is the caller's, or NULL if any step has failed. */
char *vx_text_stream_close(VxTextStream *stream);

typedef struct VxFolder VxFolder;

VxFolder *vx_folder_open(const char *path);

/* Returns the next name, which lasts until the next call, or NULL after the last. */
const char *vx_folder_next(VxFolder *folder);

void vx_folder_close(VxFolder *folder);

/* Returns $TMPDIR, or else the system's folder for temporary files. */
const char *vx_temporary_root(void);

/* A lock lasts until its file or descriptor is closed, as it also is by a kill. */

/* Makes and locks a file, to read and write. Fails with EEXIST to ask for another name. */
FILE *vx_create_locked(const char *path, unsigned permissions);

/* Returns a descriptor. Fails with EBUSY if the folder is locked, but not for want of locks. */
int vx_lock_folder(const char *path);

/* Removes the folder with its files, and closes the descriptor that locks it. */
void vx_remove_locked_folder(const char *path, int lock);

/* Removes a file or folder of this user, unless it is locked, a link, or modified after `latest`.
 */
void vx_remove_unlocked(const char *path, time_t latest);

#endif /* VMAFX_HOST_SYSTEM_FILE_H */
