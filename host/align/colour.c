/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/align/colour.h"

#include <math.h>
#include <string.h>

#define CELL_SIDE 12 /* samples are read along each side of a cell */

/* Indices into the sums. */
enum { ONE, SOURCE, RESULT = SOURCE + 3, NB_TERMS = RESULT + 3 };

/* Errors are mean squares in 8-bit levels, summed over the components. */
#define ROUNDING 0.25 /* is added to each, since converters round by up to half a level */
#define SURE     3.0  /* the factor by which a reading must beat its rival */

/* libswscale changes a matrix by way of RGB, and loses up to so many levels of luma. */
#define MOST_DARKENING 2.0

/* A cell of this variance counts half. Blur and motion change such cells most. */
#define BUSY 50.0

static const int matrices[] = { VX_MATRIX_BT709, VX_MATRIX_BT601, VX_MATRIX_BT2020 };

const char *vx_matrix_name(int matrix)
{
    return vx_matrix(matrix) ? vx_matrix(matrix)->tag : NULL;
}

const char *vx_range_name(VmafxRange range)
{
    return range == VMAFX_RANGE_FULL ? "full" : "limited";
}

int vx_matrix_family(int matrix)
{
    if (matrix >= 4 && matrix <= 6)
        return VX_MATRIX_BT601;
    if (matrix == 7)
        return VX_MATRIX_BT709;
    return vx_matrix_name(matrix) ? matrix : 0;
}

static void measure_plane(VxColourCells *cells, const VxPlane *plane, int component)
{
    enum { SIDE = VX_COLOUR_GRID * CELL_SIDE, COUNT = CELL_SIDE * CELL_SIDE };
    int64_t sums[VX_COLOUR_CELLS] = { 0 }, squares[VX_COLOUR_CELLS] = { 0 };
    int columns[SIDE];

    for (int i = 0; i < SIDE; i++)
        columns[i] = (2 * i + 1) * plane->width / (2 * SIDE);
    for (int row = 0; row < SIDE; row++) {
        const int y = (2 * row + 1) * plane->height / (2 * SIDE);

        for (int i = 0; i < SIDE; i++) {
            const int cell = row / CELL_SIDE * VX_COLOUR_GRID + i / CELL_SIDE;
            const int64_t sample = vx_plane_sample(plane, columns[i], y);

            sums[cell] += sample;
            squares[cell] += sample * sample;
        }
    }
    for (int i = 0; i < VX_COLOUR_CELLS; i++) {
        const double unit = 256.0 * COUNT;

        cells->means[i][component] = (double)sums[i] / unit - (component ? 128 : 0);
        cells->variances[i] += (double)(squares[i] * COUNT - sums[i] * sums[i]) / (unit * unit);
    }
}

void vx_colour_measure(VxColourCells *cells, const VxPlane *planes, int nb_planes)
{
    *cells = (VxColourCells){ 0 };
    for (int i = 0; i < nb_planes; i++)
        if (planes[i].width && planes[i].height)
            measure_plane(cells, &planes[i], i);
}

bool vx_colour_has_moved(const VxColourCells *before, const VxColourCells *after)
{
    int count = 0;

    for (int i = 0; i < VX_COLOUR_CELLS; i++)
        count += fabs(before->means[i][0] - after->means[i][0]) > 3;
    return count > VX_COLOUR_CELLS / 50;
}

double vx_colour_likeness(const VxColourCells *a, const VxColourCells *b)
{
    double sum_a = 0, sum_b = 0, aa = 0, bb = 0, ab = 0;

    for (int i = 0; i < VX_COLOUR_CELLS; i++) {
        const double x = a->means[i][0], y = b->means[i][0];

        sum_a += x;
        sum_b += y;
        aa += x * x;
        bb += y * y;
        ab += x * y;
    }
    aa -= sum_a * sum_a / VX_COLOUR_CELLS;
    bb -= sum_b * sum_b / VX_COLOUR_CELLS;
    ab -= sum_a * sum_b / VX_COLOUR_CELLS;
    return fmin(aa, bb) < ROUNDING * VX_COLOUR_CELLS ? 0 : ab / sqrt(aa * bb);
}

