/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Pairs each distorted frame with the reference frame nearest in time, counted from each input's
 * first frame. It sees only timestamps, and uses nothing of FFmpeg. Times are in nanoseconds.
 */

#ifndef AVFILTER_VMAFX_PAIRING_H
#define AVFILTER_VMAFX_PAIRING_H

#include <stdbool.h>
#include <stdint.h>

#define VMAFX_NO_TIME INT64_MIN

/* Turns an input's timestamps into times that start at 0 and never go back. */
typedef struct VmafxTimeline {
    int64_t nb_frames;
    int64_t time, interval; /* of the last frame; the interval is 0 while unknown */
    int64_t origin;         /* the timestamp of time 0 */
    int64_t rounding;       /* by which a timestamp may be off */
    int64_t nb_guessed;     /* frames whose timestamp was missing or went back */
    bool has_origin, ended;
} VmafxTimeline;

typedef struct VmafxPairing {
    VmafxTimeline distorted, reference;
    bool has_distorted; /* the last one added has not been dealt with */

    /* At most two reference frames are held: the current one, and the one after it. */
    int nb_references;
    int64_t reference_frame, reference_time; /* of the current one */
    bool reference_used;

    int64_t nb_pairs, repeated, skipped, unpaired_distorted, unpaired_reference;
} VmafxPairing;

typedef enum VmafxPairingStep {
    VMAFX_NEED_DISTORTED, /* add a frame, or set `ended` */
    VMAFX_NEED_REFERENCE,
    VMAFX_DROP_REFERENCE, /* the current one; the next takes its place */
    VMAFX_PAIR,           /* the distorted frame with the current reference, which stays */
    VMAFX_PASS_UNPAIRED,  /* the distorted frame lies after the reference's end */
    VMAFX_PAIRING_DONE,
} VmafxPairingStep;

/* A tick is the unit of an input's timestamps. */
void ff_vmafx_pairing_init(VmafxPairing *pairing, int64_t distorted_tick, int64_t reference_tick);

/* Says what the caller must do next, and takes it as done. */
VmafxPairingStep ff_vmafx_pairing_step(VmafxPairing *pairing);

/* The timestamp may be VMAFX_NO_TIME, and the duration 0. */
void ff_vmafx_pairing_add_distorted(VmafxPairing *pairing, int64_t timestamp, int64_t duration);
void ff_vmafx_pairing_add_reference(VmafxPairing *pairing, int64_t timestamp, int64_t duration);

#endif /* AVFILTER_VMAFX_PAIRING_H */
