/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/temporary.h"

#include <uv.h>

#include "host/util/files.h"

#define MAX_ATTEMPTS 100

#define NO_FILE   "cannot write a temporary file in %s (set TMPDIR to use another place)"
#define NO_FOLDER "cannot make a temporary folder in %s (set TMPDIR to use another place)"

const char *vx_libuv_reason(int code)
{
    return UV_EIO == -EIO ? strerror(-code) : uv_strerror(code);
}

int vx_fail_temporary(VxError *error)
{
    return vx_fail_errno(error, NO_FILE, vx_temporary_root());
}

int vx_fail_temporary_with(int code, VxError *error)
{
    vx_fail(error, NO_FILE ": %s", vx_temporary_root(), vx_libuv_reason(code));
    return -EIO;
}

int vx_fail_text_stream(VxError *error)
{
    return errno == ENOMEM ? vx_fail_memory(error) : vx_fail_temporary(error);
}

/* Returns what `make` does, and gives the path that it has chosen. */
static int make_unique(char path[VX_PATH_SIZE],
                       int (*make)(uv_loop_t *, uv_fs_t *, const char *, uv_fs_cb))
{
    uv_fs_t request;
    int ret;

    if (!vx_temporary_template(path, vx_temporary_root()))
        return UV_ENAMETOOLONG;
    if ((ret = make(NULL, &request, path, NULL)) >= 0)
        snprintf(path, VX_PATH_SIZE, "%s", request.path);
    uv_fs_req_cleanup(&request);
    return ret;
}

int vx_make_temporary_folder(char path[VX_PATH_SIZE], VxError *error)
{
    int ret = 0;

    /* Until it is locked, a run that clears leftovers may take the folder away. */
    for (int i = 0; i < MAX_ATTEMPTS && (ret = make_unique(path, uv_fs_mkdtemp)) >= 0; i++) {
        const int lock = vx_lock_folder(path);

        if (lock >= 0)
            return lock;
        if (errno != ENOENT && errno != EBUSY)
            break;
    }
    path[0] = 0;
    vx_fail(error, NO_FOLDER ": %s", vx_temporary_root(),
            ret < 0 ? vx_libuv_reason(ret) : strerror(errno));
    return -EIO;
}

int vx_make_temporary_file(FILE **file, VxError *error)
{
    char path[VX_PATH_SIZE];
    const int fd = make_unique(path, uv_fs_mkstemp);
    int ret;

    if (fd < 0)
        return vx_fail_temporary_with(fd, error);
    vx_unlink(path);
    if ((*file = fdopen(fd, "w+b")))
        return 0;
    ret = vx_fail_temporary(error);
    close(fd);
    return ret;
}
