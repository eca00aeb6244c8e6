/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/report/ladder.h"

#include <math.h>
#include <stdlib.h>

/* A rung is wasted if it takes 10% more bits and gains less than half a VMAF point. */
#define NOTABLE_COST 1.1
#define NOTABLE_GAIN 0.5

#define MAX_GROUPS 8 /* of a ladder; rungs that fit none of them are not judged */

/* Rungs that can be compared with each other, such as those of one frame rate. */
typedef struct Group {
    VxBasis basis;
    const VxRendition *best; /* of the rungs so far */
} Group;

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static double overall_quality(const VxRendition *rendition)
{
    return isnan(rendition->overall) ? -INFINITY
                                     : vx_rendition_quality(rendition, rendition->overall);
}

/*
 * Sorts by ladder, and then by cost. At equal costs the better rung comes first, so that the other
 * is marked as wasted. Without costs the worse comes first, as the cheaper one would.
 */
static int compare_rungs(const void *left, const void *right)
{
    const VxRendition *a = left, *b = right;
    const int by_quality = compare(overall_quality(a), overall_quality(b));

    if (a->ladder != b->ladder)
        return a->ladder - b->ladder;
    if (a->cost.bits != b->cost.bits)
        return compare(a->cost.bits, b->cost.bits);
    if (by_quality)
        return a->cost.bits ? -by_quality : by_quality;
    return (int)(a->source - b->source);
}

/* Returns the index of the group that the rung has joined or begun, or -1. */
static int join_group(VxLadder *ladder, const VxRendition *rung, Group *groups, int *nb_groups)
{
    VxBasis basis;

    vx_basis_init(&basis, &rung->log.info, rung->metric.name);
    for (int i = 0; i < *nb_groups; i++) {
        VxError difference;

        if (!vx_means_differ_in_basis(&groups[i].basis, &basis, VX_AMONG_RUNGS, &difference)) {
            vx_basis_absorb(&groups[i].basis, &basis);
            return i;
        }
        if (!*ladder->difference.text)
            ladder->difference = difference;
    }
    if (*nb_groups == MAX_GROUPS)
        return -1;
    groups[*nb_groups] = (Group){ .basis = basis };
    return (*nb_groups)++;
}

static void weigh_rung(VxRendition *rung, const VxRendition *best_cheaper)
{
    const double gain = overall_quality(rung) - overall_quality(best_cheaper);

    if (rung->cost.is_still != best_cheaper->cost.is_still)
        return;
    rung->is_dominated = gain <= 0;
    if (rung->is_dominated || (rung->metric.is_model && gain < NOTABLE_GAIN &&
                               rung->cost.bits >= NOTABLE_COST * best_cheaper->cost.bits))
        rung->alternative = best_cheaper;
}

/* `basis` gets that of the first group. */
static int weigh_rungs(VxLadder *ladder, VxBasis *basis, VxError *error)
{
    VxCurve *curve = &ladder->curve;
    Group groups[MAX_GROUPS];
    int nb_groups = 0;

    if (!(curve->points = calloc(ladder->nb_rungs, sizeof(*curve->points))))
        return vx_fail_memory(error);
    for (int i = 0; i < ladder->nb_rungs; i++) {
        VxRendition *rung = &ladder->rungs[i];

        rung->place = ladder->nb_rungs - 1 - i;
        rung->group = join_group(ladder, rung, groups, &nb_groups);
        if (rung->group < 0 || !rung->cost.bits || isnan(rung->overall))
            continue;
        if (groups[rung->group].best)
            weigh_rung(rung, groups[rung->group].best);
        if (!rung->is_dominated)
            groups[rung->group].best = rung;
        curve->points[curve->nb_points++] =
            (VxCurvePoint){ overall_quality(rung), log(rung->cost.bits) };
    }
    vx_curve_prune(curve);
    *basis = groups->basis;
    return 0;
}

static void find_bd_rate(VxLadder *tested, const VxLadder *anchor, const VxBasis bases[2])
{
    const VxLadder *mixed = *anchor->difference.text ? anchor : tested;
    VxError difference;

    if (*mixed->difference.text)
        vx_fail(&tested->obstacle, "the rungs of %s %s", mixed->name, mixed->difference.text);
    else if (vx_means_differ_in_basis(&bases[0], &bases[1], VX_AMONG_RUNS, &difference))
        vx_fail(&tested->obstacle, "the logs %s", difference.text);
    else
        vx_bd_rate(&tested->bd_rate, &anchor->curve, &tested->curve, &tested->obstacle);
}

int vx_ladders_analyse(VxLadders *all, VxError *error)
{
    VxBasis bases[2]; /* of the first ladder, and of the present one */

    qsort(all->renditions, all->nb_renditions, sizeof(*all->renditions), compare_rungs);
    all->decimals = all->renditions->decimals;
    all->has_times = true;
    for (int i = all->nb_renditions - 1; i >= 0; i--) {
        VxRendition *rendition = &all->renditions[i];

        all->ladders[rendition->ladder].rungs = rendition;
        all->ladders[rendition->ladder].nb_rungs++;
        all->decimals = vx_min(all->decimals, rendition->decimals);
        all->has_times &= rendition->log.times != NULL;
    }
    for (int i = 0; i < all->nb_ladders; i++) {
        const int ret = weigh_rungs(&all->ladders[i], &bases[i > 0], error);

        if (ret < 0)
            return ret;
        if (i)
            find_bd_rate(&all->ladders[i], all->ladders, bases);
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
