/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The warnings that a score may not mean what it seems to. Each names the cause and a remedy.
 * doc/warnings.md lists them by code.
 */

#ifndef VMAFX_HOST_PIPELINE_WARN_H
#define VMAFX_HOST_PIPELINE_WARN_H

#include "host/pipeline/rendition.h"

/* Refuses options that cannot work, and replaces with a warning those that libvmaf would ignore. */
int vx_check_options(VxShared *shared, VxError *error);

/* Says so if pair=auto has chosen to pair by index. */
void vx_announce_pairing(VxRendition *rendition);

/* Call it with the first pair. */
int vx_warn_about_inputs(VxRendition *rendition);

/* Call it after the last pair. */
int vx_warn_about_frames(VxRendition *rendition);

/* Call it once the offset search is over. */
int vx_warn_about_search(VxRendition *rendition);

/* Warns if the content check has found a mismatch, but only once. */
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

#endif /* VMAFX_HOST_PIPELINE_WARN_H */
