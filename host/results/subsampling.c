/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/results/subsampling.h"

#include <math.h>
#include <stdio.h>

enum { LEFT_OUT, SCORED };

/* A smaller difference between a type's two shares moves a mean by well under a point. */
#define LEAST_DIFFERENCE 0.1

/* This is ln(6 / 0.01): three types, each too rare or too common, and a chance of 1% for all. */
#define LEAST_EVIDENCE 6.4

static double count_frames(const VxStats *stats, int use)
{
    double count = 0;

    for (int type = 0; type < VX_COUNT(stats->frame_types); type++)
        count += (double)stats->frame_types[type][use];
    return count;
}

/*
 * By Serfling's inequality, a share among n of N frames that are drawn at random lies this far
 * above the share among all with a probability of at most exp(-evidence), and likewise below.
 */
static double weigh_evidence(double difference, double nb_scored, double nb_frames)
{
    return 2 * nb_scored * difference * difference / (1 - (nb_scored - 1) / nb_frames);
}

static bool is_prime(int64_t number)
{
    for (int64_t divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0)
            return false;
    return true;
}

/* The usual runs of B-frames and intervals of keyframes have only the factors 2, 3 and 5. */
static int64_t choose_better_step(int subsample)
{
    int64_t step = subsample < 7 ? 7 : (int64_t)subsample + 1;

    while (!is_prime(step))
        step++;
    return step;
}

const char *vx_subsampling_warning(VxSubsamplingText *buffer, const VxStats *stats, int subsample)
{
    static const char letters[] = {
        [VMAFX_FRAME_I] = 'I', [VMAFX_FRAME_P] = 'P', [VMAFX_FRAME_B] = 'B'
    };
    const double nb_scored = count_frames(stats, SCORED);
    const double nb_frames = nb_scored + count_frames(stats, LEFT_OUT);
    double among_scored = 0, among_all = 0, difference = 0;
    char letter = 0;

    for (int type = VMAFX_FRAME_I; type <= VMAFX_FRAME_B && nb_scored; type++) {
        const double scored = (double)stats->frame_types[type][SCORED];
        const double all = scored + (double)stats->frame_types[type][LEFT_OUT];

        if (fabs(scored / nb_scored - all / nb_frames) <= difference)
            continue;
        among_scored = scored / nb_scored;
        among_all = all / nb_frames;
        difference = fabs(among_scored - among_all);
        letter = letters[type];
    }
    if (difference < LEAST_DIFFERENCE ||
        weigh_evidence(difference, nb_scored, nb_frames) < LEAST_EVIDENCE)
        return NULL;
    snprintf(buffer->text, sizeof(buffer->text),
             "n_subsample=%d is in step with the encode's frame types: %c-frames are %ld%% of the "
             "scored frames, but %ld%% of all, so the pooled scores are biased; use "
             "n_subsample=%" PRId64 ", or score every frame",
             subsample, letter, lround(100 * among_scored), lround(100 * among_all),
             choose_better_step(subsample));
    return buffer->text;
}
