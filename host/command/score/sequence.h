/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An input that is a folder of numbered pictures, named by a pattern such as f.%04d.png. */

#ifndef VMAFX_HOST_COMMAND_SCORE_SEQUENCE_H
#define VMAFX_HOST_COMMAND_SCORE_SEQUENCE_H

#include "host/command/text.h"
#include "host/system/path.h"

typedef struct VxSequence {
    int first, count; /* the count is 0 for any other input */
} VxSequence;

/* Leaves the sequence empty if a file has that very name, or if the name is no pattern. */
int vx_sequence_find(VxSequence *sequence, const char *pattern, VxError *error);

/* The path of the picture with that number. */
void vx_sequence_path(char path[VX_PATH_SIZE], const char *pattern, int number);

/* Adds the pattern as ffmpeg must get it. */
void vx_sequence_add_url(VxStrings *arguments, const char *pattern);

#endif /* VMAFX_HOST_COMMAND_SCORE_SEQUENCE_H */
