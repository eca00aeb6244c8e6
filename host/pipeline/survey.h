/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Measures how a rendition's pictures relate to the reference's in space and in colour. It then
 * warns, or with align=auto corrects the pictures that are scored.
 *
 * The opening comes before the first pair, and may hold frames. By default it does so only if the
 * first frames look wrong. What the opening leaves open, a few of the later pairs settle.
 */

#ifndef VMAFX_HOST_PIPELINE_SURVEY_H
#define VMAFX_HOST_PIPELINE_SURVEY_H

#include "host/align/evidence.h"
#include "host/pipeline/snapshot.h"

typedef struct VxSurvey {
    bool is_open;        /* pairs may be scored; the rendition's readers change no more */
    bool is_over;        /* it needs no further sample */
    bool explains_times; /* a fault that it has named would mislead the checks of time */

    VxReader *distorted_reader, *reference_reader; /* as they were before any correction */
    VxSnapshot distorted, reference;
    VxEvidence evidence;

    /* Frames are counted as by VxFrame's serial. These are the encode's. */
    int64_t next_frame, last_frame;
    int nb_looks, nb_detailed,
        nb_searches;      /* the second counts looks at frames that are not flat */
    double lag;           /* seconds by which the opening has found the reference to be ahead */
    bool wants_search;    /* the next frame does not fit the reference frame of its time */
    bool has_seen_misfit; /* in any pair so far */
    int untold;           /* the VX_MISFIT_* that are known, and wait for their turn */
} VxSurvey;

struct VxRendition;

/* Whether the pictures that are scored may depend on the survey. */
bool vx_survey_may_adjust(const struct VxRendition *rendition);

/*
 * Call it before the first pair, until is_open is set. Meanwhile the rendition's state says which
 * input it needs, and the frames stay in their queues. The offset's frames have left those already.
 */
int vx_survey_open(struct VxRendition *rendition);

/* Call it if the offset has changed since. An opening that has told nothing, as on a slate, is
 * redone. */
void vx_survey_reopen(struct VxRendition *rendition);

/*
 * Call it with each pair, before that is sent. It looks at few of them, and holds none. Without an
 * opening, the first pair stands in for one.
 */
int vx_survey_sample(struct VxRendition *rendition, VxFrame *distorted, VxFrame *reference);

/* Call it after the last pair. */
int vx_survey_conclude(struct VxRendition *rendition);

void vx_survey_free(VxSurvey *survey);

#endif /* VMAFX_HOST_PIPELINE_SURVEY_H */
