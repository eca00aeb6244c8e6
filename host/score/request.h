/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A feature with options, as a model or the user asks for it, before any picture is known. */

#ifndef VMAFX_HOST_SCORE_REQUEST_H
#define VMAFX_HOST_SCORE_REQUEST_H

#include "host/util/item_list.h"

#define VX_MAX_NAME 384 /* bytes in an output's name with all of its suffixes */

typedef struct VxRequest {
    const VxFeature *feature;
    double options[VX_MAX_OPTIONS];
    uint32_t model_inputs; /* the outputs that models read */
    bool by_user;          /* named in `feature` */
} VxRequest;

/* Finds a feature by its name or its alias. */
int vx_find_feature(const VxFeature **feature, const char *name, VxError *error);

/* Returns a request with every option at its default. */
VxRequest vx_request(const VxFeature *feature);

/*
 * Sets one option. With takes_suffixes, the key may also be the option's short form from metric
 * names, such as "egl", which libvmaf does not accept.
 */
int vx_request_set(VxRequest *request, const VxSetting *setting, bool takes_suffixes,
                   VxError *error);

/* Whether both give their outputs the same names, and so must be one instance. */
bool vx_request_same_names(const VxRequest *a, const VxRequest *b);

/* Makes one request serve another with the same names, or fails if their values would differ. */
int vx_request_merge(VxRequest *request, const VxRequest *other, VxError *error);

void vx_request_output_name(const VxRequest *request, int output, char name[VX_MAX_NAME]);

#endif /* VMAFX_HOST_SCORE_REQUEST_H */
