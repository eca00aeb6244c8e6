/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/system/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

#define NB_STREAMS 3

static int translate_status(const struct stat *from, VxFileStatus *to)
{
    *to = (VxFileStatus){
        .type = S_ISREG(from->st_mode)   ? VX_REGULAR_FILE
                : S_ISDIR(from->st_mode) ? VX_FOLDER
                : S_ISBLK(from->st_mode) ? VX_DISK
                                         : VX_PIPE_OR_DEVICE,
        .size = from->st_size,
        .device = from->st_dev,
        .inode = from->st_ino,
        .nb_links = (int)from->st_nlink,
        .modified = from->st_mtim,
        .changed = from->st_ctim,
    };
    return 0;
}

int vx_stat(const char *path, VxFileStatus *status)
{
    struct stat found;

    return stat(path, &found) ? -1 : translate_status(&found, status);
}

int vx_fstat(FILE *file, VxFileStatus *status)
{
    struct stat found;

    return fstat(fileno(file), &found) ? -1 : translate_status(&found, status);
}

int vx_access(const char *path, int mode)
{
    return access(path, mode);
}

bool vx_is_link(const char *path)
{
    struct stat status;

    return !lstat(path, &status) && S_ISLNK(status.st_mode);
}

bool vx_realpath(const char *path, char resolved[VX_PATH_SIZE])
{
    return realpath(path, resolved);
}

int vx_mkdir(const char *path)
{
    return mkdir(path, 0777);
}

int vx_unlink(const char *path)
{
    return unlink(path);
}

int vx_rename(const char *from, const char *to)
{
    return rename(from, to);
}

/* Returns -1, with errno set to the number. */
static int close_and_fail(int fd, int number)
{
    close(fd);
    errno = number;
    return -1;
}

/* Moving the descriptor afterwards would leave a moment in which another thread could print. */
static int open_above_streams(const char *path, int flags, unsigned permissions)
{
    int stand_ins[NB_STREAMS], count = 0, fd;

    for (int i = 0; i < NB_STREAMS; i++)
        if (fcntl(i, F_GETFD) < 0 && (fd = open("/", O_RDONLY | O_CLOEXEC)) >= 0)
            stand_ins[count++] = fd;
    fd = open(path, flags | O_CLOEXEC, permissions);
    while (count)
        close_and_fail(stand_ins[--count], errno);
    return fd;
}

static FILE *wrap(int fd, const char *mode)
{
    FILE *file = fd < 0 ? NULL : fdopen(fd, mode);

    if (fd >= 0 && !file)
        close_and_fail(fd, errno);
    return file;
}

FILE *vx_fopen(const char *path, const char *mode)
{
    const int flags =
        *mode == 'r' ? O_RDONLY : O_WRONLY | O_CREAT | (*mode == 'a' ? O_APPEND : O_TRUNC);

    return wrap(open_above_streams(path, flags, 0666), mode);
}

/*
 * The number of a closed stream goes to the next file that the program opens, such as a video.
 * Unlike a stream, that is read-only, or is a regular file that closes on exec.
 */
FILE *vx_open_standard_stream(int fd)
{
    struct stat status;

    if (fstat(fd, &status) || (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY ||
        (S_ISREG(status.st_mode) && fcntl(fd, F_GETFD) & FD_CLOEXEC)) {
        errno = EBADF;
        return NULL;
    }
    fflush(fd == STDOUT_FILENO ? stdout : stderr);
    return wrap(fcntl(fd, F_DUPFD_CLOEXEC, NB_STREAMS), "w");
}

void vx_flockfile(FILE *file)
{
    flockfile(file);
}

void vx_funlockfile(FILE *file)
{
    funlockfile(file);
}

bool vx_synchronise(FILE *file)
{
    return !fsync(fileno(file)) || errno == EINVAL || errno == EOPNOTSUPP;
}

void vx_inherit_permissions(FILE *file, const char *path)
{
    struct stat old;

    if (!stat(path, &old))
        (void)fchmod(fileno(file), old.st_mode & 0777);
}

bool vx_inherit_owner(FILE *file, const char *path)
{
    struct stat old, fresh;

    return stat(path, &old) || fstat(fileno(file), &fresh) ||
           (old.st_uid == fresh.st_uid && old.st_gid == fresh.st_gid) ||
           !fchown(fileno(file), old.st_uid, old.st_gid);
}

bool vx_text_stream_open(VxTextStream *stream)
{
    *stream = (VxTextStream){ 0 };
    return (stream->file = open_memstream(&stream->text, &stream->size));
}

char *vx_text_stream_close(VxTextStream *stream)
{
    if (stream->file && !(ferror(stream->file) | fclose(stream->file)))
        return stream->text;
    free(stream->text);
    return NULL;
}

VxFolder *vx_folder_open(const char *path)
{
    return (VxFolder *)opendir(path);
}

const char *vx_folder_next(VxFolder *folder)
{
    const struct dirent *entry = readdir((DIR *)folder);

    return entry ? entry->d_name : NULL;
}

void vx_folder_close(VxFolder *folder)
{
    closedir((DIR *)folder);
}

const char *vx_temporary_root(void)
{
    const char *folder = getenv("TMPDIR");

    return folder && *folder ? folder : "/tmp";
}

/* Between opening and locking, vx_remove_unlocked() in another process may have been quicker. */
static bool take_lock(int fd, const char *path)
{
    return !(flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) &&
           !(access(path, F_OK) && errno == ENOENT);
}

FILE *vx_create_locked(const char *path, unsigned permissions)
{
    int fd = open_above_streams(path, O_RDWR | O_CREAT | O_EXCL, permissions);
    FILE *file;

    if (fd >= 0 && !take_lock(fd, path))
        fd = close_and_fail(fd, EEXIST);
    if (!(file = wrap(fd, "w+")) && fd >= 0) {
        unlink(path);
        errno = ENOMEM;
    }
    return file;
}

int vx_lock_folder(const char *path)
{
    const int fd = open_above_streams(path, O_RDONLY | O_DIRECTORY, 0);

    return fd < 0 || take_lock(fd, path) ? fd : close_and_fail(fd, EBUSY);
}

/* It goes by the descriptor, so that a link in the folder's place cannot lead it elsewhere. */
void vx_remove_locked_folder(const char *path, int lock)
{
    DIR *folder = fdopendir(lock);

    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        unlinkat(lock, entry->d_name, 0);
    rmdir(path);
    if (folder)
        closedir(folder);
    else
        close(lock);
}

void vx_remove_unlocked(const char *path, time_t latest)
{
    const int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    const bool is_free = fd >= 0 && !fstat(fd, &status) && status.st_uid == geteuid() &&
                         status.st_mtime <= latest && !flock(fd, LOCK_SH | LOCK_NB);

    if (is_free && S_ISDIR(status.st_mode)) {
        vx_remove_locked_folder(path, fd);
        return;
    }
    if (is_free)
        unlink(path);
    if (fd >= 0)
        close(fd);
}
