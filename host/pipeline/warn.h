/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The warnings that a score may not mean what it seems to. Each names the cause and a remedy.
 * doc/warnings.md lists them by code.
 */

#ifndef VMAFX_HOST_PIPELINE_WARN_H
#define VMAFX_HOST_PIPELINE_WARN_H

#include "host/pipeline/rendition.h"
#include "host/util/number.h"

/* Refuses options that cannot work, and replaces with a warning those that libvmaf would ignore. */
int vx_check_options(VxShared *shared, VxError *error);

/* Says so if pair=auto has chosen to pair by index. */
void vx_announce_pairing(VxRendition *rendition);

/* Call it with the first pair. */
int vx_warn_about_inputs(VxRendition *rendition);

/* Call it after the last pair. */
int vx_warn_about_frames(VxRendition *rendition);

/* Call it once offset=auto has searched. The offset counts only if the content has confirmed it. */
int vx_tell_search_result(VxRendition *rendition, int offset);

/* Call it at the end. It tells what the content has chosen and corrected in time. */
int vx_tell_courses(VxRendition *rendition);

/* Warns once if the content check has found a fault. A part with align=auto fails instead. */
int vx_warn_about_mismatch(VxRendition *rendition);

/* Call one of these at the end: the first after our pairing, the second after the caller's. */
int vx_warn_about_pairing(VxRendition *rendition);
int vx_warn_about_given_pairs(VxRendition *rendition);

/* Those two call these, for the frames that were repeated, skipped or left over. */
int vx_warn_about_counts(VxRendition *rendition);
int vx_warn_about_given_counts(VxRendition *rendition);

typedef struct VxFramesText {
    char text[64];
} VxFramesText;

/* "1 frame" or "25 frames". */
const char *vx_frames_text(VxFramesText *buffer, int64_t count);

typedef struct VxGapsText {
    char text[VX_MAX_GAPS * 48 + 64];
} VxGapsText;

/* "at 00:00:01.600", or "3 at 00:00:01.600, 1 at 00:00:02.800". */
const char *vx_gaps_text(VxGapsText *buffer, const VxGaps *gaps);

/* The frame rate that an input is labelled with, to three decimals. */
const char *vx_rate_text(VxNumberText *buffer, const VxReader *reader);

#endif /* VMAFX_HOST_PIPELINE_WARN_H */
