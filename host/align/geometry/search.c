/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The search goes from the likely to the unlikely, and ends once a match is close: the plain
 * mapping in every candidate, a small crop in every candidate, and any crop in those that differ
 * most from each other. A good match is followed through the neighbouring frames.
 */

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "host/align/geometry/bars.h"
#include "host/align/geometry/fit.h"
#include "host/align/geometry/sweep.h"
#include "host/align/geometry/variety.h"

/* Matches are fitted, compared and finally ranked on about so many samples. */
#define COARSE_SAMPLES 330
#define MEDIUM_SAMPLES 1100
#define FINE_SAMPLES   9000

/* A close match ends the search, and a fair one limits it to a few more frames. */
#define CLOSE_RESIDUAL      0.04
#define FAIR_RESIDUAL       0.15
#define FAIR_PLAIN_RESIDUAL 0.45
#define MAX_RESIDUAL        0.7

#define NB_NEAR_GUESSES 24
#define NB_FINALISTS    16
#define FEW_FAR_SWEEPS  4
#define MAX_FAR_SWEEPS  40
#define NB_FLIPS        3

/* A match is followed until so many frames in a row were much worse. */
#define PATIENCE 6

/* Mappings within these shares of the picture's size lead to one fit, and differ by noise alone. */
#define SAME_MATCH   0.03
#define SAME_MAPPING 0.002

typedef struct Candidate {
    VxMatch plain, best; /* `best` is of any other mapping */
    VxGuess guess;
    bool is_followed;
} Candidate;

typedef struct Search {
    VxFitter *fitter;
    const VxImage *distorted, *const *images;
    int count;
    Candidate *candidates;
    VxSignature *signatures;
    VxTemplate template;
    VxMapping plain;
    double min_step; /* in the encode's pixels */
} Search;

/* Returns the size of a candidate's finest samples, in the encode's pixels. */
static double sample_size(const Search *search, const VxMapping *mapping)
{
    return search->images[0]->levels[0].factor /
           fmin(mapping->axes[0].scale, mapping->axes[1].scale);
}

static VxMatch fit_match(const Search *search, VxMatch match, int nb_samples, int max_steps)
{
    const VxImagePair pair = { search->distorted, search->images[match.candidate] };
    const VxSpan *box = search->template.box;
    const VxAxisMap *axes = match.mapping.axes;
    const double least = fmax(sample_size(search, &match.mapping), search->min_step) /
                         fmax(vx_coarse_pixel(axes[0]), vx_coarse_pixel(axes[1]));
    const VxFitTask task = { &pair,
                             1,
                             { box[0], box[1] },
                             fmax(vx_fit_step(box, &match.mapping, nb_samples), least),
                             nb_samples == FINE_SAMPLES ? 48 : 2 };
    const VxEstimate estimate = vx_fit(search->fitter, &task, match.mapping, max_steps);

    return (VxMatch){ estimate.mapping, estimate.residual, match.candidate, false };
}

static bool is_plain(const Search *search, const VxMatch *match)
{
    return vx_mappings_agree(&match->mapping, &search->plain, search->template.box, 0);
}

/*
 * Lower is better. A wrong frame of a pan or zoom fits as well as the right one, and a symmetric
 * picture as well as its mirror image. So the simpler explanation has a head start: the plain one,
 * one that is not scaled or not turned, and one whose content lies within the reference.
 */
static double rank(const Search *search, const VxMatch *match)
{
    const VxImage *reference = search->images[0];
    const double unit = 2 * reference->levels[0].factor;
    double scaling = 0, overhang = 0, handicap;

    if (is_plain(search, match))
        return match->residual;
    for (int axis = 0; axis < 2; axis++) {
        const VxAxisMap map = match->mapping.axes[axis];
        const VxSpan span = search->template.box[axis];
        const int size = vx_image_size(reference, match->mapping.orientation, axis);

        scaling += fabs(map.scale - 1) * vx_span_length(span) / unit;
        overhang +=
            fmax(fmax(-vx_to_reference(map, span.start), vx_to_reference(map, span.end) - size),
                 0) /
            unit;
    }
    handicap =
        0.4 + 0.5 * fmin(scaling, 1) + fmin(2 * overhang, 1) + 0.2 * !!match->mapping.orientation;
    return match->residual + handicap * (match->residual + 0.008);
}

static void offer(Search *search, VxMatch match)
{
    Candidate *candidate = &search->candidates[match.candidate];

    if (rank(search, &match) < rank(search, &candidate->best)) {
        candidate->best = match;
        candidate->is_followed = false;
    }
}

static VxMatch fit_guess(const Search *search, int index, const VxGuess *guess)
{
    const VxMatch match =
        fit_match(search, (VxMatch){ guess->mapping, 1, index, false }, COARSE_SAMPLES, 5);

    if (match.residual > MAX_RESIDUAL)
        return (VxMatch){ guess->mapping, 1, index, false };
    return fit_match(search, match, MEDIUM_SAMPLES, 4);
}