/* The shares of red and blue in luma. */
static void find_shares(int matrix, double *red, double *blue)
{
    const VxMatrix *known = vx_matrix(vx_matrix(matrix) ? matrix : VX_MATRIX_BT709);

    *red = known->red;
    *blue = known->blue;
}

static void to_rgb(double *colour, VxColourSpace space)
{
    const bool is_full = space.range == VMAFX_RANGE_FULL;
    const double luma = is_full ? colour[0] / 255 : (colour[0] - 16) / 219;
    const double u = colour[1] / (is_full ? 255 : 224), v = colour[2] / (is_full ? 255 : 224);
    double red, blue;

    find_shares(space.matrix, &red, &blue);
    colour[0] = luma + 2 * (1 - red) * v;
    colour[2] = luma + 2 * (1 - blue) * u;
    colour[1] = (luma - red * colour[0] - blue * colour[2]) / (1 - red - blue);
}

static void from_rgb(double *colour, VxColourSpace space)
{
    const bool is_full = space.range == VMAFX_RANGE_FULL;
    double red, blue, luma;

    find_shares(space.matrix, &red, &blue);
    luma = red * colour[0] + (1 - red - blue) * colour[1] + blue * colour[2];
    colour[1] = (colour[2] - luma) / (2 * (1 - blue)) * (is_full ? 255 : 224);
    colour[2] = (colour[0] - luma) / (2 * (1 - red)) * (is_full ? 255 : 224);
    colour[0] = is_full ? 255 * luma : 16 + 219 * luma;
}

static VxColourSpace space_number(int number)
{
    return (VxColourSpace){ matrices[number / 2],
                            number % 2 ? VMAFX_RANGE_FULL : VMAFX_RANGE_LIMITED };
}

static int number_of(VxColourSpace space)
{
    int index = 0;

    while (index < VX_COUNT(matrices) - 1 && matrices[index] != space.matrix)
        index++;
    return 2 * index + (space.range == VMAFX_RANGE_FULL);
}

static bool may_be_clipped(const double *colour)
{
    return colour[0] < 1 || colour[0] > 254 || fabs(colour[1]) > 126 || fabs(colour[2]) > 126;
}

static void clip_to_gamut(double *colour, VxColourSpace space)
{
    to_rgb(colour, space);
    for (int i = 0; i < 3; i++)
        colour[i] = fmin(fmax(colour[i], 0), 1);
    from_rgb(colour, space);
}

static void add_products(double products[NB_TERMS][NB_TERMS], const double *a, const double *b,
                         double weight)
{
    const double terms[NB_TERMS] = { 1, a[0], a[1], a[2], b[0], b[1], b[2] };

    for (int j = 0; j < NB_TERMS; j++)
        for (int k = 0; k < NB_TERMS; k++)
            products[j][k] += weight * terms[j] * terms[k];
}

void vx_colour_add(VxColourSums *sums, const VxColourCells *source, const VxColourCells *result)
{
    for (int i = 0; i < VX_COLOUR_CELLS; i++) {
        const double *a = source->means[i], *b = result->means[i];
        double weight = BUSY / (BUSY + fmax(source->variances[i], result->variances[i]));

        /* Such cells count only where there is nothing else, as in a black picture. */
        if (may_be_clipped(a) || may_be_clipped(b))
            weight /= 1000;
        add_products(sums->products, a, b, weight);
        for (int k = 0; k < VX_COUNT(sums->clipped); k++) {
            double colour[3] = { a[0], a[1], a[2] };

            clip_to_gamut(colour, space_number(k));
            add_products(sums->clipped[k], colour, b, weight);
        }
    }
}

