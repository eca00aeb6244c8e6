/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A scorer for flat grey pictures, whose scores follow from their levels by hand. */

#ifndef VMAFX_UNIT_FLAT_CLIP_H
#define VMAFX_UNIT_FLAT_CLIP_H

#include "fate-tests/unit/unit.h"

#define FLAT_SIDE 48

typedef struct FlatClip {
    VmafxMetrics *metrics;
    VmafxBackend *backend;
    VmafxScorer *scorer;
    int nb_sent;
} FlatClip;

/* Pictures that were made and are not yet released. */
extern int nb_held_pictures;

void flat_clip_open(FlatClip *clip, const char *features, int nb_threads, int subsample);

VmafxPair flat_pair(const FlatClip *clip, int distorted_level, int reference_level);

void flat_clip_send(FlatClip *clip, int distorted_level, int reference_level);

/* Checks that every picture was released. */
void flat_clip_close(FlatClip *clip);

#endif /* VMAFX_UNIT_FLAT_CLIP_H */
