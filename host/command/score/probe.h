/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Asks ffprobe about a title's inputs, all at once. */

#ifndef VMAFX_HOST_COMMAND_SCORE_PROBE_H
#define VMAFX_HOST_COMMAND_SCORE_PROBE_H

#include "host/command/score/process.h"
#include "host/command/score/title.h"

/*
 * Listing the packets reads a whole file. If a header suggests a constant frame rate, the
 * timestamps can be computed instead. That is safe, because the filter checks each frame that it
 * decodes.
 */
typedef enum VxTrust {
    VX_TRUST_NOTHING,
    VX_TRUST_MASTERS, /* ProRes, DNxHD and uncompressed video: large, and only keyframes */
    VX_TRUST_MP4,     /* those, and MP4 and MOV files of any codec */
} VxTrust;

typedef struct VxProbe {
    VxInputSet inputs;
    VxTrust trust;
    VxProcess facts[VX_MAX_INPUTS], packets[VX_MAX_INPUTS], keyframes[VX_MAX_INPUTS];
} VxProbe;

/* The caller may do other work between the two, and closes the probe even after an error. */
int vx_probe_start(VxProbe *probe, const VxTitle *title, VxInputSet inputs, VxTrust trust,
                   VxError *error);
int vx_probe_finish(VxProbe *probe, VxTitle *title, VxError *error);

void vx_probe_close(VxProbe *probe);

/* Starts ffprobe on an input's video, with the words of `question` for its options. */
int vx_probe_ask(VxProcess *process, const VxTitle *title, int input, const char *question,
                 VxError *error);

/* Puts the input's path before the text of an error. Returns the status. */
int vx_blame_input(int status, const VxInput *input, VxError *error);

/* Adds what ffmpeg and ffprobe need to open the input, up to -i and its name. */
void vx_add_input_arguments(VxStrings *arguments, const VxInput *input);

#endif /* VMAFX_HOST_COMMAND_SCORE_PROBE_H */
