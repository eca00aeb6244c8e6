/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Pairs each distorted frame with the reference frame of its time, counted from each input's first
 * frame. It sees only timestamps, and uses nothing of FFmpeg. Times are in nanoseconds.
 */

#ifndef AVFILTER_VMAFX_PAIRING_H
#define AVFILTER_VMAFX_PAIRING_H

#include <stdbool.h>
#include <stdint.h>

#define VMAFX_NO_TIME INT64_MIN

enum { VMAFX_PAIR_AUTO, VMAFX_PAIR_TIMESTAMP, VMAFX_PAIR_INDEX };

typedef struct VmafxClock {
    int64_t tick; /* the unit of an input's timestamps */
    double rate;  /* frames a second as labelled, or 0 */
} VmafxClock;

typedef enum VmafxRates {
    VMAFX_RATES_EQUAL,    /* or unknown */
    VMAFX_RATES_ROUNDED,  /* 23.976 for 24000/1001 */
    VMAFX_RATES_NTSC,     /* apart by 1000/1001 */
    VMAFX_RATES_MULTIPLE, /* one is a whole multiple of the other */
    VMAFX_RATES_UNRELATED,
} VmafxRates;

typedef enum VmafxPlacing {
    VMAFX_BY_TIME,
    VMAFX_BY_PERIODS, /* of the input's own rate: by index, except that a gap counts */
    VMAFX_BY_INDEX,
} VmafxPlacing;

/* Turns an input's timestamps into times that start at 0 and never go back. */
typedef struct VmafxTimeline {
    double period;    /* by its label, or 0 */
    int64_t rounding; /* by which a timestamp may be off */
    int64_t nb_frames;
    int64_t time, interval; /* of the last frame; the interval is 0 while unknown */
    int64_t origin;         /* the timestamp of time 0 */
    int64_t nb_guessed;     /* frames whose timestamp was missing or went back */
    bool has_origin, ended;

    /* Where the last frame lies on the axis that the inputs share. */
    int64_t position;
    int64_t nb_leading; /* frames that the offset leaves out */
    int64_t lead;       /* their length */
} VmafxTimeline;

typedef struct VmafxPairing {
    VmafxTimeline distorted, reference;
    VmafxRates rates;
    VmafxPlacing placing;
    int offset;
    bool is_resumed;
    bool has_distorted; /* the last one added has not been dealt with */

    /* At most two reference frames are held: the current one, and the one after it. */
    int nb_references;
    int64_t reference_frame, reference_position; /* of the current one */
    bool reference_used;

    int64_t nb_pairs, repeated, skipped;
    int64_t leading; /* frames of either input before the first pair */
    int64_t unpaired_distorted, unpaired_reference; /* after the other input's end */
} VmafxPairing;

typedef enum VmafxPairingStep {
    VMAFX_NEED_DISTORTED, /* add a frame, or set `ended` */
    VMAFX_NEED_REFERENCE,
    VMAFX_DROP_REFERENCE, /* the current one; the next takes its place */
    VMAFX_PAIR,           /* the distorted frame with the current reference, which stays */
    VMAFX_PASS_UNPAIRED,  /* the distorted frame lies before the reference, or after it */
    VMAFX_PAIRING_DONE,
} VmafxPairingStep;

/* The first distorted frame shows the reference frame `offset`, which may be negative. */
void ff_vmafx_pairing_init(VmafxPairing *pairing, int mode, VmafxClock distorted,
                           VmafxClock reference, int offset);

/*
 * Makes a new pairing go on where another broke off. Frames may have been lost between the two. The
 * origins are the timestamps of time 0 in the two inputs, or VMAFX_NO_TIME where that is to come.
 */
void ff_vmafx_pairing_resume(VmafxPairing *pairing, const int64_t origins[2]);

/* Says what the caller must do next, and takes it as done. */
VmafxPairingStep ff_vmafx_pairing_step(VmafxPairing *pairing);

/* Adds a frame to one of its two lines. The timestamp may be VMAFX_NO_TIME, and the duration 0. */
void ff_vmafx_pairing_add(VmafxPairing *pairing, VmafxTimeline *line, int64_t timestamp,
                          int64_t duration);

#endif /* AVFILTER_VMAFX_PAIRING_H */
