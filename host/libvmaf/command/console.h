/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the vmaf command prints. All of it goes to stderr. */

#ifndef VMAFX_HOST_LIBVMAF_COMMAND_CONSOLE_H
#define VMAFX_HOST_LIBVMAF_COMMAND_CONSOLE_H

#include "kernels/common.h"

/* Prints one line, in which names cannot command the terminal. */
void vx_tell(const char *format, ...) VX_PRINTF(1);

/* Prints such a line, and returns false. */
bool vx_refuse(const char *format, ...) VX_PRINTF(1);

#endif /* VMAFX_HOST_LIBVMAF_COMMAND_CONSOLE_H */
