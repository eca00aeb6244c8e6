/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads the text of an FFmpeg filter chain, such as "hflip,crop=1280:536". */

#ifndef VMAFX_HOST_COMMAND_SCORE_CHAIN_H
#define VMAFX_HOST_COMMAND_SCORE_CHAIN_H

#include "host/command/text.h"

/* Fails if the text would not end where it is put into a graph, or would link to other filters. */
int vx_chain_check(const char *chain, VxError *error);

/*
 * Whether each frame keeps its timestamp, and comes out the same wherever decoding has begun. That
 * is true of NULL. Otherwise `culprit` gets the name of the first filter that is in doubt.
 */
bool vx_chain_can_be_cut(const char *chain, VxError *culprit);

/* Returns one chain after the other. NULL stands for none. */
const char *vx_chain_join(const char *first, const char *second, VxStrings *strings);

#endif /* VMAFX_HOST_COMMAND_SCORE_CHAIN_H */
