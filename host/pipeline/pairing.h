/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Pairs each distorted frame with the reference frame of its time, counted from each input's first
 * frame. It is a state machine that sees only timestamps. Times are in nanoseconds.
 */

#ifndef VMAFX_HOST_PIPELINE_PAIRING_H
#define VMAFX_HOST_PIPELINE_PAIRING_H

#include "host/align/alignment.h"

typedef enum VxPairMode { VX_PAIR_AUTO, VX_PAIR_TIMESTAMP, VX_PAIR_INDEX } VxPairMode;

typedef struct VxClock {
    int64_t tick; /* the unit of an input's timestamps */
    double rate;  /* frames a second as labelled, or 0 */
} VxClock;

/* Rounds to the nearest. What is not known, or does not fit, becomes VMAFX_NO_TIME. */
int64_t vx_nanoseconds(int64_t ticks, VmafxRational time_base);

/* How the two inputs' labelled frame rates relate. */
typedef enum VxRates {
    VX_RATES_EQUAL,    /* or unknown */
    VX_RATES_ROUNDED,  /* 23.976 for 24000/1001 */
    VX_RATES_NTSC,     /* apart by 1000/1001 */
    VX_RATES_MULTIPLE, /* one is a whole multiple of the other */
    VX_RATES_UNRELATED,
} VxRates;

/* What decides a frame's position on the axis that the two inputs share. */
typedef enum VxPlacing {
    VX_BY_TIME,
    VX_BY_PERIODS, /* like by index, except that a gap in the timestamps counts as frames */
    VX_BY_INDEX,
} VxPlacing;

/* Turns an input's timestamps into times that start at 0 and never go back. */
typedef struct VxTimeline {
    double period;    /* one frame at the labelled rate, or 0 */
    int64_t rounding; /* how far the container may have rounded a timestamp */
    int64_t nb_frames;
    int64_t time, interval; /* of the last frame; the interval is 0 while unknown */
    int64_t origin;         /* the timestamp of time 0 */
    int64_t nb_guessed;     /* frames whose timestamp was missing or went back */
    bool has_origin, ended;

    /* Where the last frame lies on the axis that the inputs share. */
    int64_t position;
    int64_t nb_leading; /* frames that the offset leaves out */
    int64_t lead;       /* their duration */
} VxTimeline;

typedef struct VxPairing {
    VxTimeline distorted, reference;
    VxRates rates;
    VxPlacing placing;
    int offset;
    bool is_resumed;
    bool has_distorted; /* a distorted frame waits to be paired */

    /* At most two reference frames are held: the current one, and the one after it. */
    int nb_references;
    int64_t reference_frame, reference_time, reference_position; /* of the current one */
    bool reference_used;

    int64_t nb_pairs, repeated, skipped;
    int64_t first_repeat,
        first_skip;  /* the times of the first such distorted and reference frame */
    int64_t leading; /* frames of either input before the first pair */
    int64_t unpaired_distorted, unpaired_reference; /* after the other input's end */
} VxPairing;

typedef enum VxPairingStep {
    VX_NEED_DISTORTED, /* add a frame, or set `ended` */
    VX_NEED_REFERENCE,
    VX_DROP_REFERENCE, /* the current one; the next takes its place */
    VX_PAIR,           /* the distorted frame with the current reference, which stays */
    VX_PASS_UNPAIRED,  /* the distorted frame lies before the reference, or after it */
    VX_PAIRING_DONE,
} VxPairingStep;

/* The first distorted frame shows the reference frame `offset`, which may be negative. */
void vx_pairing_init(VxPairing *pairing, VxPairMode mode, VxClock distorted, VxClock reference,
                     int offset);

/*
 * Makes a new pairing go on where another stopped. Frames may have been lost between the two. The
 * origins are the timestamps of time 0 in the two inputs, or VMAFX_NO_TIME where that is to come.
 */
void vx_pairing_resume(VxPairing *pairing, const int64_t origins[2]);

/* Makes a new pairing follow the alignment's courses. The alignment must outlive it. */
void vx_pairing_follow(VxPairing *pairing, const VxAlignment *alignment);

/* Says what the caller must do next, and takes it as done. */
VxPairingStep vx_pairing_step(VxPairing *pairing);

/* Adds a frame to one of the two timelines. The timestamp may be VMAFX_NO_TIME. The duration may be
 * 0, and counts only for an input without a frame rate. */
void vx_pairing_add(VxPairing *pairing, VxTimeline *line, int64_t timestamp, int64_t duration);

/* Where the pair that has just been made comes from. */
VmafxOrigin vx_pairing_origin(const VxPairing *pairing);

#endif /* VMAFX_HOST_PIPELINE_PAIRING_H */
