/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/report/ladder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A rung is wasted if it takes 10% more bits and gains less than half a VMAF point. */
#define NOTABLE_COST 1.1
#define NOTABLE_GAIN 0.5

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static double sorting_quality(const VxRendition *rendition)
{
    return isnan(rendition->mean) ? -INFINITY : vx_rendition_quality(rendition);
}

/*
 * Sorts by ladder, and then by bitrate. At equal bitrates the better rung comes first, so that the
 * other is marked as wasted. Without bitrates the worse comes first, as the cheaper one would.
 */
static int compare_rungs(const void *left, const void *right)
{
    const VxRendition *a = left, *b = right;
    const int by_quality = compare(sorting_quality(a), sorting_quality(b));

    if (a->ladder != b->ladder)
        return a->ladder - b->ladder;
    if (a->bitrate != b->bitrate)
        return compare(a->bitrate, b->bitrate);
    if (by_quality)
        return a->bitrate ? -by_quality : by_quality;
    return (int)(a->source - b->source);
}

/* A key that either log lacks is no disagreement. */
static bool disagree(json_t *a, json_t *b, const char *key)
{
    json_t *one = json_object_get(a, key), *other = json_object_get(b, key);

    return one && other && !json_equal(one, other);
}

static VxObstacle obstacle_between(const VxRendition *a, const VxRendition *b)
{
    json_t *reference_a = json_object_get(a->log.run, "reference");
    json_t *reference_b = json_object_get(b->log.run, "reference");
    json_t *model_a = vx_logged_model(&a->log, a->metric.name);
    json_t *model_b = vx_logged_model(&b->log, b->metric.name);

    if (disagree(reference_a, reference_b, "file") || disagree(reference_a, reference_b, "width") ||
        disagree(reference_a, reference_b, "height"))
        return VX_OBSTACLE_REFERENCES;
    if (!model_a || !model_b)
        return strcmp(a->metric.name, b->metric.name) ? VX_OBSTACLE_MODELS : VX_OBSTACLE_NONE;
    if (disagree(model_a, model_b, "sha256") || disagree(model_a, model_b, "transform") ||
        disagree(model_a, model_b, "clip"))
        return VX_OBSTACLE_MODELS;
    return VX_OBSTACLE_NONE;
}

static VxObstacle find_obstacle(const VxLadder *a, const VxLadder *b)
{
    VxObstacle obstacle = VX_OBSTACLE_NONE;

    for (int i = 0; i < a->nb_rungs && !obstacle; i++)
        for (int k = 0; k < b->nb_rungs && !obstacle; k++)
            obstacle = obstacle_between(&a->rungs[i], &b->rungs[k]);
    return obstacle;
}

static void weigh_rung(VxRendition *rung, const VxRendition *best_cheaper)
{
    const double gain = vx_rendition_quality(rung) - vx_rendition_quality(best_cheaper);

    rung->is_dominated = gain <= 0;
    if (rung->is_dominated || (rung->metric.is_model && gain < NOTABLE_GAIN &&
                               rung->bitrate >= NOTABLE_COST * best_cheaper->bitrate))
        rung->alternative = best_cheaper;
}

static int trace_curve(VxLadder *ladder, VxError *error)
{
    VxCurve *curve = &ladder->curve;
    const VxRendition *best = NULL;

    if (!(curve->points = calloc(ladder->nb_rungs, sizeof(*curve->points))))
        return vx_fail_memory(error);
    for (VxRendition *rung = ladder->rungs; rung < ladder->rungs + ladder->nb_rungs; rung++) {
        if (!rung->bitrate || isnan(rung->mean))
            continue;
        if (best)
            weigh_rung(rung, best);
        if (rung->is_dominated)
            continue;
        best = rung;
        curve->points[curve->nb_points++] =
            (VxCurvePoint){ vx_rendition_quality(rung), log(rung->bitrate) };
    }
    return 0;
}

static VxObstacle compare_ladders(VxLadder *tested, const VxLadder *anchor)
{
    const VxObstacle obstacle = find_obstacle(anchor, tested);

    if (obstacle)
        return obstacle;
    if (anchor->inner_obstacle || tested->inner_obstacle)
        return anchor->inner_obstacle ? anchor->inner_obstacle : tested->inner_obstacle;
    if (anchor->curve.nb_points < 2 || tested->curve.nb_points < 2)
        return VX_OBSTACLE_FEW_RUNGS;
    return vx_bd_rate(&tested->bd_rate, &anchor->curve, &tested->curve) ? VX_OBSTACLE_NONE
                                                                        : VX_OBSTACLE_NO_OVERLAP;
}

int vx_ladders_analyse(VxLadders *all, VxError *error)
{
    qsort(all->renditions, all->nb_renditions, sizeof(*all->renditions), compare_rungs);
    for (int i = all->nb_renditions - 1; i >= 0; i--) {
        VxLadder *ladder = &all->ladders[all->renditions[i].ladder];

        ladder->rungs = &all->renditions[i];
        ladder->nb_rungs++;
    }
    for (int i = 0; i < all->nb_ladders; i++) {
        VxLadder *ladder = &all->ladders[i];
        int ret;

        ladder->inner_obstacle = find_obstacle(ladder, ladder);
        if (!ladder->inner_obstacle && (ret = trace_curve(ladder, error)) < 0)
            return ret;
        if (i)
            ladder->obstacle = compare_ladders(ladder, all->ladders);
    }
    return 0;
}

void vx_ladders_free(VxLadders *all)
{
    for (int i = 0; i < all->nb_renditions; i++)
        vx_rendition_free(&all->renditions[i]);
    for (int i = 0; i < all->nb_ladders; i++) {
        free(all->ladders[i].name);
        free(all->ladders[i].curve.points);
    }
    free(all->renditions);
    free(all->ladders);
}
