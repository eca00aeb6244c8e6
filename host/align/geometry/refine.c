/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fits a match on ever finer detail, and turns the most exact fit into rectangles. */

#include <errno.h>
#include <math.h>

#include "host/align/geometry/scene.h"
#include "host/align/geometry/snap.h"

#define FIRST_SAMPLES 1000
#define MAX_STEPS     5

/* Coarse detail only has to lead the way, so it gets fewer tiles. */
#define FINE_STEP    4
#define COARSE_TILES 48
#define FINE_TILES   192

/* The residual that callers compare is always measured at this step. */
#define RESIDUAL_STEP 1.5

/* A fit with a higher residual is not used. */
#define MAX_RESIDUAL 0.9

/*
 * A codec's damage spares coarse detail, and a wrong frame's does not. So a finding's residual at
 * some step must be below the first of these plus a share of its fine residual. A slight stretch,
 * which a moving camera can mimic, gets half of that.
 */
#define MAX_COARSE_RESIDUAL 0.2
#define COARSE_SHARE        0.25

/* If it is off by so many coarse pixels, a mapping explains little of the fine detail. */
#define FAR_DISTANCE 3

/* With a residual below this at some step, less is asked, since the picture may just be soft. */
#define PERFECT_RESIDUAL 0.05

/* A finding that may be off by a pixel needs a stronger case. */
#define MIN_ROUGH_STRENGTH 3

typedef struct Descent {
    VxEstimate estimate; /* each axis is from the step that measured it best */
    double least_residual, most_detail, damage;
    bool has_fit;
} Descent;

static void keep_better_axes(Descent *descent, const VxEstimate *next)
{
    VxEstimate *best = &descent->estimate;

    for (int axis = 0; axis < 2; axis++)
        if (!descent->has_fit ||
            vx_estimate_deviation(next, axis) < vx_estimate_deviation(best, axis)) {
            best->mapping.axes[axis] = next->mapping.axes[axis];
            best->errors[axis] = next->errors[axis];
        }
    descent->has_fit = true;
}

static Descent descend(const VxScene *scene, const VxMapping *start)
{
    Descent descent = { .estimate.mapping = *start, .least_residual = 1, .damage = 1 };
    const VxMapping *mapping = &descent.estimate.mapping;
    VxFitTask task;
    int step = 1;

    if (!vx_scene_overlap(scene, mapping, &task))
        return descent;
    while (step < vx_fit_step(task.box, mapping, FIRST_SAMPLES) / 1.4)
        step *= 2;
    for (; step && vx_scene_overlap(scene, mapping, &task); step /= 2) {
        VxEstimate next;

        task.step = step;
        task.max_tiles = step > FINE_STEP ? COARSE_TILES : FINE_TILES;
        next = vx_fit(scene->fitter, &task, *mapping, MAX_STEPS);
        descent.most_detail = fmax(descent.most_detail, next.detail);
        descent.least_residual = fmin(descent.least_residual, next.residual);
        if (step <= 2)
            descent.damage = fmin(descent.damage, next.residual);
        if (next.residual > MAX_RESIDUAL)
            break;
        keep_better_axes(&descent, &next);
    }
    return descent;
}

/* Returns the residual of `mapping` on the content that `region` has in common. */
static double measure_residual(const VxScene *scene, const VxMapping *mapping,
                               const VxMapping *region)
{
    VxFitTask task = { .step = RESIDUAL_STEP, .max_tiles = FINE_TILES };

    if (!vx_scene_overlap(scene, region, &task))
        return 1;
    return vx_fit(scene->fitter, &task, *mapping, 0).residual;
}

/*
 * In a periodic picture, a fit can settle one period away from the truth. In a wrong frame, it can
 * follow the things that have moved. A true mapping explains much more than the plain one.
 */
static bool beats_plain(const VxScene *scene, const Descent *descent, const VxMapping *mapping,
                        double residual)
{
    const VxMapping plain = vx_plain_mapping(scene->pairs->distorted, scene->pairs->reference);
    const double plain_residual = measure_residual(scene, &plain, mapping);
    bool is_far = mapping->orientation, is_stretch = false;

    for (int axis = 0; axis < 2; axis++) {
        const VxAxisMap map = mapping->axes[axis];
        const VxSpan span = descent->estimate.errors[axis].span;
        const double distance = vx_map_distance(map, plain.axes[axis], span);

        is_far |= distance > FAR_DISTANCE * vx_coarse_pixel(map);
        is_stretch |= map.scale != 1 && distance > 0 && distance < vx_span_length(span) / 16;
    }
    if (descent->least_residual > (is_stretch && !mapping->orientation ? 0.5 : 1) *
                                      (MAX_COARSE_RESIDUAL + COARSE_SHARE * residual))
        return false;
    if (!is_far || (mapping->axes[0].scale == 1 && mapping->axes[1].scale == 1))
        return residual <= plain_residual;
    return residual < (descent->least_residual < PERFECT_RESIDUAL ? 0.7 : 0.5) * plain_residual ||
           1 - residual > 2 * (1 - plain_residual);
}

