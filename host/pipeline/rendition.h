/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * One encode on its way through the pipeline. Its frames and the reference's wait in two queues,
 * advance.c pairs them, and scoring.c has the pairs scored, checked and logged.
 */

#ifndef VMAFX_HOST_PIPELINE_RENDITION_H
#define VMAFX_HOST_PIPELINE_RENDITION_H

#include "host/pipeline/content_check.h"
#include "host/pipeline/frame_queue.h"
#include "host/pipeline/shared.h"
#include "host/pipeline/steering.h"
#include "host/pipeline/survey.h"
#include "host/pipeline/unscored.h"
#include "host/results/stats.h"
#include "host/score/form.h"

/* Why a rendition cannot go on. */
typedef enum VxRenditionState {
    VX_WANTS_DISTORTED,
    VX_WANTS_REFERENCE,
    VX_WANTS_ROOM, /* scores must be received, or a frame pulled */
    VX_FINISHED,   /* it needs no further frame, though scores may be to come */
    VX_ADVANCING,  /* only while vx_advance() runs */
} VxRenditionState;

/* Stands in for pairing if the caller makes the pairs. */
typedef struct VxGivenPairs {
    bool is_used;
    bool has_ended;                         /* no pair follows */
    int64_t last_distorted, last_reference; /* the frames' numbers in the last pair */
    int64_t first_time;
    int64_t repeated_distorted;
} VxGivenPairs;

typedef struct VxRendition {
    VxShared *shared;
    const char *label;   /* or NULL */
    VmafxLogger logger;  /* which puts the label first */
    VxError *kept_error; /* while set, errors go there and not to the logger */
    VxReader *distorted, *reference;
    /* These give pictures that fit each other, even where only a warning names the misfit. */
    VxReader *fitted_distorted, *fitted_reference;
    VxReader *rgb[VX_NB_INPUTS]; /* for an RGB input, if a feature reads colour; else NULL */

    int index;
    VxRenditionState state;
    VxFrameQueue distorted_queue, reference_queue;
    VxPairing pairing;
    VxUnscored unscored;
    VxGivenPairs given;
    VxSteering steering;
    VxFrame *held;          /* the last pair's distorted frame, for score_rate=reference */
    bool is_reference_used; /* the oldest frame in its queue has been in a pair */
    bool is_reference_cut;  /* it went on for too long after the encode, and is read no further */

    VmafxBackend *backend;
    VmafxScorer *scorer;
    VmafxLog *log; /* a live one may be every rendition's */
    int64_t nb_sent, nb_received;
    bool has_scarce_frames, is_scorer_ended;

    VxSurvey survey;
    VxFit applied; /* what is done to the scored pictures, of all that stats.alignment names */
    VxColourSpace corrected; /* of both inputs' YUV, as far as a correction overrules their tags */
    VxContentCheck content;
    VxStats stats;
} VxRendition;

/* A distorted frame that pairing is done with. */
typedef struct VxPlacedFrame {
    VxFrame *frame;
    int64_t reference_frame; /* or -1 if it has no partner */
} VxPlacedFrame;

/* The rendition must not be moved after this. */
void vx_rendition_init(VxRendition *rendition, VxShared *shared, const char *label);

void vx_rendition_close(VxRendition *rendition);

/* The reference frames in two seconds, which is how far the content check looks. */
int vx_rendition_reach(const VxRendition *rendition);

/* What every tracker of this rendition must know. The caller adds what the tracker is to do. */
VxTrackerOptions vx_rendition_tracking(const VxRendition *rendition);

/* The option "offset" in reference frames, or 0 for auto. */
int vx_rendition_given_offset(const VxRendition *rendition);

/* Prints a warning, and keeps it for the log. */
int vx_rendition_warn(VxRendition *rendition, const char *code, const char *format, ...)
    VX_PRINTF(3);

/* The same for a warning that every rendition gets, and that is printed only once. */
int vx_rendition_warn_common(VxRendition *rendition, const char *code, const char *text);

/* Prints what align=auto has corrected, and keeps it for the log. */
int vx_rendition_adjust(VxRendition *rendition, const char *code, const char *format, ...)
    VX_PRINTF(3);

/* The same for what the content has decided where the inputs allow two readings. */
int vx_rendition_choose(VxRendition *rendition, const char *code, const char *format, ...)
    VX_PRINTF(3);

/* Whether the rendition's queues hold all the frames that the option search_memory allows. */
bool vx_rendition_is_crowded(const VxRendition *rendition);

#endif /* VMAFX_HOST_PIPELINE_RENDITION_H */
