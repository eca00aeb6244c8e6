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

/* Not mkstemp(), whose files only their owner can read. Sets errno if it returns NULL. */
static FILE *create_unique(const char *folder, int length, char **path, mode_t mode)
{
    const size_t size = (size_t)length + 64;
    FILE *file = NULL;
    int fd = -1, reason;

    if (!(*path = malloc(size)))
        return NULL;
    for (int i = 0; fd < 0 && (!i || errno == EEXIST) && i < MAX_ATTEMPTS; i++) {
        snprintf(*path, size, "%.*s/.vmafx-%ld-%d.tmp", length, folder, (long)getpid(), i);
        fd = open(*path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    }
    if (fd >= 0 && (file = fdopen(fd, "w+")))
        return file;

    reason = errno;
    if (fd >= 0) {
        close(fd);
        unlink(*path);
    }
    free(*path);
    *path = NULL;
    errno = reason;
    return NULL;
}

static FILE *create_beside(const char *neighbour, char **path, mode_t mode)
{
    const char *slash = strrchr(neighbour, '/');

    return create_unique(slash ? neighbour : ".", slash ? (int)(slash - neighbour) : 1, path, mode);
}

static FILE *create_nameless(const VxDestination *destination)
{
    const char *folder = getenv("TMPDIR");
    char *path;
    FILE *file;

    if (!folder || !*folder)
        folder = "/tmp";
    file = destination->kind == VX_DESTINATION_REPLACE
               ? create_beside(destination->path, &path, 0600)
               : create_unique(folder, (int)strlen(folder), &path, 0600);
    if (file) {
        unlink(path);
        free(path);
    }
    return file;
}

/* For a symbolic link to a file that is not there yet. */
static bool can_create_target(const char *link)
{
    FILE *trial = fopen(link, "ae");
    char *target;

    if (!trial)
        return false;
    fclose(trial);
    if ((target = realpath(link, NULL)))
        unlink(target);
    free(target);
    return true;
}

int vx_destination_init(VxDestination *destination, const char *path, VxError *error)
{
    struct stat status;
    bool exists;
    FILE *trial;

    if (!(destination->path = strdup(path)))
        return vx_fail_memory(error);
    if (!strcmp(path, "-")) {
        destination->kind = VX_DESTINATION_STDOUT;
        return 0;
    }

    exists = !stat(path, &status);
    if (exists && S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        return vx_destination_fail(destination, error);
    }
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return vx_destination_fail(destination, error);

    /* Renaming would cut a link, or put a file where a device was. */
    destination->kind =
        exists && !S_ISREG(status.st_mode) ? VX_DESTINATION_STREAM : VX_DESTINATION_OVERWRITE;
    if (!lstat(path, &status) && (!S_ISREG(status.st_mode) || status.st_nlink > 1))
        return exists || can_create_target(path) ? 0 : vx_destination_fail(destination, error);

    destination->kind = VX_DESTINATION_REPLACE;
    if ((trial = create_nameless(destination)))
        fclose(trial);
    else if (exists)
        destination->kind = VX_DESTINATION_OVERWRITE;
    else
        return vx_destination_fail(destination, error);
    return 0;
}

int vx_destination_open_spool(const VxDestination *destination, FILE **spool, VxError *error)
{
    if ((*spool = create_nameless(destination)))
        return 0;
    return vx_fail_errno(error, "cannot make a temporary file for the log '%s'", destination->path);
}

int vx_destination_begin(VxDestination *destination, bool is_live, VxError *error)
{
    struct stat old;

    if (destination->kind == VX_DESTINATION_STDOUT)
        destination->file = stdout;
    else if (destination->kind == VX_DESTINATION_STREAM || is_live)
        destination->file = fopen(destination->path, "we");
    else if (destination->kind == VX_DESTINATION_OVERWRITE)
        destination->file = create_nameless(destination);
    else
        destination->file = create_beside(destination->path, &destination->tmp_path, 0666);
    if (!destination->file)
        return vx_destination_fail(destination, error);

    /* The new log keeps the old one's permissions, on file systems that have any. */
    if (destination->tmp_path && !stat(destination->path, &old))
        (void)fchmod(fileno(destination->file), old.st_mode & 0777);
    return 0;
}

/* Room is taken first, so that a full disk leaves the old contents as they are. */
static bool reserve(int fd, off_t size)
{
    struct stat old;
    int status;

    if (fstat(fd, &old))
        return false;
    if (size <= old.st_size || !(status = posix_fallocate(fd, old.st_size, size - old.st_size)) ||
        status == EOPNOTSUPP || status == EINVAL)
        return true;
    if (!ftruncate(fd, old.st_size))
        errno = status;
    return false;
}

static bool overwrite(const char *path, FILE *complete)
{
    const off_t size = ftello(complete);
    const int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    FILE *file = fd >= 0 ? fdopen(fd, "w") : NULL;
    const bool copied = file && reserve(fd, size) && vx_copy_file(file, complete) &&
                        !fflush(file) && !ftruncate(fd, size);
    const int reason = errno;

    if (file ? fclose(file) : fd >= 0 && close(fd))
        return false;
    errno = reason;
    return copied;
}

/* Some file systems tell of a full disk only when a file is synchronised. */
static bool is_stored(FILE *file)
{
    return !fsync(fileno(file)) || errno == EINVAL || errno == EOPNOTSUPP;
}

int vx_destination_commit(VxDestination *destination, VxError *error)
{
    FILE *file = destination->file;

    if (fflush(file) || ferror(file) || (destination->tmp_path && !is_stored(file)))
        return vx_destination_fail(destination, error);
    if (destination->kind == VX_DESTINATION_STDOUT)
        return 0;
    if (destination->kind == VX_DESTINATION_STREAM) {
        destination->file = NULL; /* its reader is waiting for the end */
        return fclose(file) ? vx_destination_fail(destination, error) : 0;
    }
    /* A file that is mounted by itself, as in a container, cannot be replaced by another. */
    if (!destination->tmp_path || rename(destination->tmp_path, destination->path))
        return overwrite(destination->path, file) ? 0 : vx_destination_fail(destination, error);
    free(destination->tmp_path);
    destination->tmp_path = NULL;
    return 0;
}

void vx_destination_free(VxDestination *destination)
{
    if (destination->file && destination->file != stdout)
        fclose(destination->file);
    if (destination->tmp_path)
        unlink(destination->tmp_path);
    free(destination->tmp_path);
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
