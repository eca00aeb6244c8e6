/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The mean luma of the distorted picture, as an example of a feature that has only plain C. */

#include "kernels/feature.h"

static const VxOutput outputs[] = { { .name = "brightness" } };

static int join(VxPass *pass, VxInstance *instance, VxError *error)
{
    (void)instance, (void)error;
    pass->nb_sums = pass->nb_planes = pass->max_strips = 1;
    return 0;
}

static void run_cpu(const VxPass *pass, const VxTask *task)
{
    const VxPlane *luma = task->dis;

    (void)pass;
    for (int y = 0; y < luma->height; y++)
        for (ptrdiff_t x = 0; x < luma->width; x++)
            task->sums[0] += vx_plane_scaled(luma, luma->data + y * luma->pitch + x * luma->step);
}

static void finish(VxInstance *instance, const VxHistory *history, double *values)
{
    const VxSetup *setup = instance->pass->setup;

    values[0] = (double)vx_history_sums(history, 0)[0] / 256 / setup->width / setup->height;
}

static const VxFeature brightness = {
    .name = "brightness",
    .min_size = 1,
    .outputs = outputs,
    .nb_outputs = VX_COUNT(outputs),
    .join = join,
    .run_cpu = run_cpu,
    .finish = finish,
};

extern const VxFeature vx_adm, vx_convert, vx_fingerprint, vx_motion, vx_psnr, vx_scale, vx_ssim,
    vx_ssimulacra2, vx_vif, vx_xpsnr;

/* The linker puts this list in place of vx_features. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*): the linker's name */
const VxFeature *const __wrap_vx_features[] = {
    &vx_adm,   &brightness, &vx_convert,     &vx_fingerprint, &vx_motion, &vx_psnr,
    &vx_scale, &vx_ssim,    &vx_ssimulacra2, &vx_vif,         &vx_xpsnr,  NULL,
};
