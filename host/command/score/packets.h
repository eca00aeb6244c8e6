/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Works out from its packets which frames a stream has, and where decoding can start. */

#ifndef VMAFX_HOST_COMMAND_SCORE_PACKETS_H
#define VMAFX_HOST_COMMAND_SCORE_PACKETS_H

#include <stdio.h>

#include "host/command/score/title.h"

/* How ffmpeg finds a time in the container. */
typedef enum VxSeeking {
    VX_SEEK_BY_PTS,     /* in an index of keyframes */
    VX_SEEK_EARLY,      /* likewise, but it aims early if there are B-frames */
    VX_SEEK_ANY_PACKET, /* by decoding time, and maybe to no keyframe */
} VxSeeking;

/* Reads ffprobe's compact list. The stream must have its time base and rate. */
int vx_packets_read(VxStream *stream, FILE *list, VxSeeking seeking, VxError *error);

/* For a stream of keyframes at even steps. */
int vx_packets_assume(VxStream *stream, int64_t count, int64_t start, int64_t step, VxError *error);

/* Keeps only those keyframes of such a stream that are in a framecrc list. False if that fails. */
bool vx_packets_read_keyframes(VxStream *stream, FILE *list);

#endif /* VMAFX_HOST_COMMAND_SCORE_PACKETS_H */
