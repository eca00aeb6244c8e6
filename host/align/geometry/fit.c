/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/align/geometry/fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "host/align/geometry/tile.h"

/*
 * The errors of neighbouring tiles are alike, and so are those of one place at different times. So
 * the exactness is judged by leaving out whole regions, of which there are so many along an axis.
 */
#define REGIONS 6

/* Steps end once they are below this share of the distance between samples. */
#define SMALL_STEP 0.02

/* No tile counts as cleaner than this share of the mean noise, plus the noise of rounding. */
#define MIN_RELATIVE_NOISE 0.2
#define ROUNDING_NOISE     0.002

/* Blurred samples are not independent: about so many of them count as one. */
#define SAMPLES_PER_FREEDOM 4

/* The unknowns are the displacements of the box's left, right, top and bottom, in samples. */
typedef struct Equations {
    double matrix[VX_NB_SIDES][VX_NB_SIDES], vector[VX_NB_SIDES];
} Equations;

/* The tiles along one axis. */
typedef struct Layout {
    VxGrid grid; /* of the first */
    int count;
    double stride;
} Layout;

struct VxFitter {
    VxScratch scratch;
    VxTileBuffers buffers;
    int nb_tiles;
    VxTile tiles[VX_MAX_TILES];
    int regions[VX_MAX_TILES];
};

VxFitter *vx_fitter_alloc(void)
{
    return calloc(1, sizeof(VxFitter));
}

int vx_fitter_close(VxFitter *fitter)
{
    const int ret = vx_scratch_close(&fitter->scratch);

    free(fitter);
    return ret;
}

VxScratch *vx_fitter_scratch(VxFitter *fitter)
{
    return &fitter->scratch;
}

static void lay_out(const VxFitTask *task, const VxMapping *mapping, Layout layouts[2])
{
    const int max_tiles = vx_min(task->max_tiles, VX_MAX_TILES / task->nb_pairs);
    int samples[2], tile_size = VX_MAX_TILE_SIZE;

    for (int axis = 0; axis < 2; axis++) {
        const double length = vx_span_length(task->box[axis]);
        const double step = fmin(task->step * vx_coarse_pixel(mapping->axes[axis]), length / 11.5);

        /* A tile has a rim of one sample, which must keep a sample's distance from the edge. */
        samples[axis] = (int)(length / step) - 3;
        layouts[axis].grid = (VxGrid){ .step = step, .blur = 1.2 * step };
    }
    /* Small tiles are slower, but tell more about the errors. */
    if ((int64_t)samples[0] * samples[1] <= max_tiles * tile_size * tile_size / 4)
        tile_size /= 2;
    for (int axis = 0; axis < 2; axis++)
        layouts[axis].count = (samples[axis] + tile_size - 1) / tile_size;
    while ((int64_t)layouts[0].count * layouts[1].count > max_tiles)
        layouts[layouts[1].count > layouts[0].count].count--;

    for (int axis = 0; axis < 2; axis++) {
        Layout *layout = &layouts[axis];
        VxGrid *grid = &layout->grid;
        const int share = (samples[axis] / layout->count + 3) & ~3;
        const int size = vx_min(vx_min(share, tile_size), samples[axis] & ~3);
        const double slack = vx_span_length(task->box[axis]) - (size + 3) * grid->step;

        grid->count = size + 2;
        grid->limits = task->box[axis];
        grid->first = task->box[axis].start + grid->step + (layout->count > 1 ? 0 : slack / 2);
        layout->stride = slack / vx_max(layout->count - 1, 1);
    }
}

static void measure_tiles(VxFitter *fitter, const VxFitTask *task, const Layout layouts[2],
                          const VxMapping *mapping, bool with_slopes)
{
    fitter->nb_tiles = 0;
    for (int pair = 0; pair < task->nb_pairs; pair++)
        for (int y = 0; y < layouts[1].count; y++)
            for (int x = 0; x < layouts[0].count; x++) {
                VxGrid grid[2] = { layouts[0].grid, layouts[1].grid };

                grid[0].first += x * layouts[0].stride;
                grid[1].first += y * layouts[1].stride;
                fitter->regions[fitter->nb_tiles] =
                    y * REGIONS / layouts[1].count * REGIONS + x * REGIONS / layouts[0].count;
                fitter->tiles[fitter->nb_tiles++] =
                    vx_tile_measure(&fitter->scratch, &fitter->buffers, &task->pairs[pair], mapping,
                                    grid, with_slopes);
            }
}

