/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The grammar of the vmaf command's --model and --feature, and the presets that stand for several
 * of them. Unlike the filter's grammar, it has no quoting and no escapes.
 */

#ifndef VMAFX_HOST_LIBVMAF_COMMAND_REQUESTS_H
#define VMAFX_HOST_LIBVMAF_COMMAND_REQUESTS_H

#include "host/libvmaf/include/libvmaf/libvmaf.h"
#include "host/util/item_list.h"

#define VX_VMAF_MAX_REQUESTS 32 /* models, features, and overloads of one model */

typedef struct VxVmafOverload {
    const char *extractor;
    VxSetting option;
} VxVmafOverload;

typedef struct VxVmafModel {
    char *text;       /* a copy of the flag's value, cut into the strings below */
    VxSetting source; /* its key is "version" or "path" */
    VmafModelConfig config;
    VxVmafOverload overloads[VX_VMAF_MAX_REQUESTS];
    int nb_overloads;
} VxVmafModel;

typedef struct VxVmafFeature {
    char *name;
    VmafFeatureDictionary *options;
} VxVmafFeature;

/* All zeros asks for nothing. */
typedef struct VxVmafRequests {
    VxVmafModel models[VX_VMAF_MAX_REQUESTS];
    VxVmafFeature features[VX_VMAF_MAX_REQUESTS];
    int nb_models, nb_features;
    bool mixes_depths; /* the clips may differ in depth */
} VxVmafRequests;

/* After a mistake, these print the reason and return false. */
bool vx_vmaf_add_model(VxVmafRequests *requests, const char *text);
bool vx_vmaf_add_feature(VxVmafRequests *requests, const char *text);
bool vx_vmaf_add_preset(VxVmafRequests *requests, const char *flag, const char *version);

void vx_vmaf_requests_free(VxVmafRequests *requests);

#endif /* VMAFX_HOST_LIBVMAF_COMMAND_REQUESTS_H */
