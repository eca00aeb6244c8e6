/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How this system writes paths. They are UTF-8 on Windows, and any bytes elsewhere. */

#ifndef VMAFX_HOST_SYSTEM_PATH_H
#define VMAFX_HOST_SYSTEM_PATH_H

#include <stdbool.h>
#include <string.h>

#define VX_PATH_SIZE 4096 /* bytes, with the closing 0 */

#ifdef _WIN32
#define VX_HAS_DRIVES     true
#define VX_SEPARATORS     "/\\"
#define VX_NOT_IN_NAMES   "/\\:*?\"<>|"
#define VX_PROGRAM_SUFFIX ".exe"
#else
#define VX_HAS_DRIVES     false
#define VX_SEPARATORS     "/"
#define VX_NOT_IN_NAMES   "/"
#define VX_PROGRAM_SUFFIX ""
#endif

static inline bool vx_is_separator(char c)
{
    return c && strchr(VX_SEPARATORS, c);
}

/* Returns the length of the "C:" that the path begins with, or 0. */
static inline int vx_drive_length(const char *path)
{
    const bool is_letter = (*path >= 'A' && *path <= 'Z') || (*path >= 'a' && *path <= 'z');

    return is_letter && VX_HAS_DRIVES && path[1] == ':' ? 2 : 0;
}

/* Returns the length of the "/", "C:\" or "\\server\" that the path begins with, or 0. */
static inline size_t vx_root_length(const char *path)
{
    size_t length = vx_drive_length(path);

    if (VX_HAS_DRIVES && vx_is_separator(path[0]) && vx_is_separator(path[1]))
        length = 2 + strcspn(path + 2, VX_SEPARATORS);
    return length + vx_is_separator(path[length]);
}

/* Whether the path cannot be appended to a folder's. */
static inline bool vx_is_absolute(const char *path)
{
    return vx_root_length(path) > 0;
}

/* Returns what follows the path's folders. */
static inline const char *vx_file_name(const char *path)
{
    const char *name = path + vx_drive_length(path);

    for (const char *c = name; *c; c++)
        if (vx_is_separator(*c))
            name = c + 1;
    return name;
}

static inline bool vx_has_folder(const char *path)
{
    return vx_file_name(path) > path;
}

#endif /* VMAFX_HOST_SYSTEM_PATH_H */