static double error_of(const VxColourSums *sums, VxColourSpace from, VxColourSpace to,
                       int nb_components, bool is_clipped)
{
    const double(*products)[NB_TERMS] =
        is_clipped ? sums->clipped[number_of(from)] : sums->products;
    const double weight = products[ONE][ONE];
    double images[4][3] = { { 0 }, { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } }, error = 0;

    for (int i = 0; i < 4; i++) {
        to_rgb(images[i], from);
        from_rgb(images[i], to);
    }
    for (int c = 0; c < nb_components; c++) {
        double factors[NB_TERMS] = { [ONE] = images[0][c] }, darkening = 0;

        for (int i = SOURCE; i < RESULT; i++)
            factors[i] = images[i][c] - images[0][c];
        factors[RESULT + c] = -1;
        for (int j = 0; is_clipped && !c && j < NB_TERMS; j++)
            darkening += factors[j] * products[ONE][j] / weight;
        factors[ONE] -= fmin(fmax(darkening, 0), MOST_DARKENING);
        for (int j = 0; j < NB_TERMS; j++)
            for (int k = 0; k < NB_TERMS; k++)
                error += factors[j] * factors[k] * products[j][k];
    }
    return error / weight;
}

/* Gaussian elimination of the source's terms leaves the error of the best affine map. */
static double affine_error(const double given[NB_TERMS][NB_TERMS], int nb_components)
{
    const double weight = given[ONE][ONE];
    double products[NB_TERMS][NB_TERMS], error = 0;

    memcpy(products, given, sizeof(products));
    for (int pivot = ONE; pivot < RESULT; pivot++) {
        const double *row = products[pivot];

        if (row[pivot] < 1e-4 * weight)
            continue;
        for (int j = pivot + 1; j < NB_TERMS; j++)
            for (int k = pivot + 1; k < NB_TERMS; k++)
                products[j][k] -= row[j] * row[k] / row[pivot];
    }
    for (int c = 0; c < nb_components; c++)
        error += products[RESULT + c][RESULT + c];
    return error / weight;
}

static double least_error(const VxColourSums *sums, bool is_grey)
{
    double least = affine_error(sums->products, is_grey ? 1 : 3);

    for (int i = 0; !is_grey && i < VX_COUNT(sums->clipped); i++)
        least = fmin(least, affine_error(sums->clipped[i], 3));
    return least;
}

typedef struct Trial {
    const VxColourSums *sums;
    VxColourTags tags; /* with the matrices' families */
    double least_error;
} Trial;

static bool fits_clipped(const Trial *trial, VxColourSpace from, VxColourSpace to)
{
    return !trial->tags.is_grey && error_of(trial->sums, from, to, 3, true) + ROUNDING <
                                       error_of(trial->sums, from, to, 3, false);
}

static double excess_of(const Trial *trial, VxColourSpace from, VxColourSpace to)
{
    const double error =
        error_of(trial->sums, from, to, trial->tags.is_grey ? 1 : 3, fits_clipped(trial, from, to));

    return fmax(error - trial->least_error, 0) + ROUNDING;
}

static VmafxRange usual_range(VmafxRange tag)
{
    return tag == VMAFX_RANGE_FULL ? tag : VMAFX_RANGE_LIMITED;
}

/* The two priors are factors on a reading's error. From UNLIKELY on, it must also be exact. */
#define UNLIKELY 3.0

static double range_prior(const VxColourTags *tags, VmafxRange from, VmafxRange to)
{
    const VmafxRange source = usual_range(tags->source.range);

    if (from == source && to == usual_range(tags->result.range))
        return 1;
    if (tags->is_source_certain && from != source)
        return INFINITY;
    if (from == to)
        return from == source ? 2 : INFINITY;
    return 5;
}

static double matrix_prior(const VxColourTags *tags, int from, int to)
{
    const int source = tags->source.matrix, result = tags->result.matrix;
    const double rarity = from == VX_MATRIX_BT2020 || to == VX_MATRIX_BT2020 ? 1.5 : 1;

    if (from == to)
        return from == (source ? source : VX_MATRIX_BT709) ? 1 : INFINITY;
    if (tags->is_source_certain && from != source)
        return INFINITY;
    if (tags->is_source_certain && !result)
        return 1.2 * rarity * rarity;
    if (tags->is_grey && !tags->is_source_certain)
        return INFINITY;
    if (from == source && to == result)
        return 1.2;
    if ((from == source || to == result) && source != result)
        return UNLIKELY * rarity;
    return 4 * rarity;
}

/* What compression may add to a reading's error. Where no cell is calm, it can mimic any reading.
 */
static double allowance(const Trial *trial)
{
    const bool has_calm_cells = trial->sums->products[ONE][ONE] > VX_COLOUR_CELLS / 40.0;

    return has_calm_cells ? fmin(trial->least_error / 3, 4) : 0;
}

