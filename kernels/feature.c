/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/feature.h"

#include <stdarg.h>
#include <stdio.h>

extern const VxFeature vx_adm, vx_cambi, vx_ciede, vx_convert, vx_fingerprint, vx_motion,
    vx_ms_ssim, vx_psnr, vx_psnr_hvs, vx_scale, vx_speed, vx_ssim, vx_ssimulacra2, vx_vif, vx_xpsnr;

const VxFeature *const vx_features[] = {
    &vx_adm,         &vx_cambi, &vx_ciede,    &vx_convert, &vx_fingerprint, &vx_motion,
    &vx_ms_ssim,     &vx_psnr,  &vx_psnr_hvs, &vx_scale,   &vx_speed,       &vx_ssim,
    &vx_ssimulacra2, &vx_vif,   &vx_xpsnr,    NULL,
};

int vx_fail(VxError *error, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    vsnprintf(error->text, sizeof(error->text), format, args);
    va_end(args);
    error->is_ignorable = false;
    return -EINVAL;
}

int vx_fail_memory(VxError *error)
{
    vx_fail(error, "out of memory");
    return -ENOMEM;
}

void vx_instance_note(VxInstance *instance, const char *key, const char *value)
{
    instance->notes[instance->nb_notes++] =
        (VxNote){ instance->feature->outputs->name, key, value };
}

int vx_need_chroma(const VxSetup *setup, VxError *error)
{
    if (setup->nb_in_colour < 2)
        return vx_fail(error, "it needs chroma, but %s grey; convert with format=yuv420p first",
                       setup->nb_in_colour ? "one input is" : "the inputs are");
    return 0;
}
