/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* libvmaf's interface has no callback, so messages go to stderr, by one level for the process. */

#ifndef VMAFX_HOST_LIBVMAF_MESSAGES_H
#define VMAFX_HOST_LIBVMAF_MESSAGES_H

#include "host/libvmaf/include/libvmaf/libvmaf.h"
#include "host/util/message.h"

extern const VmafxLogger vx_libvmaf_logger;

void vx_libvmaf_set_level(enum VmafLogLevel level);

/* libvmaf knows only two errors: a lack of memory, and -EINVAL for all others. */
static inline int vx_libvmaf_code(int status)
{
    return status >= 0 || status == -ENOMEM ? status : -EINVAL;
}

/* Logs the error if status is negative, and returns its code. */
int vx_libvmaf_result(int status, const VxError *error);

#define VX_LIBVMAF_REQUIRE(condition) VX_REQUIRE(&vx_libvmaf_logger, condition)

#endif /* VMAFX_HOST_LIBVMAF_MESSAGES_H */