/* More contrast or saturation can come near a conversion, but does not meet it. */
static double cost_of(const Trial *trial, VxColourSpace from, VxColourSpace to)
{
    const double range = range_prior(&trial->tags, from.range, to.range);
    const double matrix = matrix_prior(&trial->tags, from.matrix, to.matrix);
    const double excess = excess_of(trial, from, to);

    if (fmax(range, matrix) >= UNLIKELY &&
        excess > 1.5 + excess_of(trial, from, from) / 100 + allowance(trial))
        return INFINITY;
    return excess * range * matrix;
}

static VmafxRange other_range(VmafxRange range)
{
    return range == VMAFX_RANGE_FULL ? VMAFX_RANGE_LIMITED : VMAFX_RANGE_FULL;
}

/* The rival of a conversion is none, and the rival of none is the likeliest conversion. */
static void weigh_rivals(const Trial *trial, VxColourVerdict *verdict)
{
    const VxColourSpace from = verdict->from, to = verdict->to;
    const double excess = excess_of(trial, from, to);
    VxColourSpace rival = { to.matrix, other_range(to.range) };

    verdict->is_clipped = fits_clipped(trial, from, to);
    /* Heavy compression does not only add noise, but also dulls the colours by about as much. */
    verdict->is_close = excess < 2 + 1.5 * trial->least_error;
    verdict->is_range_sure = excess_of(trial, from, rival) > SURE * excess;
    rival = (VxColourSpace){ from.matrix, to.range };
    if (from.matrix == to.matrix)
        rival.matrix = from.matrix == VX_MATRIX_BT601 ? VX_MATRIX_BT709 : VX_MATRIX_BT601;
    verdict->is_matrix_sure = excess_of(trial, from, rival) > SURE * excess ||
                              (trial->tags.is_grey && !trial->tags.is_source_certain);
}

VxColourVerdict vx_colour_judge(const VxColourSums *sums, const VxColourTags *tags)
{
    Trial trial = { sums, *tags, least_error(sums, tags->is_grey) };
    VxColourVerdict verdict = { 0 };
    double least = INFINITY;

    trial.tags.source.matrix = vx_matrix_family(tags->source.matrix);
    trial.tags.result.matrix = vx_matrix_family(tags->result.matrix);
    for (int i = 0; i < 2 * VX_COUNT(matrices); i++) {
        for (int k = 0; k < 2 * VX_COUNT(matrices); k++) {
            const double cost = cost_of(&trial, space_number(i), space_number(k));

            if (cost < least) {
                least = cost;
                verdict = (VxColourVerdict){ .from = space_number(i), .to = space_number(k) };
            }
        }
    }
    weigh_rivals(&trial, &verdict);
    return verdict;
}

typedef struct Spread {
    double mean, contrast, saturation;
} Spread;

static Spread spread_of(const VxColourSums *sums, int luma)
{
    const double weight = sums->products[ONE][ONE], mean = sums->products[ONE][luma] / weight;
    const double chroma = sums->products[luma + 1][luma + 1] + sums->products[luma + 2][luma + 2];

    return (Spread){ mean, sqrt(fmax(sums->products[luma][luma] / weight - mean * mean, 0)),
                     sqrt(chroma / weight) };
}

/* PQ puts SDR's white at 58% and lifts its shadows. A fade, which is pale too, leaves them black.
 */
static bool is_pq_of(Spread pq, Spread sdr)
{
    return sdr.contrast > 8 && sdr.saturation > 4 && pq.contrast < 0.7 * sdr.contrast &&
           pq.saturation < 0.55 * sdr.saturation && pq.mean < 160 &&
           pq.mean - (sdr.mean - 16) * pq.contrast / sdr.contrast > 28;
}

bool vx_colour_source_looks_like_pq(const VxColourSums *sums)
{
    return is_pq_of(spread_of(sums, SOURCE), spread_of(sums, RESULT));
}

bool vx_colour_result_looks_like_pq(const VxColourSums *sums)
{
    return is_pq_of(spread_of(sums, RESULT), spread_of(sums, SOURCE));
}
