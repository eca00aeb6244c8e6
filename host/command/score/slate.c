/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/slate.h"

#include <math.h>
#include <stdlib.h>

#include "host/command/score/chain.h"
#include "host/command/score/likeness.h"

/* In seconds. Decoding is what takes time, so it goes on in steps until the answer is sure. */
#define LONGEST_SLATE 122
#define LONGEST_READ  150
#define LEAST_STEP    4
#define LEAST_OVERLAP 2
#define APART         1 /* the filter searches this far around each slate */

/* Thumbnails a second. */
#define LOWEST_RATE  10
#define HIGHEST_RATE 30

#define SURE_CHANGE    0.9
#define LEAST_LIKENESS 0.8

/* For each thumbnail. A still fits wherever it is shown, and the shortest slate is taken. */
#define HANDICAP 2e-5

typedef struct Search {
    VxThumbnails distorted, reference;
    double rate;
    int reach;
    VxLikeness *likenesses; /* by shift + reach; a positive shift skips reference thumbnails */
} Search;

/* At an input's own rate or a whole fraction of it, a slate is a whole number of thumbnails. */
static double choose_rate(const VxStream *distorted, const VxStream *reference)
{
    const double rate = fmin(distorted->rate, reference->rate);

    return rate >= LOWEST_RATE ? rate / ceil(rate / HIGHEST_RATE) : LOWEST_RATE;
}

static void compare_all(const Search *search)
{
    const VxThumbnails *distorted = &search->distorted, *reference = &search->reference;
    const int least = vx_min((int)(LEAST_OVERLAP * search->rate),
                             (vx_min(distorted->count, reference->count) + 1) / 2);

    for (int shift = -search->reach; shift <= search->reach; shift++) {
        const int in_distorted = vx_max(-shift, 0), in_reference = vx_max(shift, 0);
        const int overlap =
            vx_min(distorted->count - in_distorted, reference->count - in_reference);
        VxLikeness *likeness = &search->likenesses[shift + search->reach];

        *likeness = (VxLikeness){ 0 };
        if (overlap >= vx_max(least, 1))
            *likeness = vx_likeness(distorted->items + in_distorted,
                                    reference->items + in_reference, overlap);
    }
}

static double merit_of(const Search *search, int shift)
{
    return vx_likeness_sum(search->likenesses[shift + search->reach]) - HANDICAP * abs(shift);
}

static int find_best_shift(const Search *search)
{
    int best = 0;

    for (int shift = -search->reach; shift <= search->reach; shift++)
        if (merit_of(search, shift) > merit_of(search, best))
            best = shift;
    return best;
}

static bool is_sure(const Search *search, int shift)
{
    return search->likenesses[shift + search->reach].change > SURE_CHANGE;
}

static int read_until_sure(Search *search, VxError *error)
{
    for (int seconds = 2 * LEAST_STEP;; seconds += vx_max(seconds / 3, LEAST_STEP)) {
        const int count = (int)(seconds * search->rate);
        int best, ret = vx_thumbnails_read(&search->distorted, count, error);

        if (ret >= 0)
            ret = vx_thumbnails_read(&search->reference, count, error);
        if (ret < 0)
            return ret;
        compare_all(search);
        best = find_best_shift(search);
        if (search->distorted.has_ended && search->reference.has_ended)
            return 0;
        /* Near the end of what has been read, a better shift may lie just beyond. */
        if (is_sure(search, best) && abs(best) < count - 2 * LEAST_OVERLAP * search->rate)
            return 0;
    }
}

/* An offset counts frames at the labelled rate, which a variable rate does not keep. */
static double convert_to_offset(const VxInput *reference, double seconds)
{
    const VxStream *stream = &reference->stream;
    const double ticks = seconds * stream->time_base_den / stream->time_base_num;
    const int64_t *times = stream->timestamps;
    VxError culprit;
    int64_t frame = 0;

    if (seconds < 0 || !times || !stream->rate ||
        !vx_chain_can_be_cut(reference->source.filter, &culprit))
        return seconds;
    while (frame + 1 < stream->nb_frames &&
           ((double)times[frame] + (double)times[frame + 1]) / 2 - (double)times[0] < ticks)
        frame++;
    return (double)frame / stream->rate;
}

static void list_slates(const Search *search, const VxInput *reference, VxSlates *slates)
{
    const int apart = (int)(APART * search->rate);

    *slates = (VxSlates){ .is_sure = is_sure(search, find_best_shift(search)) };
    while (slates->count < VX_MAX_SLATES) {
        const int best = find_best_shift(search);
        const double seconds = best / search->rate;

        if (merit_of(search, best) < LEAST_LIKENESS)
            break;
        slates->items[slates->count++] =
            (VxSlate){ (int)lround(1000 * seconds),
                       (int)lround(1000 * convert_to_offset(reference, seconds)) };
        for (int shift = best - apart; shift <= best + apart; shift++)
            if (abs(shift) <= search->reach)
                search->likenesses[shift + search->reach] = (VxLikeness){ 0 };
    }
}

int vx_find_slates(const VxTitle *title, int rendition, VxSlates *slates, VxError *error)
{
    const VxInput *distorted = &title->inputs[rendition], *reference = vx_title_reference(title);
    const double rate = choose_rate(&distorted->stream, &reference->stream);
    const int capacity = (int)(LONGEST_READ * rate);
    Search search = { .rate = rate, .reach = (int)(LONGEST_SLATE * rate) };
    int ret;

    if (!(search.likenesses = calloc(2 * search.reach + 1, sizeof(VxLikeness))))
        return vx_fail_memory(error);
    ret = vx_thumbnails_start(&search.distorted, title, distorted, rate, capacity, error);
    if (ret >= 0)
        ret = vx_thumbnails_start(&search.reference, title, reference, rate, capacity, error);
    if (ret >= 0)
        ret = read_until_sure(&search, error);
    if (ret >= 0)
        list_slates(&search, reference, slates);
    vx_thumbnails_close(&search.distorted);
    vx_thumbnails_close(&search.reference);
    free(search.likenesses);
    return ret;
}
