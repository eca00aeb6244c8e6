/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "vmafx_match.h"

/* FFmpeg's build turns it off for older GCCs, and beside a GPU these loops would then show. */
#ifndef __clang__
#pragma GCC optimize("tree-vectorize")
#endif

#define LEAST      3   /* pairs that say anything */
#define BLOCK_SPAN 240 /* reference frames, after which a block ends early */

/* Outlines have this deviation, unless their picture is flatter than FLAT, in 16-bit levels. */
#define DEVIATION   1000
#define FLAT        512
#define COARSE_BITS 5 /* dropped to measure it, so that the squares' sum fits */

/* Costs are squared distances between outlines. */
#define NOISE  (VMAFX_FINGERPRINT_SIZE * 4.0)
#define UNLIKE (VMAFX_FINGERPRINT_SIZE * 1.0 * DEVIATION * DEVIATION) /* a correlation of 0.5 */
#define ALIKE  (UNLIKE / 4)

/*
 * Of a cost to that of the better neighbour: from a trusted match to one that needs a second block.
 */
#define CERTAIN 0.1
#define SHARP   0.8

/* Of a cost to that of the pairs as they are. */
#define BETTER      0.6
#define MUCH_BETTER 0.3

/* A scene that says nothing is searched in one block of so many, which keeps the check cheap. */
#define PATIENCE 8

/* A fingerprint without its brightness and contrast, which an encode may have changed. */
typedef struct VmafxOutline {
    int16_t values[VMAFX_FINGERPRINT_SIZE];
    int64_t frame, reference_frame;
} Outline;

/* A guess at each distorted frame's partner. */
typedef struct Guess {
    int shift;
    bool by_index;
} Guess;

/* Means over the frames for which the guess can be tried, with NOISE added. */
typedef struct Fit {
    Guess guess;
    double cost, paired_cost;
    double blur; /* the cost over that of the better neighbour; 1 or more if nothing is known */
} Fit;

int ff_vmafx_match_init(VmafxMatcher *matcher, int reach, int offset, bool is_searching)
{
    *matcher = (VmafxMatcher){
        .reach = reach,
        .offset = offset,
        .is_searching = is_searching,
        .ring_size = 2 * (reach + 2) + BLOCK_SPAN + VMAFX_MATCH_BLOCK,
        .last_reference = -1,
    };
    if (!(matcher->references = malloc(2 * sizeof(Outline) * matcher->ring_size)))
        return -ENOMEM;
    matcher->distorted = matcher->references + matcher->ring_size;
    for (int i = 0; i < matcher->ring_size; i++)
        matcher->references[i].frame = -1;
    return 0;
}

static void make_outline(Outline *restrict outline, const VmafxFingerprint *restrict print)
{
    int32_t mean = 0, energy = 0;
    float gain;

    for (int i = 0; i < VMAFX_FINGERPRINT_SIZE; i++)
        mean += print->means[i];
    mean /= VMAFX_FINGERPRINT_SIZE;
    for (int i = 0; i < VMAFX_FINGERPRINT_SIZE; i++) {
        const int16_t coarse = (int16_t)((print->means[i] - mean) >> COARSE_BITS);

        energy += coarse * coarse;
    }
    gain =
        (float)(DEVIATION / sqrt((double)energy * (1 << 2 * COARSE_BITS) / VMAFX_FINGERPRINT_SIZE +
                                 FLAT * FLAT));
    for (int i = 0; i < VMAFX_FINGERPRINT_SIZE; i++)
        outline->values[i] = (int16_t)((float)(print->means[i] - mean) * gain);
}

/* No value exceeds 16 deviations, so a difference fits 16 bits and the sum 31. */
static int32_t distance(const Outline *a, const Outline *b)
{
    int32_t sum = 0;

    for (int i = 0; i < VMAFX_FINGERPRINT_SIZE; i++) {
        const int16_t difference = (int16_t)(a->values[i] - b->values[i]);

        sum += difference * difference;
    }
    return sum;
}

static const Outline *find_reference(const VmafxMatcher *matcher, int64_t frame)
{
    const Outline *slot = frame >= 0 ? &matcher->references[frame % matcher->ring_size] : NULL;

    return slot && slot->frame == frame ? slot : NULL;
}

