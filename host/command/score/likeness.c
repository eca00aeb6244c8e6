/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/likeness.h"

#include <math.h>

#define WINDOW 200 /* thumbnails with motion */

/* In 8-bit levels. Less than these may be an encoder's noise. */
#define LEAST_CONTRAST 1.0
#define LEAST_CHANGE   0.1

#define LEAST_SPREAD 0.05 /* of the logarithm of the activity */
#define FEW_MOVING   20   /* thumbnails correlate by chance, as where a keyframe meets a cut */

static int measure_window(const VxThumbnail *distorted, const VxThumbnail *reference, int count)
{
    int length = vx_min(count, VX_THUMBNAIL_LAG), nb_moving = 0;

    for (; length < count && nb_moving < WINDOW; length++)
        nb_moving += distorted[length].moves || reference[length].moves;
    return length;
}

/* For each cell of the encode, lists the cell of the reference that shows the same. */
static void orient(uint8_t cells[VX_THUMBNAIL_CELLS], int orientation)
{
    const int last = VX_THUMBNAIL_SIDE - 1;

    for (int i = 0; i < VX_THUMBNAIL_CELLS; i++) {
        const int column = i % VX_THUMBNAIL_SIDE, row = i / VX_THUMBNAIL_SIDE;
        const int x = orientation & VX_FLIP_HORIZONTALLY ? last - column : column;
        const int y = orientation & VX_FLIP_VERTICALLY ? last - row : row;

        cells[i] =
            orientation & VX_TRANSPOSE ? x * VX_THUMBNAIL_SIDE + y : y * VX_THUMBNAIL_SIDE + x;
    }
}

/*
 * Two flat pictures count as alike. Changes must agree in size too, or a still's noise could match
 * the cut after a slate. The first ones reach back to where the inputs differ, and are left out.
 */
static VxLikeness correlate_cells(const VxThumbnail *distorted, const VxThumbnail *reference,
                                  int count, int orientation)
{
    const double flat = VX_THUMBNAIL_CELLS * LEAST_CONTRAST * LEAST_CONTRAST;
    const double noise = VX_THUMBNAIL_CELLS * LEAST_CHANGE * LEAST_CHANGE;
    double pictures = 0, first_picture = 0, changes = 0, energy = noise;
    uint8_t cells[VX_THUMBNAIL_CELLS];
    int nb_samples = 0;

    orient(cells, orientation);
    for (int i = 0; i < count; i += VX_THUMBNAIL_LAG) {
        const VxThumbnail *a = &distorted[i], *b = &reference[i];
        float picture = 0, change = 0;

        if (i && !a->moves && !b->moves)
            continue;
        nb_samples++;
        for (int k = 0; k < VX_THUMBNAIL_CELLS; k++) {
            picture += a->picture[k] * b->picture[cells[k]];
            change += a->change[k] * b->change[cells[k]];
        }
        pictures +=
            (picture + flat) / sqrt((a->picture_energy + flat) * (b->picture_energy + flat));
        if (!i) {
            first_picture = pictures;
        } else {
            changes += change;
            energy += (a->change_energy + b->change_energy) / 2 + noise;
        }
    }
    /* The first pair counts for half, since it alone tells whether the slate is over. */
    return (VxLikeness){ .picture = (first_picture + pictures / nb_samples) / 2,
                         .change = changes / energy };
}

static double correlate_activity(const VxThumbnail *distorted, const VxThumbnail *reference,
                                 int count)
{
    const double noise = count * LEAST_SPREAD * LEAST_SPREAD;
    double x = 0, y = 0, xx = 0, yy = 0, xy = 0, spread;
    int nb_moving = 0;

    for (int i = 0; i < count; i++) {
        const double a = distorted[i].activity, b = reference[i].activity;

        nb_moving += distorted[i].moves && reference[i].moves;
        x += a;
        y += b;
        xx += a * a;
        yy += b * b;
        xy += a * b;
    }
    spread = (xx + yy - (x * x + y * y) / count) / 2 + noise;
    return (xy - x * y / count) / spread * nb_moving / (nb_moving + FEW_MOVING);
}

VxLikeness vx_likeness(const VxThumbnail *distorted, const VxThumbnail *reference, int count)
{
    const int length = measure_window(distorted, reference, count);
    VxLikeness best = correlate_cells(distorted, reference, length, 0);

    for (int orientation = 1; orientation < VX_NB_ORIENTATIONS; orientation++) {
        const VxLikeness likeness = correlate_cells(distorted, reference, length, orientation);

        if (vx_likeness_sum(likeness) > vx_likeness_sum(best))
            best = likeness;
    }
    if (length > VX_THUMBNAIL_LAG)
        best.activity = correlate_activity(distorted + VX_THUMBNAIL_LAG,
                                           reference + VX_THUMBNAIL_LAG, length - VX_THUMBNAIL_LAG);
    return best;
}