static void pool_residual(const VxFitter *fitter, VxEstimate *estimate)
{
    double distorted = 0, reference = 0, product = 0;

    for (int i = 0; i < fitter->nb_tiles; i++) {
        distorted += fitter->tiles[i].distorted;
        reference += fitter->tiles[i].reference;
        product += fitter->tiles[i].product;
    }
    estimate->detail = fmin(distorted, reference) / fitter->nb_tiles;
    estimate->residual = product > 0 ? fmax(1 - product * product / (distorted * reference), 0) : 1;
}

static double tile_noise(const VxTile *tile)
{
    if (tile->product <= 0)
        return tile->distorted;
    return fmax(tile->distorted - tile->product * tile->product / tile->reference, 0);
}

/*
 * Each tile has a gain of its own, and counts less the worse it fits. So a logo or a ruined block
 * does little harm. `agreement` gets the share of the reference's slopes that the encode has too.
 */
static void gather(const VxFitter *fitter, Equations regions[], double agreement[2])
{
    double least_noise = 0, shared[2] = { 0 }, all[2] = { 0 };

    for (int i = 0; i < fitter->nb_tiles; i++)
        least_noise += tile_noise(&fitter->tiles[i]);
    least_noise = MIN_RELATIVE_NOISE * least_noise / fitter->nb_tiles + ROUNDING_NOISE;

    for (int t = 0; t < fitter->nb_tiles; t++) {
        const VxTile *tile = &fitter->tiles[t];
        Equations *sums = &regions[fitter->regions[t]];
        double gain, weight;

        if (tile->product <= 0)
            continue;
        gain = sqrt(tile->distorted / tile->reference);
        weight = tile->product * tile->product / (tile->distorted * tile->reference);
        weight *= tile->nb_samples / (SAMPLES_PER_FREEDOM * (tile_noise(tile) + least_noise));
        for (int i = 0; i < VX_NB_SIDES; i++) {
            const double share = tile->with_reference[i] / tile->reference;

            sums->vector[i] += weight * gain * (tile->with_distorted[i] - share * tile->product);
            for (int j = 0; j < VX_NB_SIDES; j++)
                sums->matrix[i][j] +=
                    weight * gain * gain * (tile->slopes[i][j] - share * tile->with_reference[j]);
        }
        for (int axis = 0; axis < 2; axis++) {
            const int i = 2 * axis;

            shared[axis] += weight * gain * tile->shared_slopes[axis];
            all[axis] +=
                weight * gain * gain *
                (tile->slopes[i][i] + 2 * tile->slopes[i][i + 1] + tile->slopes[i + 1][i + 1]);
        }
    }
    for (int axis = 0; axis < 2; axis++)
        agreement[axis] = all[axis] > 0 ? fmin(shared[axis] / all[axis], 1) : 0;
}

static void add_equations(Equations *sums, const Equations *other, double sign)
{
    for (int i = 0; i < VX_NB_SIDES; i++) {
        sums->vector[i] += sign * other->vector[i];
        for (int j = 0; j < VX_NB_SIDES; j++)
            sums->matrix[i][j] += sign * other->matrix[i][j];
    }
}

/* Replaces the matrix, which is positive definite, by its inverse and the vector by the solution.
 */
static void solve(Equations *equations)
{
    double(*m)[VX_NB_SIDES] = equations->matrix, *v = equations->vector;

    for (int k = 0; k < VX_NB_SIDES; k++) {
        const double inverse = 1 / fmax(m[k][k], 1e-6);

        m[k][k] = 1;
        v[k] *= inverse;
        for (int j = 0; j < VX_NB_SIDES; j++)
            m[k][j] *= inverse;
        for (int i = 0; i < VX_NB_SIDES; i++) {
            const double factor = m[i][k];

            if (i == k)
                continue;
            m[i][k] = 0;
            v[i] -= factor * v[k];
            for (int j = 0; j < VX_NB_SIDES; j++)
                m[i][j] -= factor * m[k][j];
        }
    }
}

