/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fate-tests/unit/flat_clip.h"

#include <stdlib.h>

#define PICTURE_SIZE ((size_t)FLAT_SIDE * FLAT_SIDE)

int nb_held_pictures;

void flat_clip_open(FlatClip *clip, const char *features, int nb_threads, int subsample)
{
    const VmafxFormat grey = { "gray", FLAT_SIDE, FLAT_SIDE, 8, 0, 1, 0, 0, { { 0, 0, 1 } } };
    const VmafxCpuOptions cpu = { .nb_threads = nb_threads };
    VmafxScorerOptions options = { .distorted = grey, .reference = grey, .subsample = subsample };

    *clip = (FlatClip){ 0 };
    nb_held_pictures = 0;
    assert_int_equal(vmafx_metrics_parse(&clip->metrics, NULL, features, &logger), 0);
    assert_int_equal(vmafx_backend_open_cpu(&clip->backend, &cpu, &logger), 0);
    options.metrics = clip->metrics;
    options.backend = clip->backend;
    assert_int_equal(vmafx_scorer_open(&clip->scorer, &options, &logger), 0);
}

/* A picture that is released too early changes the scores. */
static void release(void *data)
{
    for (size_t i = 0; i < PICTURE_SIZE; i++)
        ((volatile uint8_t *)data)[i] = 0;
    free(data);
    nb_held_pictures--;
}

static VmafxPicture flat_picture(int level)
{
    uint8_t *data = malloc(PICTURE_SIZE);

    if (!data)
        abort();
    memset(data, level, PICTURE_SIZE);
    nb_held_pictures++;
    return (VmafxPicture){ { data }, { FLAT_SIDE }, .release = release, .opaque = data };
}

VmafxPair flat_pair(const FlatClip *clip, int distorted_level, int reference_level)
{
    return (VmafxPair){
        .distorted = flat_picture(distorted_level),
        .reference = flat_picture(reference_level),
        .origin = { clip->nb_sent, clip->nb_sent + 100, clip->nb_sent / 25.0 },
    };
}

void flat_clip_send(FlatClip *clip, int distorted_level, int reference_level)
{
    const VmafxPair pair = flat_pair(clip, distorted_level, reference_level);

    assert_int_equal(vmafx_scorer_send(clip->scorer, &pair), 0);
    clip->nb_sent++;
}

void flat_clip_close(FlatClip *clip)
{
    vmafx_scorer_close(&clip->scorer);
    vmafx_backend_close(&clip->backend);
    vmafx_metrics_free(&clip->metrics);
    assert_int_equal(nb_held_pictures, 0);
}
