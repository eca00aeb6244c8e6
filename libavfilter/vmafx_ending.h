/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * How a verdict becomes ffmpeg's exit status without harm to its outputs. Only an error from
 * activate() gets there, and it ends the whole graph at once.
 */

#ifndef AVFILTER_VMAFX_ENDING_H
#define AVFILTER_VMAFX_ENDING_H

#include <stdbool.h>

#include "avfilter.h"

/* A priority for ff_filter_set_ready() below that of a filter that was asked for a frame. */
#define VMAFX_AFTER_INPUTS 10

/*
 * Runs the filters behind a link that has just been given a frame. If that frame makes a trim end
 * the output, as with -t, the graph is never run again, so this is the only way to learn of it.
 */
int ff_vmafx_run_downstream(AVFilterLink *link);

/* Whether every frame sent on the link has left the graph. */
bool ff_vmafx_is_delivered(AVFilterLink *link);

/* Gives ffmpeg's other threads time to finish, since an error stops them where they are. */
void ff_vmafx_linger(void);

#endif /* AVFILTER_VMAFX_ENDING_H */
