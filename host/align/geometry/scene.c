/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/align/geometry/scene.h"

#include <math.h>

/* These are in coarse pixels. The margin keeps out thin padding and what a scaler does at edges. */
#define MARGIN      2
#define MIN_OVERLAP 16
#define BAR_SPREAD  8 /* a blur or a starved codec widens a bar by less */

/* An outline needs about so many of the encode's pixels around it. */
#define OUTLINE 16

/* Padding is sought up to so many lines into what seems to be content. */
#define PADDING_REACH 24

VxScene vx_scene_make(VxFitter *fitter, const VxImagePair *pairs, int nb_pairs, int orientation)
{
    VxScene scene = { fitter, pairs, nb_pairs, vx_bars_find(pairs[0].distorted, 0),
                      vx_bars_find(pairs[0].reference, orientation) };

    for (int i = 1; i < nb_pairs; i++) {
        const VxBars distorted = vx_bars_find(pairs[i].distorted, 0);
        const VxBars reference = vx_bars_find(pairs[i].reference, orientation);

        vx_bars_intersect(&scene.distorted_bars, &distorted);
        vx_bars_intersect(&scene.reference_bars, &reference);
    }
    return scene;
}

/* Returns how many of the encode's pixels are left out at one end of an axis. */
static double left_out(const VxScene *scene, const VxMapping *mapping, int axis, int end)
{
    const VxAxisMap map = mapping->axes[axis];
    const VxBar distorted = scene->distorted_bars.sides[axis][end];
    const VxBar reference = scene->reference_bars.sides[axis][end];
    const int size = vx_image_size(scene->pairs->distorted, 0, axis);
    const int reference_size = vx_image_size(scene->pairs->reference, mapping->orientation, axis);
    const double outside =
        end ? size - vx_to_distorted(map, reference_size) : vx_to_distorted(map, 0);
    const double shared = outside + reference.flat / map.scale;
    double bar = vx_max(distorted.flat, distorted.edge);

    /* The outline of what lies on a flat background in both pictures is worth comparing. */
    if (!distorted.edge && reference.flat && shared > bar - OUTLINE / 2.0)
        bar = fmax(bar - OUTLINE - size / 16.0, 0);
    return fmax(bar, outside + reference.edge / map.scale) + MARGIN * vx_coarse_pixel(map);
}

bool vx_scene_overlap(const VxScene *scene, const VxMapping *mapping, VxFitTask *task)
{
    task->pairs = scene->pairs;
    task->nb_pairs = scene->nb_pairs;
    for (int axis = 0; axis < 2; axis++) {
        const int size = vx_image_size(scene->pairs->distorted, 0, axis);

        task->box[axis] =
            (VxSpan){ left_out(scene, mapping, axis, 0), size - left_out(scene, mapping, axis, 1) };
        if (vx_span_length(task->box[axis]) < MIN_OVERLAP * vx_coarse_pixel(mapping->axes[axis]))
            return false;
    }
    return true;
}

int vx_scene_padding(const VxScene *scene, const VxMapping *mapping, const VxSpan box[2], int axis,
                     int end)
{
    const VxAxisMap map = mapping->axes[axis];
    const int size = vx_image_size(scene->pairs->distorted, 0, axis);
    const VxSpan content =
        vx_bars_content(scene->reference_bars.sides[axis],
                        vx_image_size(scene->pairs->reference, mapping->orientation, axis));
    const int outside = (int)(end ? size - box[axis].end : box[axis].start);
    const int reach = vx_min(PADDING_REACH, (int)vx_span_length(box[axis]));
    const int padding =
        vx_padding_measure(vx_fitter_scratch(scene->fitter), scene->pairs, scene->nb_pairs, mapping,
                           box, axis, end, outside + reach);
    const double shared =
        end ? size - vx_to_distorted(map, content.end) : vx_to_distorted(map, content.start);

    /* A bar that the reference has too is no padding, even if its level has changed. */
    if (scene->reference_bars.sides[axis][end].edge &&
        padding < shared + BAR_SPREAD * vx_coarse_pixel(map))
        return 0;
    return padding;
}
