/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * SpEED, spatial efficient entropic differencing, on the two chroma planes.
 *
 * A plane is prescaled, shrunk 16 times and high-passed, in binary32 and bit for bit as in libvmaf.
 * Its 5 x 5 blocks are then taken as one Gaussian distribution times a scale per block, which gives
 * each block an entropy (speed_entropy.h). The score is the mean difference of weighted entropies.
 */

#ifndef VMAFX_KERNELS_SPEED_H
#define VMAFX_KERNELS_SPEED_H

#include "kernels/batch.h"
#include "kernels/strip.h"

#define SPEED_SHRINK            16
#define SPEED_BLOCK             5
#define SPEED_DIMENSIONS        (SPEED_BLOCK * SPEED_BLOCK)
#define SPEED_CHANNELS          2
#define SPEED_MAX_TAPS          35
#define SPEED_MAX_PRESCALE_TAPS 9
#define SPEED_MAX_OBSERVERS     4 /* in one pass */
#define SPEED_MIRROR            VX_MIRROR_PLAIN

/* A channel has one sum per observer: its score's bits, or this if it has no score. */
#define SPEED_VOID ((uint64_t)1 << 32)

typedef struct SpeedFilter {
    int radius;
    float taps[SPEED_MAX_TAPS];
} SpeedFilter;

typedef struct SpeedTap {
    int32_t index;
    float weight;
} SpeedTap;

/* An observer is one set of the options that affect only the entropies. */
typedef struct SpeedObserver {
    float noise, least_entropy;
    int weighting;
} SpeedObserver;

typedef struct SpeedSetup {
    int width, height;      /* after prescaling */
    int nb_prescale_taps;   /* along each axis; 0 if the size stays */
    bool normalise_weights; /* of prescaling */
    SpeedFilter low_pass, high_pass;
    SpeedObserver observers[SPEED_MAX_OBSERVERS];
    int nb_observers;
} SpeedSetup;

/* Converts a 16-bit sample to 8-bit units, centred on 0. */
VX_INLINE float speed_level(unsigned sample)
{
    return (float)sample * (1.0f / 256) - 128;
}

/* A prescaled sample. The taps are those of each column, and then those of each row. */
VX_INLINE float speed_prescaled(const SpeedSetup *setup, const SpeedTap *taps, const VxPlane *plane,
                                int x, int y)
{
    const int count = setup->nb_prescale_taps;
    const SpeedTap *columns = taps + x * count, *rows = taps + (setup->width + y) * count;
    float sum = 0, weights = 0;

    for (int i = 0; i < count; i++) {
        for (int j = 0; j < count; j++) {
            const float weight = columns[j].weight * rows[i].weight;

            sum += speed_level(vx_plane_sample(plane, columns[j].index, rows[i].index)) * weight;
            weights += weight;
        }
    }
    return setup->normalise_weights ? sum / weights : sum;
}

/* Where tap k of a shrunk sample lies on a prescaled axis. */
VX_INLINE int speed_source(const SpeedSetup *setup, int index, int k, int length)
{
    return vx_mirror(SPEED_SHRINK * index + k - setup->low_pass.radius, length, SPEED_MIRROR);
}

/* The vertical pass for one prescaled column of a shrunk row. */
VX_INLINE float speed_column(const SpeedSetup *setup, const SpeedTap *taps, const VxPlane *plane,
                             int x, int row)
{
    float sum = 0;

    for (int k = 0; k <= 2 * setup->low_pass.radius; k++) {
        const int y = speed_source(setup, row, k, setup->height);

        sum += setup->low_pass.taps[k] * (setup->nb_prescale_taps
                                              ? speed_prescaled(setup, taps, plane, x, y)
                                              : speed_level(vx_plane_sample(plane, x, y)));
    }
    return sum;
}

VX_INLINE float speed_filter(const SpeedFilter *filter, const float *values)
{
    float sum = 0;

    for (int k = 0; k <= 2 * filter->radius; k++)
        sum += filter->taps[k] * values[k];
    return sum;
}

/*
 * The number of shifts at which patches are correlated with themselves. One further row of sums
 * gives their mean.
 */
#define SPEED_SHIFTS (2 * SPEED_BLOCK * (SPEED_BLOCK - 1) + 1)

/* The memory of one channel. */
typedef struct SpeedWork {
    float *shrunk[2], *detail;
    double *column_sums;
    float *scales[2], *entropies[2][SPEED_MAX_OBSERVERS];
} SpeedWork;

VX_INLINE SpeedWork speed_take_work(VxArena *arena, const SpeedSetup *setup)
{
    const size_t width = setup->width / SPEED_SHRINK, height = setup->height / SPEED_SHRINK;
    const size_t block_bytes = width / SPEED_BLOCK * (height / SPEED_BLOCK) * sizeof(float);
    SpeedWork work;

    work.detail = (float *)vx_arena_take(arena, width * height * sizeof(float));
    work.column_sums =
        (double *)vx_arena_take(arena, (SPEED_SHIFTS + 1) * SPEED_BLOCK * width * sizeof(double));
    for (int side = 0; side < 2; side++) {
        work.shrunk[side] = (float *)vx_arena_take(arena, width * height * sizeof(float));
        work.scales[side] = (float *)vx_arena_take(arena, block_bytes);
        for (int i = 0; i < SPEED_MAX_OBSERVERS; i++)
            work.entropies[side][i] = (float *)vx_arena_take(arena, block_bytes);
    }
    return work;
}

/* CPU kernels, on padded rows */

/* Turns samples into levels. */
typedef void SpeedConvert(float *dst, const uint16_t *samples, int width);

/* Adds a row times a weight. */
typedef void SpeedAccumulate(float *sums, const float *row, float weight, int width);

/* A row of speed_prescaled(), from the levels of the rows under its taps. */
typedef void SpeedPrescale(float *dst, const float *const *rows, const SpeedSetup *setup,
                           const SpeedTap *taps, int y);

SpeedConvert VX_VERSIONS(vx_speed_convert);
SpeedAccumulate VX_VERSIONS(vx_speed_accumulate);
SpeedPrescale VX_VERSIONS(vx_speed_prescale);

/* CUDA kernels: one shrinks all four planes, and in the other a block scores a channel */

#define SPEED_THREADS 256

VX_INLINE int speed_block_samples(const SpeedSetup *setup)
{
    return SPEED_THREADS / (2 * setup->low_pass.radius + 1);
}

typedef struct SpeedKernelArgs {
    VxBatchPlanes planes[SPEED_CHANNELS][2];
    VxBatchSums sums;
    SpeedSetup setup;
    const SpeedTap *taps;
    uint8_t *scratch;
    size_t work_size; /* of a channel */
} SpeedKernelArgs;

#endif /* VMAFX_KERNELS_SPEED_H */