static const Outline *pending(const VmafxMatcher *matcher, int64_t index)
{
    return &matcher->distorted[(matcher->nb_judged + index) % matcher->ring_size];
}

static Fit try_guess(const VmafxMatcher *matcher, int size, Guess guess)
{
    double sums[3] = { 0 }, paired_sum = 0;
    int count = 0;

    for (int i = 0; i < size; i++) {
        const Outline *dis = pending(matcher, i),
                      *paired = find_reference(matcher, dis->reference_frame);
        const int64_t frame =
            guess.by_index ? dis->frame + matcher->offset : dis->reference_frame + guess.shift;
        const Outline *around[] = { find_reference(matcher, frame - 1),
                                    find_reference(matcher, frame),
                                    find_reference(matcher, frame + 1) };

        if (!around[0] || !around[1] || !around[2])
            continue;
        for (int k = 0; k < 3; k++)
            sums[k] += distance(dis, around[k]) + NOISE;
        paired_sum += paired ? distance(dis, paired) + NOISE : UNLIKE;
        count++;
    }
    if (count < LEAST)
        return (Fit){ guess, INFINITY, 0, INFINITY };
    return (Fit){ guess, sums[1] / count, paired_sum / count, sums[1] / fmin(sums[0], sums[2]) };
}

static double quick_cost(const VmafxMatcher *matcher, int size, int shift)
{
    double sum = 0;
    int count = 0;

    for (int i = 0; i < size; i++) {
        const Outline *dis = pending(matcher, i);
        const Outline *ref = find_reference(matcher, dis->reference_frame + shift);

        sum += ref ? distance(dis, ref) + NOISE : 0;
        count += ref != NULL;
    }
    return count >= LEAST ? sum / count : INFINITY;
}

/* In a loop, several shifts fit. The shortest wins, unless another is clearly better. */
static Fit find_best_shift(const VmafxMatcher *matcher, int size)
{
    double least = quick_cost(matcher, size, 0);
    int best = 0;

    for (int i = 1; i <= 2 * matcher->reach; i++) {
        const int shift = i % 2 ? i / 2 + 1 : -i / 2;
        const double cost = quick_cost(matcher, size, shift);

        if (cost < (abs(shift - best) == 1 ? 1 : 0.9) * least) {
            least = cost;
            best = shift;
        }
    }
    return try_guess(matcher, size, (Guess){ .shift = best });
}

static bool is_sharp(const Fit *fit)
{
    return fit->blur < SHARP && fit->cost < ALIKE;
}

/* An encoder that lags behind slow motion also fits other frames better, but not sharply. */
static bool is_better(const VmafxMatcher *matcher, const Fit *fit)
{
    if (is_sharp(fit))
        return fit->cost < BETTER * fit->paired_cost;
    return !matcher->is_searching && !matcher->nb_matched && !fit->guess.by_index &&
           fit->blur < 1 && fit->cost < fmin(MUCH_BETTER * fit->paired_cost, ALIKE);
}

static void suspect(VmafxMatcher *matcher, const Fit *fit)
{
    const VmafxMismatch *earlier = matcher->has_suspicion ? &matcher->mismatch : NULL;
    VmafxMismatch found = {
        .frame = pending(matcher, 0)->frame,
        .shift = fit->guess.shift,
        .is_sharp = is_sharp(fit),
        .by_index = fit->guess.by_index,
        .after_match = matcher->nb_matched,
    };
    /* Pairs that drift apart have a new shift in each block. */
    const bool again = earlier && (abs(earlier->shift - found.shift) <= !found.is_sharp ||
                                   (found.is_sharp && !matcher->is_searching));

    if (again)
        found.frame = earlier->frame;
    matcher->has_mismatch = again || fit->blur < CERTAIN;
    matcher->has_suspicion = true;
    matcher->mismatch = found;
}

static void search_block(VmafxMatcher *matcher, int size, const Fit *paired)
{
    const Fit indexed = try_guess(matcher, size, (Guess){ .by_index = true });
    const Fit shifted = find_best_shift(matcher, size);
    const bool seemed_matched = matcher->seemed_matched;

    matcher->seemed_matched = false;
    if (!matcher->is_searching && is_better(matcher, &indexed) && indexed.cost <= shifted.cost) {
        suspect(matcher, &indexed);
    } else if (is_better(matcher, &shifted)) {
        suspect(matcher, &shifted);
    } else {
        matcher->has_suspicion = false;
        matcher->seemed_matched = is_sharp(paired);
        matcher->nb_matched += matcher->seemed_matched && seemed_matched;
        matcher->nb_to_skip =
            matcher->is_searching || matcher->nb_blocks < PATIENCE ? 0 : PATIENCE - 1;
        matcher->skipped_cost = paired->cost;
    }
}

