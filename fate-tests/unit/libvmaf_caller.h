/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A caller of libvmaf that draws its own pictures. */

#ifndef VMAFX_UNIT_LIBVMAF_CALLER_H
#define VMAFX_UNIT_LIBVMAF_CALLER_H

#include <errno.h>
#include <math.h>

#include "fate-tests/unit/unit.h"
#include "host/libvmaf/include/libvmaf/libvmaf_cuda.h"

#define CALLER_WIDTH  64
#define CALLER_HEIGHT 48

#define MOTION_SAD "VMAF_integer_feature_motion_sad_score"
#define MOTION2    "VMAF_integer_feature_motion2_score"

#define assert_done(call)  assert_int_equal(call, 0)
#define assert_fails(call) assert_int_equal(call, -EINVAL)

/* The words are keys and values in turn. */
VmafFeatureDictionary *caller_options(const char *const *words);

VmafModel *caller_model(const char *version, const char *name);

/* `features` may be NULL. */
VmafContext *caller_open(unsigned nb_threads, unsigned subsample, const char *const *features);

/* The picture moves unevenly from frame to frame. It asserts nothing, so any thread may call it. */
void caller_draw(const VmafPicture *picture, unsigned frame, bool is_distorted);

/* Sends that frame in 8-bit 4:2:0, and returns the result. Any thread may call it. */
int caller_send(VmafContext *context, unsigned frame, unsigned index);

/* Sends the frames from 0 on under their own numbers, and flushes. */
void caller_send_clip(VmafContext *context, unsigned nb_frames);

/* These return NaN if the read fails. */
double caller_value(VmafContext *context, const char *key, unsigned index);
double caller_score(VmafContext *context, VmafModel *model, unsigned index);

#endif /* VMAFX_UNIT_LIBVMAF_CALLER_H */
