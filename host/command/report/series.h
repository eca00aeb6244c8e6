/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Packs what the timeline draws into little room. series.js unpacks it. */

#ifndef VMAFX_HOST_COMMAND_REPORT_SERIES_H
#define VMAFX_HOST_COMMAND_REPORT_SERIES_H

#include "host/command/report/log_reader.h"

#define VX_TIME_DECIMALS 3

/* One frame of an encode, as it is stored. */
typedef struct VxCodedFrame {
    double time; /* in seconds since the first frame */
    int size;    /* in bytes */
    bool is_key;
} VxCodedFrame;

/* These return a new reference, or NULL without memory. */

json_t *vx_pack_series(const double *values, size_t count, int decimals);

/* This is for values that never fall. Evenly spaced ones take next to no room. */
json_t *vx_pack_clock(const double *values, size_t count, int decimals);

/* Packs every metric but one. `nb_logs` share the page, and a long title gets an excerpt. */
json_t *vx_pack_other_metrics(const VxReadLog *log, int shown, int nb_logs);

/* Packs the bitrate and the keyframes. There are at least two frames, in the order of time. */
json_t *vx_pack_coding(const VxCodedFrame *frames, size_t count);

#endif /* VMAFX_HOST_COMMAND_REPORT_SERIES_H */
