/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/report/moments.h"

#include <math.h>
#include <stdlib.h>

/* A dip bridges recoveries of up to a fiftieth of the frames, but of no more than this. */
#define LONGEST_GAP 50

typedef struct Search {
    VxDipSearch given;
    size_t gap;
    const VxMoment *found;
    int nb_found;
} Search;

/* Returns NaN for the frames in and around the moments that were found. */
static double quality_at(const Search *search, size_t frame)
{
    for (int i = 0; i < search->nb_found; i++)
        if (frame + search->gap >= search->found[i].first &&
            frame <= search->found[i].last + search->gap)
            return NAN;
    return search->given.sign * search->given.scores[frame];
}

/* Returns the count of frames if none is left. */
static size_t find_worst(const Search *search)
{
    size_t worst = search->given.count;
    double least = INFINITY;

    for (size_t i = 0; i < search->given.count; i++) {
        if (quality_at(search, i) < least) {
            least = quality_at(search, i);
            worst = i;
        }
    }
    return worst;
}

/* Going back from frame 0 wraps around, and so ends the loop as the last frame does. */
static size_t find_edge(const Search *search, size_t frame, int direction, double limit)
{
    size_t edge = frame;

    for (size_t i = frame, distance = 0; i < search->given.count && distance <= search->gap;
         i += direction, distance++) {
        if (quality_at(search, i) < limit) {
            edge = i;
            distance = 0;
        }
    }
    return edge;
}

/*
 * A moment reaches as far as the scores stay nearer to its worst frame than to the median.
 * Otherwise the list would be five neighbours in one bad scene.
 */
int vx_find_moments(VxMoment *moments, const VxDipSearch *given)
{
    const double median = given->sign * given->median;
    Search search = { .given = *given,
                      .gap = (size_t)fmin(ceil((double)given->count / 50), LONGEST_GAP),
                      .found = moments };

    for (; search.nb_found < VX_MAX_MOMENTS; search.nb_found++) {
        const size_t frame = find_worst(&search);
        const double quality = frame < given->count ? quality_at(&search, frame) : NAN;
        const double limit = (quality + median) / 2;

        if (isnan(quality) || (search.nb_found && median - quality < given->least_drop))
            break;
        moments[search.nb_found] = (VxMoment){ .frame = frame,
                                               .first = find_edge(&search, frame, -1, limit),
                                               .last = find_edge(&search, frame, 1, limit) };
    }
    return search.nb_found;
}

void vx_footage_drop_images(VxFootage *footage)
{
    for (int i = 0; i < VX_NB_IMAGES; i++) {
        free(footage->images[i].data);
        footage->images[i] = (VxJpeg){ 0 };
    }
}

void vx_moment_free(VxMoment *moment)
{
    free(moment->values);
    vx_footage_drop_images(&moment->footage);
    vx_strings_free(&moment->footage.commands);
    free(moment->footage.excuse);
}