static VxSnap snap_axis(const VxScene *scene, const Descent *descent, int axis)
{
    const VxEstimate *estimate = &descent->estimate;
    const VxMapping *mapping = &estimate->mapping;
    const VxSpan box[2] = { estimate->errors[0].span, estimate->errors[1].span };
    VxAxisEvidence evidence = {
        .axis = axis,
        .map = mapping->axes[axis],
        .error = estimate->errors[axis],
        .damage = descent->damage,
        .distorted_size = vx_image_size(scene->pairs->distorted, 0, axis),
        .reference_size = vx_image_size(scene->pairs->reference, mapping->orientation, axis),
    };

    for (int end = 0; end < 2; end++) {
        evidence.distorted_bars[end] = scene->distorted_bars.sides[axis][end];
        evidence.reference_bars[end] = scene->reference_bars.sides[axis][end];
        evidence.padding[end] = vx_scene_padding(scene, mapping, box, axis, end);
    }
    return vx_snap(&evidence);
}

static VxVerdict join_verdicts(VxVerdict across, VxVerdict down, int orientation)
{
    if (across == VX_GEOMETRY_MISFIT || down == VX_GEOMETRY_MISFIT)
        return VX_GEOMETRY_MISFIT;
    if (across == VX_GEOMETRY_UNKNOWN || down == VX_GEOMETRY_UNKNOWN)
        return VX_GEOMETRY_UNKNOWN;
    if (across == VX_GEOMETRY_FITS && down == VX_GEOMETRY_FITS && !orientation)
        return VX_GEOMETRY_FITS;
    return VX_GEOMETRY_FOUND;
}

static VxRect make_rect(VxSpan across, VxSpan down, const VxImage *image, int orientation)
{
    const VxRect rect = { (int)across.start, (int)down.start, (int)vx_span_length(across),
                          (int)vx_span_length(down) };

    if (rect.width == vx_image_size(image, orientation, 0) &&
        rect.height == vx_image_size(image, orientation, 1))
        return (VxRect){ 0 };
    return rect;
}

/* Leaves the residual out, unless it has found rectangles. */
static VxGeometry refine(const VxScene *scene, const VxMatch *start)
{
    const Descent descent = descend(scene, &start->mapping);
    const int orientation = start->mapping.orientation;
    VxGeometry geometry = { .orientation = orientation };
    VxMapping mapping = { .orientation = orientation };
    VxSnap snaps[2];

    if (descent.most_detail < VX_MIN_DETAIL)
        return (VxGeometry){ .verdict = VX_GEOMETRY_UNKNOWN };
    if (!descent.has_fit)
        return (VxGeometry){ .verdict = VX_GEOMETRY_MISFIT };
    for (int axis = 0; axis < 2; axis++)
        snaps[axis] = snap_axis(scene, &descent, axis);
    geometry.verdict = join_verdicts(snaps[0].verdict, snaps[1].verdict, orientation);
    if (geometry.verdict == VX_GEOMETRY_FITS || !snaps[0].is_close || !snaps[1].is_close)
        return (VxGeometry){ .verdict = geometry.verdict };

    geometry.is_rough = geometry.verdict == VX_GEOMETRY_UNKNOWN;
    if (start->is_ambiguous || (!orientation && snaps[0].strength + snaps[1].strength <
                                                    (geometry.is_rough ? MIN_ROUGH_STRENGTH : 1)))
        return (VxGeometry){ .verdict = VX_GEOMETRY_UNKNOWN };
    for (int axis = 0; axis < 2; axis++)
        mapping.axes[axis] = vx_map_spans(snaps[axis].distorted, snaps[axis].reference);
    geometry.residual = measure_residual(scene, &mapping, &mapping);
    if (!beats_plain(scene, &descent, &mapping, geometry.residual))
        return (VxGeometry){ .verdict = VX_GEOMETRY_UNKNOWN };

    geometry.distorted =
        make_rect(snaps[0].distorted, snaps[1].distorted, scene->pairs->distorted, 0);
    geometry.reference =
        make_rect(snaps[0].reference, snaps[1].reference, scene->pairs->reference, orientation);
    return geometry;
}

int vx_geometry_refine(const VxImagePair *pairs, int nb_pairs, const VxMatch *start,
                       VxGeometry *geometry)
{
    const VxMapping plain = vx_plain_mapping(pairs->distorted, pairs->reference);
    VxMatch match = { .mapping = plain };
    VxFitter *fitter;
    VxScene scene;

    *geometry = (VxGeometry){ .residual = 1 };
    if (!vx_can_fit(pairs->distorted) || !vx_can_fit(pairs->reference))
        return 0;
    if (start) {
        match = *start;
    } else {
        const int ret = vx_geometry_search(pairs->distorted, &pairs->reference, 1, &match, 1);

        if (ret < 0)
            return ret;
    }
    if (!(fitter = vx_fitter_alloc()))
        return -ENOMEM;
    scene = vx_scene_make(fitter, pairs, nb_pairs, match.mapping.orientation);
    *geometry = refine(&scene, &match);
    if (geometry->verdict != VX_GEOMETRY_FOUND && !geometry->is_rough) {
        scene = vx_scene_make(fitter, pairs, nb_pairs, 0);
        geometry->residual = measure_residual(&scene, &plain, &plain);
    }
    return vx_fitter_close(fitter);
}
