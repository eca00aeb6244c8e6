/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/content_check.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

/* GCC before 12 does not vectorise at -O2, and beside a GPU these loops would then take time. */
#ifndef __clang__
#pragma GCC optimize("tree-vectorize")
#endif

#define LEAST      3   /* pairs; fewer prove nothing */
#define BLOCK_SPAN 240 /* reference frames, after which a block ends early */

/* Outlines are scaled to this standard deviation, or less if the picture's is near FLAT or below.
 */
#define DEVIATION   1000
#define FLAT        512 /* in 16-bit levels */
#define COARSE_BITS 5   /* are dropped for measuring it, so that the sum fits 31 bits */

/* Costs are squared distances between outlines. */
#define NOISE  (VMAFX_FINGERPRINT_SIZE * 4.0)
#define UNLIKE (VMAFX_FINGERPRINT_SIZE * 1.0 * DEVIATION * DEVIATION) /* a correlation of 0.5 */
#define ALIKE  (UNLIKE / 4)

/* Limits on a fit's blur. One block is proof below CERTAIN; below SHARP a second must agree. */
#define CERTAIN 0.1
#define SHARP   0.8

/* Limits on a fit's cost, as a share of the cost of the pairs as they are. */
#define BETTER      0.6
#define MUCH_BETTER 0.3

/* In a scene that proves nothing, only one block in so many is searched, to save time. */
#define PATIENCE 8

/* A fingerprint without its brightness and contrast, which an encode may have changed. */
typedef struct VxOutline {
    int16_t values[VMAFX_FINGERPRINT_SIZE];
    int64_t frame, reference_frame;
} Outline;

/* A guess at each distorted frame's partner. */
typedef struct Guess {
    int shift;
    bool by_index;
} Guess;

/* How well a guess fits. Costs are means over the frames that it can be tried on, plus NOISE. */
typedef struct Fit {
    Guess guess;
    double cost, paired_cost;
    double blur; /* the cost divided by that of the better of the two next shifts */
} Fit;

