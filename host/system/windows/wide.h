/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From UTF-8 and errno to Windows' UTF-16 and error codes, and back. Failures set errno. */

#ifndef VMAFX_HOST_SYSTEM_WINDOWS_WIDE_H
#define VMAFX_HOST_SYSTEM_WINDOWS_WIDE_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "host/system/path.h"

typedef struct VxWidePath {
    wchar_t text[VX_PATH_SIZE];
} VxWidePath;

/* Gives the full path, in a form that Windows takes at any length. */
bool vx_widen_path(VxWidePath *wide, const char *path);

bool vx_narrow(char *text, int size, const wchar_t *wide);

/* Sets errno from GetLastError(), and returns -1. */
int vx_fail_windows(void);

#endif /* VMAFX_HOST_SYSTEM_WINDOWS_WIDE_H */
