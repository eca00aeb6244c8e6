/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * From a channel's two shrunk planes to its score, for every backend, in binary64.
 *
 * A team of threads does it: a block on the GPU, and one thread on the CPU. Each value is made by
 * one member in a fixed order, so the team's size cannot change a bit.
 *
 * The covariance C of the patches is brought to tridiagonal form T by reflections. A block y then
 * has the scale s = y' C^-1 y / 25 and the entropy log2 det(s C + noise), and with T both are short
 * recurrences.
 */

#ifndef VMAFX_KERNELS_SPEED_ENTROPY_H
#define VMAFX_KERNELS_SPEED_ENTROPY_H

#include <math.h>
#include <string.h>

#include "kernels/speed/speed.h"

#ifdef __CUDA_ARCH__
#define TEAM_RANK   ((int)threadIdx.x)
#define TEAM_SIZE   SPEED_THREADS
#define TEAM_MEET() __syncthreads()
#else
#define TEAM_RANK   0
#define TEAM_SIZE   1
#define TEAM_MEET() ((void)0)
#endif
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares i */
#define TEAM_FOR(i, begin, end) for (int i = (begin) + TEAM_RANK; (i) < (end); (i) += TEAM_SIZE)

#define SPEED_LOG2_2_PI_E      4.0941911703612822
#define SPEED_LEAST_EIGENVALUE 1e-6

/* What the team shares. */
typedef struct SpeedModel {
    /* C at first. Then row k holds reflection k, which is 1 - v v' on the dimensions after k. */
    double matrix[SPEED_DIMENSIONS][SPEED_DIMENSIONS];
    double diagonal[SPEED_DIMENSIONS], below[SPEED_DIMENSIONS]; /* T; below[0] is 0 */
    double vector[SPEED_DIMENSIONS], image[SPEED_DIMENSIONS];
} SpeedModel;

/* log2 of a positive, normal number, by the series of atanh. libm's differs between machines. */
VX_INLINE double speed_log2(double value)
{
    const int64_t root_half = 0x3fe6a09e667f3bcd, one_octave = (int64_t)1 << 52;
    int64_t bits, octaves;
    double t, sum = 0;

    memcpy(&bits, &value, sizeof(bits));
    octaves = (bits - root_half) >> 52;
    bits -= octaves * one_octave;
    memcpy(&value, &bits, sizeof(value));
    t = (value - 1) / (value + 1);
    VX_UNROLL
    for (int k = 21; k > 0; k -= 2)
        sum = sum * (t * t) + 1.0 / k;
    return (double)octaves + 2.8853900817779268 * t * sum;
}

/* The size of a shrunk plane, and of the part that is whole blocks. */
typedef struct SpeedShape {
    int width, height, columns, rows;
} SpeedShape;

VX_INLINE SpeedShape speed_shape(const SpeedSetup *setup)
{
    const int width = setup->width / SPEED_SHRINK, height = setup->height / SPEED_SHRINK;
    const SpeedShape shape = { width, height, width - width % SPEED_BLOCK,
                               height - height % SPEED_BLOCK };

    return shape;
}

/* Patches overlap: one starts at every position where it fits. */
VX_INLINE int speed_count_patches(SpeedShape shape)
{
    return (shape.columns - (SPEED_BLOCK - 1)) * (shape.rows - (SPEED_BLOCK - 1));
}

VX_INLINE void high_pass(float *detail, const float *shrunk, SpeedShape shape,
                         const SpeedFilter *filter)
{
    TEAM_FOR (i, 0, shape.rows * shape.columns) {
        const int x = i % shape.columns, y = i / shape.columns, radius = filter->radius;
        float smooth = 0;

        for (int j = 0; j <= 2 * radius; j++) {
            const float *column = shrunk + vx_mirror(x + j - radius, shape.width, SPEED_MIRROR);
            float sum = 0;

            for (int k = 0; k <= 2 * radius; k++)
                sum += filter->taps[k] *
                       column[vx_mirror(y + k - radius, shape.height, SPEED_MIRROR) * shape.width];
            smooth += filter->taps[j] * sum;
        }
        detail[i] = shrunk[y * shape.width + x] - smooth;
    }
    TEAM_MEET();
}

/* Shifts are numbered row by row from 0, which is no shift. A row has the offsets -4 to 4. */
#define SHIFT_ROW (2 * SPEED_BLOCK - 1)