static int best_candidate(const Search *search)
{
    int best = 0;

    for (int i = 1; i < search->count; i++)
        if (rank(search, &search->candidates[i].best) <
            rank(search, &search->candidates[best].best))
            best = i;
    return best;
}

/* Whether some candidate has a residual below these, with the plain mapping or with another. */
static bool has_match(const Search *search, double plain, double other)
{
    for (int i = 0; i < search->count; i++)
        if (search->candidates[i].plain.residual < plain ||
            search->candidates[i].best.residual < other)
            return true;
    return false;
}

/* Carries a match from frame to frame, so that it keeps up with a pan. */
static void follow(Search *search, VxMatch start, int direction)
{
    double least = start.residual;
    VxMatch match = start;

    for (int i = start.candidate + direction, misses = 0;
         i >= 0 && i < search->count && misses < PATIENCE; i += direction) {
        VxMatch next = match;

        next.candidate = i;
        next = fit_match(search, next, MEDIUM_SAMPLES, 3);
        offer(search, next);
        search->candidates[i].is_followed |= search->candidates[i].best.residual == next.residual;
        if (next.residual < MAX_RESIDUAL)
            match = next;
        least = fmin(least, next.residual);
        misses = next.residual > 2 * least + 0.05 ? misses + 1 : 0;
    }
}

static void follow_best(Search *search)
{
    Candidate *best = &search->candidates[best_candidate(search)];

    if (best->is_followed || best->best.residual > MAX_RESIDUAL)
        return;
    best->is_followed = true;
    follow(search, best->best, -1);
    follow(search, best->best, 1);
}

static VxGuesses sweep(const Search *search, int index, VxReach reach)
{
    return vx_sweep(&search->template, vx_fitter_scratch(search->fitter), search->images[index],
                    reach);
}

static void search_near(Search *search)
{
    for (int i = 0; i < search->count; i++)
        search->candidates[i].guess = sweep(search, i, VX_REACH_NEAR).items[0];
    for (int round = 0; round < NB_NEAR_GUESSES; round++) {
        VxGuess *guess = &search->candidates[0].guess;
        int index = 0;

        for (int i = 1; i < search->count; i++)
            if (search->candidates[i].guess.correlation > guess->correlation) {
                guess = &search->candidates[i].guess;
                index = i;
            }
        if (guess->correlation == 0)
            break;
        offer(search, fit_guess(search, index, guess));
        guess->correlation = 0;
    }
    follow_best(search);
}

static void search_far(Search *search)
{
    const int nb_rounds =
        has_match(search, FAIR_PLAIN_RESIDUAL, FAIR_RESIDUAL) ? FEW_FAR_SWEEPS : MAX_FAR_SWEEPS;
    int index = search->count / 2;

    for (int i = 0; i < search->count; i++)
        vx_signature_make(&search->signatures[i], vx_fitter_scratch(search->fitter),
                          search->images[i]);
    for (int round = 0;
         round < nb_rounds && index >= 0 && !has_match(search, CLOSE_RESIDUAL, CLOSE_RESIDUAL);
         round++) {
        const VxGuesses guesses = sweep(search, index, VX_REACH_FAR);

        for (int i = 0; i < guesses.count; i++)
            offer(search, fit_guess(search, index, &guesses.items[i]));
        follow_best(search);
        index = vx_variety_next(search->signatures, search->count, index);
    }
}

/* Keeps a list sorted by rank, with one match for each candidate. Returns its new length. */
static int insert(const Search *search, VxMatch *list, int count, int capacity, VxMatch match)
{
    int at = 0;

    while (at < count && list[at].candidate != match.candidate)
        at++;
    at = vx_min(at, capacity - 1);
    if (at == count)
        count++;
    else if (rank(search, &list[at]) <= rank(search, &match))
        return count;
    for (; at > 0 && rank(search, &list[at - 1]) > rank(search, &match); at--)
        list[at] = list[at - 1];
    list[at] = match;
    return count;
}

static VxMatch fit_finely(const Search *search, VxMatch match)
{
    if (is_plain(search, &match))
        return fit_match(search, match, FINE_SAMPLES, 0);
    return fit_match(search, fit_match(search, match, FINE_SAMPLES, 3), FINE_SAMPLES, 0);
}

/* Returns the guess that shows the same part of the reference, flipped. */
static VxGuess flip_guess(const Search *search, VxMapping mapping, int flips)
{
    mapping.orientation ^= flips;
    for (int axis = 0; axis < 2; axis++) {
        const VxSpan span = search->template.box[axis];
        const int size = vx_image_size(search->images[0], mapping.orientation, axis);
        VxAxisMap *map = &mapping.axes[axis];

        if (flips & (axis ? VX_FLIP_VERTICALLY : VX_FLIP_HORIZONTALLY))
            *map = vx_map_spans(span, (VxSpan){ size - vx_to_reference(*map, span.end),
                                                size - vx_to_reference(*map, span.start) });
    }
    return (VxGuess){ mapping, 1 };
}

