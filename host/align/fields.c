/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/align/fields.h"

#include <math.h>

/* A spot is a few samples wide, which averages grain away. There are up to GRID x GRID. */
#define SPOT_WIDTH  4
#define SPOT_HEIGHT 7
#define GRID        96

#define LEAST_GAP   4  /* in 8-bit levels, between all rows of one field and all of the other */
#define LEAST_SPOTS 6  /* that are combed */
#define MANY_SPOTS  16 /* fewer must show one field almost exactly, to rule out chance */

typedef struct Spot {
    double mean; /* of both fields */
    double comb; /* how far the top field lies above that mean, and the bottom field below it */
    bool is_combed;
} Spot;

typedef struct Sums {
    int nb_kept, nb_lost; /* combed spots that are combed in the encode too, and the others */
    /* These are over the others. An error is the encode's mean minus the reference's. */
    double error_squares, comb_squares, products;
} Sums;

/* Reads the spot whose corner is at x and y in a picture of the size of `frame`. */
static Spot read_spot(const VxPlane *plane, const VxPlane *frame, int x, int y)
{
    /* Binomial weights give both fields the same centre, and the same blur. */
    static const int weights[SPOT_HEIGHT] = { 1, 6, 15, 20, 15, 6, 1 };
    int columns[SPOT_WIDTH], sums[2] = { 0 };
    int least[2] = { INT32_MAX, INT32_MAX }, most[2] = { 0 };
    const double unit = 256.0 * SPOT_WIDTH * 64;

    for (int i = 0; i < SPOT_WIDTH; i++)
        columns[i] = (int)((2u * (x + i) + 1) * plane->width / (2u * frame->width));
    for (int k = 0; k < SPOT_HEIGHT; k++) {
        const int row = (int)((2u * (y + k) + 1) * plane->height / (2u * frame->height));
        const int field = (y + k) & 1;
        int sum = 0;

        for (int i = 0; i < SPOT_WIDTH; i++)
            sum += (int)vx_plane_sample(plane, columns[i], row);
        sums[field] += weights[k] * sum;
        least[field] = vx_min(least[field], sum);
        most[field] = vx_max(most[field], sum);
    }
    return (Spot){
        .mean = (sums[0] + sums[1]) / unit,
        .comb = (sums[0] - sums[1]) / unit,
        .is_combed = vx_max(least[0] - most[1], least[1] - most[0]) > LEAST_GAP * 256 * SPOT_WIDTH,
    };
}

static void add_spot(Sums *sums, Spot distorted, Spot reference)
{
    const double error = distorted.mean - reference.mean;

    if (distorted.comb / reference.comb > 0.5) {
        sums->nb_kept++;
        return;
    }
    sums->nb_lost++;
    sums->error_squares += error * error;
    sums->comb_squares += reference.comb * reference.comb;
    sums->products += error * reference.comb;
}

/* The slope of the errors over the combs is 1 for the top field, and -1 for the bottom field. */
static bool shows_one_field(const Sums *sums)
{
    const double slope = fabs(sums->products / sums->comb_squares);
    const double explained = slope * slope * sums->comb_squares / sums->error_squares;

    return slope > 0.6 && slope < 1.4 && explained > (sums->nb_lost < MANY_SPOTS ? 0.9 : 0.5);
}

/* Deinterlacers keep some combs: fine lines that stand still, and what they take for such. */
static VxFields judge(const Sums *sums)
{
    if (sums->nb_kept + sums->nb_lost < LEAST_SPOTS)
        return VX_FIELDS_NOT_COMBED;
    if (sums->nb_lost >= vx_max(LEAST_SPOTS, sums->nb_kept / 2) && shows_one_field(sums))
        return VX_FIELDS_DEINTERLACED;
    return sums->nb_kept > vx_max(sums->nb_lost, MANY_SPOTS) ? VX_FIELDS_KEPT : VX_FIELDS_UNCLEAR;
}

VxFields vx_fields_compare(const VxPlane *distorted, const VxPlane *reference)
{
    /* An odd step takes spots of both parities, so that what blur does to them cancels. */
    const int x_step = vx_max(reference->width / GRID, SPOT_WIDTH);
    const int y_step = vx_max(reference->height / GRID, 3) | 1;
    Sums sums = { 0 };

    for (int y = 0; y + SPOT_HEIGHT <= reference->height; y += y_step) {
        for (int x = 0; x + SPOT_WIDTH <= reference->width; x += x_step) {
            const Spot spot = read_spot(reference, reference, x, y);

            if (spot.is_combed)
                add_spot(&sums, read_spot(distorted, reference, x, y), spot);
        }
    }
    return judge(&sums);
}

bool vx_fields_are_combed(const VxPlane *plane)
{
    return vx_fields_compare(plane, plane) != VX_FIELDS_NOT_COMBED;
}

VxPlane vx_fields_extract(uint8_t *samples, const VxPlane *frame, int field)
{
    uint8_t *sample = samples;

    for (int y = 0; y < frame->height; y++) {
        const int gap = (y & 1) != field;
        const int above = vx_mirror(y - gap, frame->height, VX_MIRROR_PLAIN);
        const int below = vx_mirror(y + gap, frame->height, VX_MIRROR_PLAIN);

        for (int x = 0; x < frame->width; x++)
            *sample++ = (vx_plane_sample(frame, x, above) + vx_plane_sample(frame, x, below)) >> 9;
    }
    return (VxPlane){ samples, frame->width, frame->width, frame->height, 1, 1, 8, 0xff00 };
}