/* For each shift, each row of a patch and each column: the sum of products down all patches. */
VX_INLINE void sum_columns(double *sums, const float *detail, SpeedShape shape)
{
    const int patch_rows = shape.rows - (SPEED_BLOCK - 1);

    TEAM_FOR (i, 0, (SPEED_SHIFTS + 1) * shape.columns) {
        const int shift = i / shape.columns, x = i % shape.columns;
        const bool is_mean = shift == SPEED_SHIFTS;
        const int down = is_mean ? 0 : (shift + SPEED_BLOCK - 1) / SHIFT_ROW;
        const int right = is_mean ? 0 : shift - down * SHIFT_ROW;
        double *out = sums + shift * SPEED_BLOCK * shape.columns + x;
        double before[SPEED_BLOCK], sum = 0;

        if (x + right < 0 || x + right >= shape.columns)
            continue;
        for (int y = 0; y < shape.rows - down; y++) {
            const float *at = detail + y * shape.columns + x;

            if (y < SPEED_BLOCK)
                before[y] = sum;
            sum += (double)*at * (is_mean ? 1 : at[down * shape.columns + right]);
            if (y + 1 >= patch_rows)
                out[(y + 1 - patch_rows) * shape.columns] = sum - before[y + 1 - patch_rows];
        }
    }
    TEAM_MEET();
}

/* The mean over all patches of element i's product at a shift. */
VX_INLINE double patch_mean(const double *sums, SpeedShape shape, int shift, int i)
{
    const double *row =
        sums + (shift * SPEED_BLOCK + i / SPEED_BLOCK) * shape.columns + i % SPEED_BLOCK;
    double sum = 0;

    for (int x = 0; x < shape.columns - (SPEED_BLOCK - 1); x++)
        sum += row[x];
    return sum / speed_count_patches(shape);
}

VX_INLINE void find_covariance(SpeedModel *model, const double *sums, SpeedShape shape)
{
    TEAM_FOR (i, 0, SPEED_DIMENSIONS)
        model->vector[i] = patch_mean(sums, shape, SPEED_SHIFTS, i);
    TEAM_MEET();
    TEAM_FOR (entry, 0, SPEED_DIMENSIONS * SPEED_DIMENSIONS) {
        const int i = entry / SPEED_DIMENSIONS, j = entry % SPEED_DIMENSIONS;
        const int shift =
            (j / SPEED_BLOCK - i / SPEED_BLOCK) * SHIFT_ROW + j % SPEED_BLOCK - i % SPEED_BLOCK;

        if (j >= i)
            model->matrix[i][j] = model->matrix[j][i] =
                patch_mean(sums, shape, shift, i) - model->vector[i] * model->vector[j];
    }
    TEAM_MEET();
}

