/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes one step from the plain mapping on a few tiles. If the pictures fit, it leads nowhere. */

#include <errno.h>
#include <math.h>

#include "host/align/geometry/scene.h"

#define NB_TILES 48

/* Coarser detail is tried while the finer is too damaged, down to a copy of so many samples. */
#define STEP_RATIO  3
#define MIN_SAMPLES 1000

#define MAX_RESIDUAL 0.7

/* These are in coarse pixels. */
#define GOOD_DEVIATION 0.15
#define MAX_DEVIATION  1.0
#define MIN_MOVE       0.1

static bool has_moved(const VxEstimate *estimate, const VxMapping *plain, int axis)
{
    const VxAxisMap map = plain->axes[axis];
    const double pixel = vx_coarse_pixel(map), fine_pixel = fmin(1, 1 / map.scale);
    const double move =
        vx_map_distance(map, estimate->mapping.axes[axis], estimate->errors[axis].span);

    return move > 0.35 * fine_pixel && move > MIN_MOVE * pixel &&
           move > 2.5 * vx_estimate_deviation(estimate, axis) * pixel;
}

/* Bars that were drawn over the picture leave it in its place. */
static bool has_padding(const VxScene *scene, const VxMapping *plain, const VxSpan box[2])
{
    for (int axis = 0; axis < 2; axis++)
        for (int end = 0; end < 2; end++) {
            const VxBar bar = scene->distorted_bars.sides[axis][end];
            const VxBar shared = scene->reference_bars.sides[axis][end];

            if (vx_max(bar.flat, bar.edge) >
                    vx_max(shared.flat, shared.edge) / plain->axes[axis].scale + 1 &&
                vx_scene_padding(scene, plain, box, axis, end))
                return true;
        }
    return false;
}

static VxVerdict check(VxFitter *fitter, const VxImagePair *pair)
{
    const VxScene scene = vx_scene_make(fitter, pair, 1, 0);
    const VxMapping plain = vx_plain_mapping(pair->distorted, pair->reference);
    VxFitTask task = { .step = 1, .max_tiles = NB_TILES };
    double deviation = INFINITY, last_step;
    VxEstimate estimate;

    if (!vx_scene_overlap(&scene, &plain, &task))
        return VX_GEOMETRY_MISFIT;
    last_step = vx_fit_step(task.box, &plain, MIN_SAMPLES);
    do {
        estimate = vx_fit(fitter, &task, plain, 1);
        if (estimate.residual < MAX_RESIDUAL) {
            if (has_moved(&estimate, &plain, 0) || has_moved(&estimate, &plain, 1))
                return VX_GEOMETRY_MISFIT;
            deviation = fmin(deviation, fmax(vx_estimate_deviation(&estimate, 0),
                                             vx_estimate_deviation(&estimate, 1)));
        }
        task.step *= STEP_RATIO;
    } while (deviation > GOOD_DEVIATION && task.step <= last_step &&
             (deviation > MAX_DEVIATION || deviation > 0.05 * task.step));

    if (deviation <= MAX_DEVIATION)
        return has_padding(&scene, &plain, task.box) ? VX_GEOMETRY_MISFIT : VX_GEOMETRY_FITS;
    if (estimate.detail < VX_MIN_DETAIL || estimate.residual < 0.1)
        return VX_GEOMETRY_UNKNOWN;
    return VX_GEOMETRY_MISFIT;
}

int vx_geometry_check(const VxPlane *distorted, const VxPlane *reference)
{
    VxImage images[2] = { 0 };
    VxFitter *fitter = vx_fitter_alloc();
    int ret = VX_GEOMETRY_UNKNOWN;

    if (!fitter)
        return -ENOMEM;
    if (vx_image_wrap(&images[0], distorted) < 0 || vx_image_wrap(&images[1], reference) < 0)
        ret = -ENOMEM;
    else if (vx_can_fit(&images[0]) && vx_can_fit(&images[1]))
        ret = check(fitter, &(VxImagePair){ &images[0], &images[1] });
    vx_image_free(&images[0]);
    vx_image_free(&images[1]);
    return vx_fitter_close(fitter) < 0 ? -ENOMEM : ret;
}
