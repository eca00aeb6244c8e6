/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/libvmaf/command/console.h"

#include <stdarg.h>
#include <stdio.h>

#include "host/system/path.h"
#include "host/util/message.h"

static void print_line(const char *format, va_list arguments)
{
    char line[2 * VX_PATH_SIZE];

    vsnprintf(line, sizeof(line), format, arguments);
    vx_make_printable(line);
    fprintf(stderr, "%s\n", line);
}

void vx_tell(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}

bool vx_refuse(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    return false;
}
