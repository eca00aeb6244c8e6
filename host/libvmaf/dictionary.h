/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A feature's options, and how libvmaf reads their values. */

#ifndef VMAFX_HOST_LIBVMAF_DICTIONARY_H
#define VMAFX_HOST_LIBVMAF_DICTIONARY_H

#include "host/libvmaf/include/libvmaf/feature.h"
#include "host/score/request.h"
#include "host/vmafx_engine.h"

/* A dictionary is its first entry, and NULL is an empty one. */
struct VmafFeatureDictionary {
    VmafFeatureDictionary *next;
    char *value;
    char key[];
};

/* Works as vmaf_feature_dictionary_set(), but logs nothing. */
int vx_dictionary_set(VmafFeatureDictionary **dictionary, const char *key, const char *value,
                      VxError *error);

/*
 * Sets the entry's option on the request. What libvmaf ignores gives a warning to the logger, which
 * must not be NULL.
 */
int vx_dictionary_apply(const VmafFeatureDictionary *entry, VxRequest *request,
                        const VmafxLogger *logger, VxError *error);

#endif /* VMAFX_HOST_LIBVMAF_DICTIONARY_H */
