/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/feature.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

extern const VxFeature vx_adm, vx_motion, vx_psnr, vx_ssim, vx_vif;

const VxFeature *const vx_features[] = { &vx_adm, &vx_motion, &vx_psnr, &vx_ssim, &vx_vif, NULL };

int vx_fail(VxError *error, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    vsnprintf(error->text, sizeof(error->text), format, args);
    va_end(args);
    return -EINVAL;
}