/* Tries other mappings in the winner's own frame, which may tie with it or beat it. */
static void challenge(const Search *search, VxMatch *winner)
{
    const VxGuesses guesses = sweep(search, winner->candidate, VX_REACH_FAR);
    const double limit = 2 * search->candidates[winner->candidate].best.residual + 0.05;

    for (int i = 0; i < guesses.count + NB_FLIPS; i++) {
        const VxGuess guess = i < guesses.count
                                  ? guesses.items[i]
                                  : flip_guess(search, winner->mapping, i - guesses.count + 1);
        VxMatch rival = fit_guess(search, winner->candidate, &guess);
        const VxSpan *box = search->template.box;

        if (rival.residual > limit ||
            vx_mappings_agree(&rival.mapping, &winner->mapping, box, SAME_MATCH))
            continue;
        rival = fit_finely(search, rival);
        if (vx_mappings_agree(&rival.mapping, &winner->mapping, box, SAME_MATCH))
            continue;
        if (1.1 * rank(search, &rival) + 0.002 < rank(search, winner))
            *winner = rival;
        else if (rank(search, &rival) < 1.1 * rank(search, winner) + 0.002)
            winner->is_ambiguous = true;
    }
}

/* Drops the matches that tell another story than the first, and less well. Returns the count. */
static int prune(const Search *search, VxMatch *matches, int count)
{
    const bool is_first_plain = is_plain(search, &matches[0]);
    int kept = 1;

    for (int i = 1; i < count; i++) {
        const bool is_alike =
            vx_mappings_agree(&matches[i].mapping, &matches[0].mapping, search->template.box,
                              is_first_plain ? 0 : SAME_MAPPING);

        if (is_alike ||
            (!is_first_plain && rank(search, &matches[i]) < 1.2 * rank(search, &matches[0]))) {
            matches[kept] = matches[i];
            matches[kept++].is_ambiguous = matches[0].is_ambiguous;
        }
    }
    return kept;
}

static int choose(Search *search, VxMatch *matches, int max_matches)
{
    VxMatch finalists[2][NB_FINALISTS];
    int nb_finalists[2] = { 0 }, count = 0;

    for (int i = 0; i < search->count; i++) {
        const VxMatch kinds[2] = { search->candidates[i].plain, search->candidates[i].best };

        for (int kind = 0; kind < 2; kind++)
            if (kinds[kind].residual < MAX_RESIDUAL)
                nb_finalists[kind] =
                    insert(search, finalists[kind], nb_finalists[kind], NB_FINALISTS, kinds[kind]);
    }
    /* Coarser samples hide more noise, so close rivals must be compared on the same. */
    for (int i = 0; i < nb_finalists[1] && finalists[1][i].residual < 2 * finalists[1][0].residual;
         i++)
        search->min_step = fmax(search->min_step, sample_size(search, &finalists[1][i].mapping));
    for (int kind = 0; kind < 2; kind++)
        for (int i = 0; i < nb_finalists[kind]; i++)
            count =
                insert(search, matches, count, max_matches, fit_finely(search, finalists[kind][i]));
    if (!count)
        return 0;
    if (!is_plain(search, &matches[0]))
        challenge(search, &matches[0]);
    return prune(search, matches, count);
}

static int run(Search *search, VxMatch *matches, int max_matches)
{
    const VxImage *distorted = search->distorted;
    const VxBars bars = vx_bars_find(distorted, 0);
    const VxSpan box[2] = { vx_bars_content(bars.sides[0], distorted->width),
                            vx_bars_content(bars.sides[1], distorted->height) };

    vx_template_make(&search->template, vx_fitter_scratch(search->fitter), distorted, box);
    search->plain = vx_plain_mapping(distorted, search->images[0]);
    for (int i = 0; i < search->count; i++) {
        const VxMatch none = { search->plain, 2, i, false };

        search->candidates[i].best = none;
        search->candidates[i].plain = fit_match(search, none, MEDIUM_SAMPLES, 0);
    }
    search_near(search);
    search_far(search);
    return choose(search, matches, max_matches);
}

int vx_geometry_search(const VxImage *distorted, const VxImage *const *candidates,
                       int nb_candidates, VxMatch *matches, int max_matches)
{
    Search search = { .distorted = distorted, .images = candidates, .count = nb_candidates };
    int count = -ENOMEM;

    if (nb_candidates < 1 || max_matches < 1 || !vx_can_fit(distorted) ||
        !vx_can_fit(candidates[0]))
        return 0;
    if (!(search.fitter = vx_fitter_alloc()))
        return -ENOMEM;
    search.candidates = calloc(nb_candidates, sizeof(*search.candidates));
    search.signatures = calloc(nb_candidates, sizeof(*search.signatures));
    if (search.candidates && search.signatures)
        count = run(&search, matches, max_matches);
    free(search.candidates);
    free(search.signatures);
    return vx_fitter_close(search.fitter) < 0 ? -ENOMEM : count;
}
