/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What an input says of itself besides its format, under FFmpeg's names. */

#ifndef VMAFX_HOST_RESULTS_TAGS_H
#define VMAFX_HOST_RESULTS_TAGS_H

#include "host/vmafx_pipeline.h"

enum {
    VX_TAG_RANGE,
    VX_TAG_MATRIX,
    VX_TAG_TRANSFER,
    VX_TAG_PRIMARIES,
    VX_TAG_FIELD_ORDER,
    VX_NB_TAGS,
};

#define VX_UNKNOWN_TAG "unknown"

/* The keys in logs and parts. */
extern const char *const vx_tag_keys[VX_NB_TAGS];

typedef struct VxTags {
    const char *codec;             /* or NULL */
    double frame_rate;             /* frames a second, or 0 */
    const char *names[VX_NB_TAGS]; /* "unknown" for an untagged input, NULL if nobody has looked */
} VxTags;

VxTags vx_tags_of(const VmafxInput *input);

/* Takes any H.273 code point. */
const char *vx_matrix_tag(int matrix);

#endif /* VMAFX_HOST_RESULTS_TAGS_H */