/* Adds the jackknife's covariance to that in the solution's matrix. */
static void add_scatter(Equations *solution, const Equations *total, const Equations regions[])
{
    for (int region = 0; region < REGIONS * REGIONS; region++) {
        Equations rest = *total;

        if (regions[region].matrix[0][0] == 0 && regions[region].matrix[2][2] == 0)
            continue;
        add_equations(&rest, &regions[region], -1);
        solve(&rest);
        for (int i = 0; i < VX_NB_SIDES; i++)
            for (int j = 0; j < VX_NB_SIDES; j++)
                solution->matrix[i][j] +=
                    (rest.vector[i] - solution->vector[i]) * (rest.vector[j] - solution->vector[j]);
    }
}

/* Returns the largest displacement, in samples. */
static double take_step(const VxFitter *fitter, const Layout layouts[2], VxEstimate *estimate)
{
    Equations regions[REGIONS * REGIONS] = { 0 }, total = { 0 }, solution;
    double agreement[2], largest = 0;

    gather(fitter, regions, agreement);
    for (int region = 0; region < REGIONS * REGIONS; region++)
        add_equations(&total, &regions[region], 1);
    /* A side that the content does not fix stays where it is, with an error of ten samples. */
    for (int i = 0; i < VX_NB_SIDES; i++)
        total.matrix[i][i] += 0.01;
    solution = total;
    solve(&solution);
    add_scatter(&solution, &total, regions);

    for (int axis = 0; axis < 2; axis++) {
        const VxGrid *grid = &layouts[axis].grid;
        const int i = 2 * axis;
        /* Detail that the encode has lost makes the equations look stiffer than they are. */
        const double boost = 1 / fmax(agreement[axis], 0.6);
        const double unit = grid->step / fmax(agreement[axis], 0.02);
        const double start = fmax(fmin(boost * solution.vector[i], 1), -1);
        const double end = fmax(fmin(boost * solution.vector[i + 1], 1), -1);
        VxAxisMap *map = &estimate->mapping.axes[axis];

        *map = vx_map_spans(
            grid->limits, (VxSpan){ vx_to_reference(*map, grid->limits.start + start * grid->step),
                                    vx_to_reference(*map, grid->limits.end + end * grid->step) });
        estimate->errors[axis] = (VxAxisError){
            .span = grid->limits,
            .start = solution.matrix[i][i] * unit * unit,
            .end = solution.matrix[i + 1][i + 1] * unit * unit,
            .both = solution.matrix[i][i + 1] * unit * unit,
        };
        largest = fmax(largest, fmax(fabs(start), fabs(end)));
    }
    return largest;
}

VxEstimate vx_fit(VxFitter *fitter, const VxFitTask *task, VxMapping start, int max_steps)
{
    VxEstimate estimate = { .mapping = start };
    Layout layouts[2];

    lay_out(task, &start, layouts);
    do {
        measure_tiles(fitter, task, layouts, &estimate.mapping, max_steps > 0);
        pool_residual(fitter, &estimate);
    } while (max_steps > 0 && take_step(fitter, layouts, &estimate) > SMALL_STEP && --max_steps);
    return estimate;
}

double vx_fit_step(const VxSpan box[2], const VxMapping *mapping, int nb_samples)
{
    double area = 1;

    for (int axis = 0; axis < 2; axis++)
        area *= vx_span_length(box[axis]) / vx_coarse_pixel(mapping->axes[axis]);
    return fmax(sqrt(area / nb_samples), 1);
}

double vx_estimate_deviation(const VxEstimate *estimate, int axis)
{
    const VxAxisError *error = &estimate->errors[axis];

    return sqrt(fmax(error->start, error->end)) / vx_coarse_pixel(estimate->mapping.axes[axis]);
}

double vx_map_distance(VxAxisMap a, VxAxisMap b, VxSpan span)
{
    const double start = vx_to_reference(a, span.start) - vx_to_reference(b, span.start);
    const double end = vx_to_reference(a, span.end) - vx_to_reference(b, span.end);

    return fmax(fabs(start), fabs(end)) / a.scale;
}