/* Returns false if it has to wait for more of the reference. */
static bool judge_block(VmafxMatcher *matcher, int size, int64_t frames_ahead)
{
    Fit paired;

    if (frames_ahead < 1)
        return false;
    paired = try_guess(matcher, size, (Guess){ 0 });
    if (is_sharp(&paired) && (matcher->nb_matched || paired.blur < CERTAIN)) {
        matcher->nb_matched++;
        matcher->has_suspicion = false;
    } else if (matcher->nb_to_skip && paired.blur < 1 / SHARP &&
               paired.cost < 2 * matcher->skipped_cost) {
        matcher->nb_to_skip--;
    } else if (frames_ahead > matcher->reach) {
        search_block(matcher, size, &paired);
    } else {
        return false;
    }
    matcher->nb_unlike += isfinite(paired.cost) && paired.cost > UNLIKE;
    matcher->nb_blocks += isfinite(paired.cost);
    matcher->nb_judged += size;
    return true;
}

/* Of the next block, or 0 if more pairs may still join it. */
static int block_size(const VmafxMatcher *matcher, bool is_last)
{
    const int64_t count = matcher->nb_distorted - matcher->nb_judged;
    int64_t end;
    int size = 0;

    if (!count || matcher->has_mismatch)
        return 0;
    end = pending(matcher, 0)->reference_frame + BLOCK_SPAN;
    if (count < VMAFX_MATCH_BLOCK && !is_last && matcher->last_reference < end)
        return 0;
    while (size < VMAFX_MATCH_BLOCK && size < count &&
           pending(matcher, size)->reference_frame < end)
        size++;
    return size;
}

static void judge_blocks(VmafxMatcher *matcher)
{
    int size;

    do
        size = block_size(matcher, false);
    while (size && (!matcher->is_searching || !matcher->nb_matched) &&
           judge_block(matcher, size,
                       matcher->last_reference - pending(matcher, size - 1)->reference_frame));
}

void ff_vmafx_match_add_reference(VmafxMatcher *matcher, int64_t frame,
                                  const VmafxFingerprint *print)
{
    Outline *outline = &matcher->references[frame % matcher->ring_size];

    if (frame <= matcher->last_reference || matcher->has_mismatch)
        return;
    make_outline(outline, print);
    outline->frame = matcher->last_reference = frame;
    judge_blocks(matcher);
}

void ff_vmafx_match_add_pair(VmafxMatcher *matcher, const VmafxOrigin *origin,
                             const VmafxFingerprint *distorted)
{
    const int64_t count = matcher->nb_distorted - matcher->nb_judged;
    Outline *outline = &matcher->distorted[matcher->nb_distorted % matcher->ring_size];

    /* One pair for each reference frame is enough, and bounds those that wait. */
    if (matcher->has_mismatch || count == matcher->ring_size ||
        (count && pending(matcher, count - 1)->reference_frame == origin->reference_frame))
        return;
    make_outline(outline, distorted);
    outline->frame = origin->frame;
    outline->reference_frame = origin->reference_frame;
    matcher->nb_distorted++;
    judge_blocks(matcher);
}

bool ff_vmafx_match_is_waiting(const VmafxMatcher *matcher)
{
    return block_size(matcher, false);
}

void ff_vmafx_match_flush(VmafxMatcher *matcher, bool all)
{
    int size;

    while ((size = block_size(matcher, all)) >= (all ? LEAST : 1))
        judge_block(matcher, size, INT64_MAX);

    /* No second block can come to bear out the last one. */
    if (all && !matcher->has_mismatch) {
        matcher->has_mismatch = matcher->has_suspicion && matcher->mismatch.is_sharp;
        matcher->nb_matched += matcher->seemed_matched;
    }
}

void ff_vmafx_match_free(VmafxMatcher *matcher)
{
    free(matcher->references);
    matcher->references = NULL;
}