/* Returns the dot product over the dimensions from `first` on. */
VX_INLINE double dot(const double *a, const double *b, int first)
{
    double sum = 0;

    for (int i = first; i < SPEED_DIMENSIONS; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Householder's step: it clears row and column k beyond the entry next to the diagonal. */
VX_INLINE void reflect(SpeedModel *model, int k)
{
    const int first = k + 1, size = SPEED_DIMENSIONS - first;
    double *row = model->matrix[k], *v = model->vector, *image = model->image;
    const double length = sqrt(dot(row, row, first)), kept = row[first] < 0 ? length : -length;
    const double half_square = kept * (kept - row[first]);
    const double unit = half_square > 0 ? 1 / sqrt(half_square) : 0;
    double along;

    TEAM_FOR (i, first, SPEED_DIMENSIONS)
        v[i] = (i == first ? row[i] - kept : row[i]) * unit;
    TEAM_MEET();
    TEAM_FOR (i, first, SPEED_DIMENSIONS) {
        image[i] = dot(model->matrix[i], v, first);
        row[i] = v[i];
    }
    TEAM_MEET();
    along = dot(image, v, first) / 2;
    TEAM_FOR (entry, 0, size * size) {
        const int i = first + entry / size, j = first + entry % size;

        model->matrix[i][j] -= v[i] * (image[j] - along * v[j]) + v[j] * (image[i] - along * v[i]);
    }
    if (TEAM_RANK == 0)
        model->below[first] = kept;
    TEAM_MEET();
}

VX_INLINE void tridiagonalise(SpeedModel *model)
{
    for (int k = 0; k < SPEED_DIMENSIONS - 1; k++)
        reflect(model, k);
    TEAM_FOR (i, 0, SPEED_DIMENSIONS)
        model->diagonal[i] = model->matrix[i][i];
    if (TEAM_RANK == 0)
        model->below[0] = 0;
    TEAM_MEET();
}

/* Pivot i of scale * T + offset, from the one before. Their product is its determinant. */
VX_INLINE double next_pivot(const SpeedModel *model, int i, double pivot, double scale,
                            double offset)
{
    const double below = scale * model->below[i];

    return scale * model->diagonal[i] + offset - below * below / pivot;
}

VX_INLINE bool is_degenerate(const SpeedModel *model)
{
    double pivot = 1;

    for (int i = 0; i < SPEED_DIMENSIONS && pivot > 0; i++)
        pivot = next_pivot(model, i, pivot, 1, -SPEED_LEAST_EIGENVALUE);
    return pivot <= 0;
}

VX_INLINE double block_scale(const SpeedModel *model, const float *corner, int pitch)
{
    double y[SPEED_DIMENSIONS], pivot = 1, rest = 0, sum = 0;

    for (int i = 0; i < SPEED_DIMENSIONS; i++)
        y[i] = corner[i / SPEED_BLOCK * pitch + i % SPEED_BLOCK];
    for (int k = 0; k < SPEED_DIMENSIONS - 1; k++) {
        const double along = dot(model->matrix[k], y, k + 1);

        for (int i = k + 1; i < SPEED_DIMENSIONS; i++)
            y[i] -= along * model->matrix[k][i];
    }
    for (int i = 0; i < SPEED_DIMENSIONS; i++) {
        rest = y[i] - model->below[i] / pivot * rest;
        pivot = next_pivot(model, i, pivot, 1, 0);
        sum += rest * rest / pivot;
    }
    return sum / SPEED_DIMENSIONS;
}

VX_INLINE double block_entropy(const SpeedModel *model, double scale, double noise)
{
    double pivot = 1, entropy = SPEED_DIMENSIONS * SPEED_LOG2_2_PI_E;

    /* Pivots are multiplied in groups, since the product of all could overflow. */
    for (int first = 0; first < SPEED_DIMENSIONS; first += SPEED_BLOCK) {
        double product = 1;

        for (int i = first; i < first + SPEED_BLOCK; i++)
            product *= pivot = next_pivot(model, i, pivot, scale, noise);
        entropy += speed_log2(product);
    }
    return entropy;
}

/* Finds the scales and entropies of one picture's blocks. Returns false if it is degenerate. */
VX_INLINE bool describe_blocks(const SpeedWork *work, SpeedModel *model, const SpeedSetup *setup,
                               int side)
{
    const SpeedShape shape = speed_shape(setup);
    const int across = shape.columns / SPEED_BLOCK;

    high_pass(work->detail, work->shrunk[side], shape, &setup->high_pass);
    sum_columns(work->column_sums, work->detail, shape);
    find_covariance(model, work->column_sums, shape);
    tridiagonalise(model);
    if (is_degenerate(model))
        return false;

    TEAM_FOR (i, 0, shape.rows / SPEED_BLOCK * across) {
        const double scale = block_scale(
            model, work->detail + SPEED_BLOCK * (i / across * shape.columns + i % across),
            shape.columns);

        work->scales[side][i] = (float)scale;
        for (int k = 0; k < setup->nb_observers; k++)
            work->entropies[side][k][i] =
                (float)block_entropy(model, scale, setup->observers[k].noise);
    }
    TEAM_MEET();
    return true;
}

/*
 * Every rounding here is libvmaf's. With equal planes, mode 5 gives a few millionths only because
 * one weight is rounded and the other is not, and the v1 models treat an exact 0 quite differently.
 */
VX_INLINE float block_difference(const SpeedObserver *observer, float ref_scale, float dis_scale,
                                 float ref_entropy, float dis_entropy)
{
    const double u = 1 + ref_scale, v = 1 + dis_scale,
                 mean = 1 + (double)(ref_scale + dis_scale) / 2;
    const double ref_weights[] = { u, u, v, mean, u, u, u };
    const double dis_weights[] = { v,
                                   u,
                                   v,
                                   mean,
                                   mean,
                                   1 + (0.75 * ref_scale + 0.25 * dis_scale),
                                   1 + (0.25 * ref_scale + 0.75 * dis_scale) };

    if (ref_entropy < observer->least_entropy && dis_entropy < observer->least_entropy)
        return 0;
    return fabsf((float)(ref_entropy * speed_log2(ref_weights[observer->weighting])) -
                 (float)(dis_entropy * speed_log2(dis_weights[observer->weighting])));
}

/* Sets one sum per observer. */
VX_INLINE void speed_score_channel(uint64_t *sums, const SpeedWork *work, SpeedModel *model,
                                   const SpeedSetup *setup)
{
    const SpeedShape shape = speed_shape(setup);
    const int nb_blocks = shape.columns * shape.rows / SPEED_DIMENSIONS;
    bool has_score = speed_count_patches(shape) > SPEED_DIMENSIONS;

    for (int side = 0; side < 2 && has_score; side++)
        has_score = describe_blocks(work, model, setup, side);
    for (int k = 0; k < setup->nb_observers; k++) {
        float *differences = work->entropies[0][k], score = 0;
        uint32_t bits;

        TEAM_FOR (i, 0, has_score ? nb_blocks : 0)
            differences[i] =
                block_difference(&setup->observers[k], work->scales[0][i], work->scales[1][i],
                                 work->entropies[0][k][i], work->entropies[1][k][i]);
        TEAM_MEET();
        if (TEAM_RANK != 0)
            continue;
        for (int i = 0; has_score && i < nb_blocks; i++)
            score += differences[i];
        score /= (float)nb_blocks;
        memcpy(&bits, &score, sizeof(bits));
        sums[k] = has_score ? bits : SPEED_VOID;
    }
}

#endif /* VMAFX_KERNELS_SPEED_ENTROPY_H */
