/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/log/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/util/message.h"

#define MAX_ATTEMPTS 1000

int vx_destination_fail(const VxDestination *destination, VxError *error)
{
    return vx_fail_errno(error, "cannot write the log '%s'", destination->path);
}

/*
 * Creates a hidden file in the folder whose path is the first `length` bytes of `folder`. It does
 * not use mkstemp(), whose files only their owner can read. Returns NULL, and sets errno, on
 * failure.
 */
static FILE *create_temporary(char path[PATH_MAX], const char *folder, int length, mode_t mode)
{
    FILE *file = NULL;
    int fd = -1;

    for (int i = 0; i < MAX_ATTEMPTS; i++) {
        if (snprintf(path, PATH_MAX, "%.*s/.vmafx-%ld-%d.tmp", length, folder, (long)getpid(), i) >=
            PATH_MAX) {
            errno = ENAMETOOLONG;
            break;
        }
        fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (fd >= 0 || errno != EEXIST)
            break;
    }
    if (fd >= 0 && !(file = fdopen(fd, "w+"))) {
        close(fd);
        unlink(path);
    }
    if (!file)
        path[0] = 0;
    return file;
}

static FILE *create_beside(char path[PATH_MAX], const char *target, mode_t mode)
{
    const char *slash = strrchr(target, '/');

    if (!slash)
        return create_temporary(path, ".", 1, mode);
    return create_temporary(path, target, (int)(slash - target), mode);
}

static FILE *create_unlinked(const VxDestination *destination)
{
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    FILE *file;

    if (!folder || !*folder)
        folder = "/tmp";
    if (destination->target[0])
        file = create_beside(path, destination->target, 0600);
    else
        file = create_temporary(path, folder, (int)strlen(folder), 0600);
    if (file)
        unlink(path);
    return file;
}

/* Follows a symbolic link. realpath() needs the file to exist, so a missing one is made briefly. */
static bool resolve_link(char target[PATH_MAX], const char *link, bool exists)
{
    const int fd = open(link, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);

    if (fd < 0 || close(fd) || !realpath(link, target))
        return false;
    return exists || !unlink(target);
}

/* Links such as /dev/stdout and /dev/fd/3 stand for an open file, whose holder must see the log. */
static bool is_descriptor_link(const char *link)
{
    return !strncmp(link, "/dev/", strlen("/dev/")) || !strncmp(link, "/proc/", strlen("/proc/"));
}

int vx_destination_init(VxDestination *destination, const char *path, VxError *error)
{
    struct stat status;
    bool exists, is_link;
    FILE *trial;

    if (!(destination->path = strdup(path)))
        return vx_fail_memory(error);
    if (!strcmp(path, "-"))
        return 0;

    is_link = !lstat(path, &status) && S_ISLNK(status.st_mode);
    exists = !stat(path, &status);
    if (exists && S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        return vx_destination_fail(destination, error);
    }
    if (access(path, W_OK) && errno != ENOENT)
        return vx_destination_fail(destination, error);

    /* A rename would put a file in place of a device or pipe, or break a hard link. */
    if (exists &&
        (!S_ISREG(status.st_mode) || status.st_nlink > 1 || (is_link && is_descriptor_link(path))))
        return 0;
    if (!is_link)
        snprintf(destination->target, PATH_MAX, "%s", path);
    else if (!resolve_link(destination->target, path, exists))
        return vx_destination_fail(destination, error);

    if ((trial = create_unlinked(destination)))
        fclose(trial);
    else if (exists)
        destination->target[0] = 0; /* The folder is read-only, but the file is not. */
    else
        return vx_destination_fail(destination, error);
    return 0;
}

int vx_destination_open_spool(const VxDestination *destination, FILE **spool, VxError *error)
{
    if ((*spool = create_unlinked(destination)))
        return 0;
    return vx_fail_errno(error, "cannot make a temporary file for the log '%s'", destination->path);
}

int vx_destination_begin(VxDestination *destination, bool is_live, VxError *error)
{
    struct stat old;

    if (!strcmp(destination->path, "-"))
        destination->file = stdout;
    else if (destination->target[0] && !is_live)
        destination->file = create_beside(destination->tmp_path, destination->target, 0666);
    else
        destination->file = fopen(destination->path, "we");
    if (!destination->file)
        return vx_destination_fail(destination, error);

    /* The new log keeps the old one's permissions, on file systems that have any. */
    if (destination->tmp_path[0] && !stat(destination->target, &old))
        (void)fchmod(fileno(destination->file), old.st_mode & 0777);
    return 0;
}

/* Returns false, and sets errno, on failure. */
static bool replace_target(VxDestination *destination)
{
    FILE *target;
    bool copied;

    /* Some file systems report a full disk only when a file is synchronised. */
    if (fsync(fileno(destination->file)) && errno != EINVAL && errno != EOPNOTSUPP)
        return false;
    if (!rename(destination->tmp_path, destination->target)) {
        destination->tmp_path[0] = 0;
        return true;
    }

    /* A file that is bind-mounted by itself, as in a container, can only be written through. */
    if (!(target = fopen(destination->target, "we")))
        return false;
    copied = vx_copy_file(target, destination->file);
    return !fclose(target) && copied;
}

int vx_destination_commit(VxDestination *destination, VxError *error)
{
    FILE *file = destination->file;

    if (fflush(file) || ferror(file) || (destination->tmp_path[0] && !replace_target(destination)))
        return vx_destination_fail(destination, error);
    if (file == stdout)
        return 0;

    /* The reader of a pipe is waiting for it to be closed. */
    destination->file = NULL;
    return fclose(file) ? vx_destination_fail(destination, error) : 0;
}

void vx_destination_free(VxDestination *destination)
{
    if (destination->file && destination->file != stdout)
        fclose(destination->file);
    if (destination->tmp_path[0])
        unlink(destination->tmp_path);
    free(destination->path);
}

bool vx_copy_file(FILE *to, FILE *from)
{
    char buffer[1 << 14];
    size_t size;

    if (fflush(from) || fseek(from, 0, SEEK_SET))
        return false;
    while ((size = fread(buffer, 1, sizeof(buffer), from)))
        if (fwrite(buffer, 1, size, to) < size)
            return false;
    return !ferror(from);
}
