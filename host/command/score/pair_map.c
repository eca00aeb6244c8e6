/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/pair_map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "libavfilter/vmafx_pairing.h"

static int64_t to_nanoseconds(const VxStream *stream, int64_t ticks)
{
    const long double time = 1e9L * ticks * stream->time_base_num / stream->time_base_den;

    return fabsl(time) < 0x1p62L ? llroundl(time) : VMAFX_NO_TIME;
}

static VmafxClock clock_of(const VxStream *stream)
{
    return (VmafxClock){ to_nanoseconds(stream, 1), stream->rate };
}

static void feed(VmafxPairing *pairing, VmafxTimeline *line, const VxStream *stream)
{
    line->ended = line->nb_frames == stream->nb_frames;
    if (!line->ended)
        ff_vmafx_pairing_add(pairing, line,
                             to_nanoseconds(stream, stream->timestamps[line->nb_frames]),
                             stream->rate ? llround(1e9 / stream->rate) : 0);
}

static int mode_of(const char *name)
{
    return !strcmp(name, "index")       ? VMAFX_PAIR_INDEX
           : !strcmp(name, "timestamp") ? VMAFX_PAIR_TIMESTAMP
                                        : VMAFX_PAIR_AUTO;
}

int vx_pair_map_make(VxPairMap *map, const VxTitle *title, int rendition, VxError *error)
{
    const VxStream *distorted = &title->inputs[rendition].stream;
    const VxStream *reference = &vx_title_reference(title)->stream;
    VmafxPairingStep step;
    VmafxPairing pairing;

    *map = (VxPairMap){ .reference_of = calloc(distorted->nb_frames, sizeof(int64_t)) };
    if (!map->reference_of)
        return vx_fail_memory(error);
    ff_vmafx_pairing_init(&pairing, mode_of(title->options->pair), clock_of(distorted),
                          clock_of(reference), title->offsets[rendition]);
    while ((step = ff_vmafx_pairing_step(&pairing)) != VMAFX_PAIRING_DONE) {
        if (step == VMAFX_NEED_DISTORTED) {
            feed(&pairing, &pairing.distorted, distorted);
        } else if (step == VMAFX_NEED_REFERENCE) {
            feed(&pairing, &pairing.reference, reference);
        } else if (step == VMAFX_PAIR) {
            map->end = pairing.distorted.nb_frames;
            map->begin = map->end - pairing.nb_pairs;
            map->reference_of[map->end - 1] = pairing.reference_frame;
        }
    }
    return 0;
}

int64_t vx_pair_map_find(const VxPairMap *map, int64_t reference_frame)
{
    int64_t low = map->begin, high = map->end;

    while (low < high) {
        const int64_t middle = low + (high - low) / 2;

        if (map->reference_of[middle] < reference_frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
