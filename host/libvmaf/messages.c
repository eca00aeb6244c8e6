/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/libvmaf/messages.h"

#include <stdatomic.h>

static atomic_uint process_level = VMAF_LOG_LEVEL_INFO;

/* Callers expect a good run to be silent at their default level, which is INFO. */
static void print(void *opaque, VmafxLevel level, const char *message)
{
    static const struct {
        enum VmafLogLevel level;
        const char *name;
    } levels[] = {
        [VMAFX_ERROR] = { VMAF_LOG_LEVEL_ERROR, "ERROR" },
        [VMAFX_WARNING] = { VMAF_LOG_LEVEL_WARNING, "WARNING" },
        [VMAFX_INFO] = { VMAF_LOG_LEVEL_DEBUG, "DEBUG" },
        [VMAFX_VERBOSE] = { VMAF_LOG_LEVEL_DEBUG, "DEBUG" },
    };

    (void)opaque;
    if (levels[level].level <= atomic_load(&process_level))
        fprintf(stderr, "libvmaf %s %s\n", levels[level].name, message);
}

const VmafxLogger vx_libvmaf_logger = { print, NULL };

void vx_libvmaf_set_level(enum VmafLogLevel level)
{
    atomic_store(&process_level, level);
}

int vx_libvmaf_result(int status, const VxError *error)
{
    return vx_libvmaf_code(vx_log_error(&vx_libvmaf_logger, status, error));
}
