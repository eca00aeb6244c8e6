/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/system/windows/wide.h"

#include <errno.h>
#include <wchar.h>

/* From this length on, Windows takes a folder's path only with one of the prefixes. */
#define LONG_PATH      (MAX_PATH - 12)
#define DRIVE_PREFIX   L"\\\\?\\"
#define NETWORK_PREFIX L"\\\\?\\UNC"
#define PREFIX_ROOM    8

int vx_fail_windows(void)
{
    static const struct {
        DWORD code;
        int number;
    } errors[] = {
        { ERROR_FILE_NOT_FOUND, ENOENT },
        { ERROR_PATH_NOT_FOUND, ENOENT },
        { ERROR_INVALID_DRIVE, ENOENT },
        { ERROR_BAD_NETPATH, ENOENT },
        { ERROR_BAD_NET_NAME, ENOENT },
        { ERROR_INVALID_NAME, EINVAL },
        { ERROR_BAD_PATHNAME, ENOENT },
        { ERROR_DIRECTORY, ENOTDIR },
        { ERROR_ACCESS_DENIED, EACCES },
        { ERROR_SHARING_VIOLATION, EBUSY },
        { ERROR_LOCK_VIOLATION, EBUSY },
        { ERROR_FILE_EXISTS, EEXIST },
        { ERROR_ALREADY_EXISTS, EEXIST },
        { ERROR_DISK_FULL, ENOSPC },
        { ERROR_HANDLE_DISK_FULL, ENOSPC },
        { ERROR_WRITE_PROTECT, EROFS },
        { ERROR_NOT_SAME_DEVICE, EXDEV },
        { ERROR_TOO_MANY_OPEN_FILES, EMFILE },
        { ERROR_NOT_ENOUGH_MEMORY, ENOMEM },
        { ERROR_OUTOFMEMORY, ENOMEM },
        { ERROR_INVALID_HANDLE, EBADF },
        { ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG },
        { ERROR_INSUFFICIENT_BUFFER, ENAMETOOLONG },
        { ERROR_NO_UNICODE_TRANSLATION, EILSEQ },
    };
    const DWORD code = GetLastError();

    errno = EIO;
    for (size_t i = 0; i < ARRAYSIZE(errors); i++)
        if (errors[i].code == code)
            errno = errors[i].number;
    return -1;
}

static void prepend(wchar_t *text, const wchar_t *prefix, size_t nb_replaced)
{
    wmemmove(text + wcslen(prefix), text + nb_replaced, wcslen(text + nb_replaced) + 1);
    wmemcpy(text, prefix, wcslen(prefix));
}

bool vx_widen_path(VxWidePath *wide, const char *path)
{
    const DWORD room = VX_PATH_SIZE - PREFIX_ROOM;
    VxWidePath given;
    DWORD length;

    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given.text, VX_PATH_SIZE) ||
        !(length = GetFullPathNameW(given.text, room, wide->text, NULL)))
        return !vx_fail_windows();
    if (length >= room) {
        errno = ENAMETOOLONG;
        return false;
    }
    if (length >= LONG_PATH && wide->text[1] == ':')
        prepend(wide->text, DRIVE_PREFIX, 0);
    else if (length >= LONG_PATH && !wcschr(L"?.", wide->text[2]))
        prepend(wide->text, NETWORK_PREFIX, 1);
    return true;
}

bool vx_narrow(char *text, int size, const wchar_t *wide)
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL) || !vx_fail_windows();
}
