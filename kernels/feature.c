/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/feature.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

extern const VxFeature vx_adm, vx_cambi, vx_ciede, vx_motion, vx_ms_ssim, vx_psnr, vx_psnr_hvs,
    vx_speed, vx_ssim, vx_vif;

const VxFeature *const vx_features[] = {
    &vx_adm,      &vx_cambi, &vx_ciede, &vx_motion, &vx_ms_ssim, &vx_psnr,
    &vx_psnr_hvs, &vx_speed, &vx_ssim,  &vx_vif,    NULL,
};

int vx_fail(VxError *error, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    vsnprintf(error->text, sizeof(error->text), format, args);
    va_end(args);
    return -EINVAL;
}

int vx_fail_memory(VxError *error)
{
    vx_fail(error, "out of memory");
    return -ENOMEM;
}

int vx_need_chroma(const VxSetup *setup, VxError *error)
{
    if (!setup->has_chroma)
        return vx_fail(
            error, "it needs colour, but the inputs are grey; convert them with the format filter");
    if (setup->chroma_differs)
        return vx_fail(error,
                       "the inputs' chroma layouts differ; convert one with the format filter");
    return 0;
}