int vx_content_check_init(VxContentCheck *check, int reach, int offset, bool is_searching)
{
    *check = (VxContentCheck){
        .reach = reach,
        .offset = offset,
        .is_searching = is_searching,
        .ring_size = 2 * (reach + 2) + BLOCK_SPAN + VX_CHECK_BLOCK,
        .last_reference = -1,
    };
    if (!(check->references = malloc(2 * sizeof(Outline) * check->ring_size)))
        return -ENOMEM;
    check->distorted = check->references + check->ring_size;
    for (int i = 0; i < check->ring_size; i++)
        check->references[i].frame = -1;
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

static const Outline *find_reference(const VxContentCheck *check, int64_t frame)
{
    const Outline *slot = frame >= 0 ? &check->references[frame % check->ring_size] : NULL;

    return slot && slot->frame == frame ? slot : NULL;
}

static const Outline *pending(const VxContentCheck *check, int64_t index)
{
    return &check->distorted[(check->nb_judged + index) % check->ring_size];
}

static Fit try_guess(const VxContentCheck *check, int size, Guess guess)
{
    double sums[3] = { 0 }, paired_sum = 0;
    int count = 0;

    for (int i = 0; i < size; i++) {
        const Outline *dis = pending(check, i),
                      *paired = find_reference(check, dis->reference_frame);
        const int64_t frame =
            guess.by_index ? dis->frame + check->offset : dis->reference_frame + guess.shift;
        const Outline *around[] = { find_reference(check, frame - 1), find_reference(check, frame),
                                    find_reference(check, frame + 1) };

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

static double quick_cost(const VxContentCheck *check, int size, int shift)
{
    double sum = 0;
    int count = 0;

    for (int i = 0; i < size; i++) {
        const Outline *dis = pending(check, i);
        const Outline *ref = find_reference(check, dis->reference_frame + shift);

        sum += ref ? distance(dis, ref) + NOISE : 0;
        count += ref != NULL;
    }
    return count >= LEAST ? sum / count : INFINITY;
}

/* In a clip that repeats, several shifts fit. The shortest wins, unless another is clearly better.
 */
static Fit find_best_shift(const VxContentCheck *check, int size)
{
    double least = quick_cost(check, size, 0);
    int best = 0;

    for (int i = 1; i <= 2 * check->reach; i++) {
        const int shift = i % 2 ? i / 2 + 1 : -i / 2;
        const double cost = quick_cost(check, size, shift);

        if (cost < (abs(shift - best) == 1 ? 1 : 0.9) * least) {
            least = cost;
            best = shift;
        }
    }
    return try_guess(check, size, (Guess){ .shift = best });
}

static bool is_sharp(const Fit *fit)
{
    return fit->blur < SHARP && fit->cost < ALIKE;
}

/* An encoder that lags behind slow motion also fits other frames better, but not sharply. */
static bool is_better(const VxContentCheck *check, const Fit *fit)
{
    if (is_sharp(fit))
        return fit->cost < BETTER * fit->paired_cost;
    return !check->is_searching && !check->nb_matched && !fit->guess.by_index && fit->blur < 1 &&
           fit->cost < fmin(MUCH_BETTER * fit->paired_cost, ALIKE);
}

static void suspect(VxContentCheck *check, const Fit *fit)
{
    const VxMismatch *earlier = check->has_suspicion ? &check->mismatch : NULL;
    VxMismatch found = {
        .frame = pending(check, 0)->frame,
        .shift = fit->guess.shift,
        .is_sharp = is_sharp(fit),
        .by_index = fit->guess.by_index,
        .after_match = check->nb_matched,
    };
    /* Pairs that drift apart have a new shift in each block. */
    const bool again = earlier && (abs(earlier->shift - found.shift) <= !found.is_sharp ||
                                   (found.is_sharp && !check->is_searching));

    if (again)
        found.frame = earlier->frame;
    check->has_mismatch = again || fit->blur < CERTAIN;
    check->has_suspicion = true;
    check->mismatch = found;
}

static void search_block(VxContentCheck *check, int size, const Fit *paired)
{
    const Fit indexed = try_guess(check, size, (Guess){ .by_index = true });
    const Fit shifted = find_best_shift(check, size);
    const bool seemed_matched = check->seemed_matched;

    check->seemed_matched = false;
    if (!check->is_searching && is_better(check, &indexed) && indexed.cost <= shifted.cost) {
        suspect(check, &indexed);
    } else if (is_better(check, &shifted)) {
        suspect(check, &shifted);
    } else {
        check->has_suspicion = false;
        check->seemed_matched = is_sharp(paired);
        check->nb_matched += check->seemed_matched && seemed_matched;
        check->nb_to_skip = check->is_searching || check->nb_blocks < PATIENCE ? 0 : PATIENCE - 1;
        check->skipped_cost = paired->cost;
    }
}

/* Returns false if it has to wait for more of the reference. */
static bool judge_block(VxContentCheck *check, int size, int64_t frames_ahead)
{
    Fit paired;

    if (frames_ahead < 1)
        return false;
    paired = try_guess(check, size, (Guess){ 0 });
    if (is_sharp(&paired) && (check->nb_matched || paired.blur < CERTAIN)) {
        check->nb_matched++;
        check->has_suspicion = false;
    } else if (check->nb_to_skip && paired.blur < 1 / SHARP &&
               paired.cost < 2 * check->skipped_cost) {
        check->nb_to_skip--;
    } else if (frames_ahead > check->reach) {
        search_block(check, size, &paired);
    } else {
        return false;
    }
    check->nb_unlike += isfinite(paired.cost) && paired.cost > UNLIKE;
    check->nb_blocks += isfinite(paired.cost);
    check->nb_judged += size;
    return true;
}

/* The pairs in the next block, or 0 if more may still join it. */
static int block_size(const VxContentCheck *check, bool is_last)
{
    const int64_t count = check->nb_distorted - check->nb_judged;
    int64_t end;
    int size = 0;

    if (!count || check->has_mismatch)
        return 0;
    end = pending(check, 0)->reference_frame + BLOCK_SPAN;
    if (count < VX_CHECK_BLOCK && !is_last && check->last_reference < end)
        return 0;
    while (size < VX_CHECK_BLOCK && size < count && pending(check, size)->reference_frame < end)
        size++;
    return size;
}

static void judge_blocks(VxContentCheck *check)
{
    int size;

    do
        size = block_size(check, false);
    while (size && (!check->is_searching || !check->nb_matched) &&
           judge_block(check, size,
                       check->last_reference - pending(check, size - 1)->reference_frame));
}

void vx_content_check_add_reference(VxContentCheck *check, int64_t frame,
                                    const VmafxFingerprint *print)
{
    Outline *outline = &check->references[frame % check->ring_size];

    if (frame <= check->last_reference || check->has_mismatch)
        return;
    make_outline(outline, print);
    outline->frame = check->last_reference = frame;
    judge_blocks(check);
}

void vx_content_check_add_pair(VxContentCheck *check, const VmafxOrigin *origin,
                               const VmafxFingerprint *distorted)
{
    const int64_t count = check->nb_distorted - check->nb_judged;
    Outline *outline = &check->distorted[check->nb_distorted % check->ring_size];

    /* One pair for each reference frame is enough, and bounds those that wait. */
    if (check->has_mismatch || count == check->ring_size ||
        (count && pending(check, count - 1)->reference_frame == origin->reference_frame))
        return;
    make_outline(outline, distorted);
    outline->frame = origin->frame;
    outline->reference_frame = origin->reference_frame;
    check->nb_distorted++;
    judge_blocks(check);
}

bool vx_content_check_is_waiting(const VxContentCheck *check)
{
    return block_size(check, false);
}

void vx_content_check_flush(VxContentCheck *check, bool all)
{
    int size;

    while ((size = block_size(check, all)) >= (all ? LEAST : 1))
        judge_block(check, size, INT64_MAX);

    /* No second block can come to confirm the last one, so that one decides. */
    if (all && !check->has_mismatch) {
        check->has_mismatch = check->has_suspicion && check->mismatch.is_sharp;
        check->nb_matched += check->seemed_matched;
    }
}

void vx_content_check_free(VxContentCheck *check)
{
    free(check->references);
    check->references = NULL;
}
