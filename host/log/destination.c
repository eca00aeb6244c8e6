/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/log/destination.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "host/util/message.h"

typedef struct Folder {
    char path[VX_PATH_SIZE];
} Folder;

int vx_destination_fail(const VxDestination *destination, VxError *error)
{
    return vx_fail_errno(error, "cannot write the %s '%s'", destination->kind->name,
                         destination->path);
}

int vx_destination_fail_spool(const VxDestination *destination, VxError *error)
{
    if (destination->target[0])
        return vx_destination_fail(destination, error);
    return vx_fail_errno(error, "cannot write a temporary file for the %s '%s' in %s (see TMPDIR)",
                         destination->kind->name, destination->path, vx_temporary_root());
}

static Folder temporary_folder(const VxDestination *destination)
{
    const char *target = destination->target;
    Folder folder;

    if (target[0])
        snprintf(folder.path, VX_PATH_SIZE, "%.*s.", (int)(vx_file_name(target) - target), target);
    else
        snprintf(folder.path, VX_PATH_SIZE, "%s", vx_temporary_root());
    return folder;
}

/* Follows a symbolic link. realpath() needs the file to exist, so a missing one is made briefly. */
static bool resolve_link(char target[VX_PATH_SIZE], const char *link, bool exists)
{
    if (!exists) {
        FILE *file = vx_fopen(link, "a");

        if (!file || fclose(file))
            return false;
    }
    return vx_realpath(link, target) && (exists || !vx_unlink(target));
}

/* Links such as /dev/fd/3 stand for an open file, whose holder must see the log. */
static bool is_descriptor_link(const char *link)
{
    return !strncmp(link, "/dev/", strlen("/dev/")) || !strncmp(link, "/proc/", strlen("/proc/"));
}

/*
 * Returns the descriptor of the stream that the path names, or -1. Opening such a path would empty
 * the file that the stream is redirected to.
 */
static int find_standard_stream(const char *path)
{
    static const struct {
        const char *path;
        int fd;
    } names[] = {
        { "-", STDOUT_FILENO },
        { "/dev/stdout", STDOUT_FILENO },
        { "/dev/fd/1", STDOUT_FILENO },
        { "/proc/self/fd/1", STDOUT_FILENO },
        { "/dev/stderr", STDERR_FILENO },
        { "/dev/fd/2", STDERR_FILENO },
        { "/proc/self/fd/2", STDERR_FILENO },
    };

    for (int i = 0; i < VX_COUNT(names); i++)
        if (!strcmp(path, names[i].path))
            return names[i].fd;
    return -1;
}

static int find_target(VxDestination *destination, VxError *error)
{
    const char *path = destination->path;
    VxFileStatus status;
    const bool is_link = vx_is_link(path);
    const bool exists = !vx_stat(path, &status);
    FILE *trial;
    int ret;

    if (exists && status.type == VX_FOLDER) {
        errno = EISDIR;
        return vx_destination_fail(destination, error);
    }
    if (exists && (ret = vx_check_replaceable(path, destination->kind, error)) < 0)
        return ret;
    if (vx_access(path, W_OK) && errno != ENOENT)
        return vx_destination_fail(destination, error);

    /* A rename would put a file in place of a device or pipe, or break a hard link. */
    if (exists && (status.type != VX_REGULAR_FILE || status.nb_links > 1 ||
                   (is_link && is_descriptor_link(path))))
        return 0;
    if (!is_link)
        snprintf(destination->target, VX_PATH_SIZE, "%s", path);
    else if (!resolve_link(destination->target, path, exists))
        return vx_destination_fail(destination, error);

    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it forgets that the destination owns `path`. */
    vx_clear_leftovers(temporary_folder(destination).path);
    if ((trial = vx_unnamed_file(temporary_folder(destination).path)))
        fclose(trial);
    else if (exists && (errno == EACCES || errno == EPERM || errno == EROFS))
        destination->target[0] = 0; /* The folder is read-only, but the file is not. */
    else
        return vx_destination_fail(destination, error);
    return 0;
}

int vx_destination_init(VxDestination *destination, const char *path, const VxFileKind *kind,
                        VxError *error)
{
    const int stream = find_standard_stream(path);
    FILE *trial;

    destination->kind = kind;
    if (!(destination->path = strdup(path)))
        return vx_fail_memory(error);
    if (stream < 0)
        return find_target(destination, error);
    if (!(trial = vx_open_standard_stream(stream)))
        return vx_destination_fail(destination, error);
    fclose(trial);
    return 0;
}

int vx_destination_check(const char *path, const VxFileKind *kind, VxError *error)
{
    VxDestination destination = { 0 };
    const int ret = vx_destination_init(&destination, path, kind, error);

    vx_destination_free(&destination);
    return ret;
}

int vx_destination_open_spool(const VxDestination *destination, FILE **spool, VxError *error)
{
    *spool = vx_unnamed_file(temporary_folder(destination).path);
    return *spool ? 0 : vx_destination_fail_spool(destination, error);
}

int vx_destination_begin(VxDestination *destination, bool is_live, VxError *error)
{
    const int stream = find_standard_stream(destination->path);
    int ret;

    /* The run may have taken hours, and another file may have come there in that time. */
    if (stream < 0 && (ret = vx_check_replaceable(destination->path, destination->kind, error)) < 0)
        return ret;
    if (stream >= 0)
        destination->file = vx_open_standard_stream(stream);
    else if (destination->target[0] && !is_live)
        destination->file =
            vx_temporary_file(destination->tmp_path, temporary_folder(destination).path, 0666);
    else
        destination->file = vx_fopen(destination->path, "w");
    if (!destination->file)
        return vx_destination_fail(destination, error);

    if (destination->tmp_path[0])
        vx_inherit_permissions(destination->file, destination->target);
    return 0;
}

/* Returns false, and sets errno, on failure. */
static bool replace_target(VxDestination *destination)
{
    const bool has_owner = vx_inherit_owner(destination->file, destination->target);
    FILE *target;
    bool copied;

    /* Some file systems report a full disk only when a file is synchronised. */
    if (!vx_synchronise(destination->file))
        return false;
    if (has_owner && !vx_rename(destination->tmp_path, destination->target)) {
        destination->tmp_path[0] = 0;
        return true;
    }

    /*
     * Another user's file can only be written through. So can one that is bind-mounted by itself,
     * or that a Windows program holds open.
     */
    if (has_owner && errno != EBUSY && errno != EXDEV && errno != EPERM && errno != EACCES)
        return false;
    if (!(target = vx_fopen(destination->target, "w")))
        return false;
    copied = vx_copy_file(target, destination->file);
    return !fclose(target) && copied;
}

int vx_destination_commit(VxDestination *destination, VxError *error)
{
    FILE *file = destination->file;

    if (fflush(file) || ferror(file) || (destination->tmp_path[0] && !replace_target(destination)))
        return vx_destination_fail(destination, error);

    /* The reader of a pipe is waiting for it to be closed. */
    destination->file = NULL;
    return fclose(file) ? vx_destination_fail(destination, error) : 0;
}

void vx_destination_free(VxDestination *destination)
{
    if (destination->file)
        fclose(destination->file);
    if (destination->tmp_path[0])
        vx_unlink(destination->tmp_path);
    free(destination->path);
}
