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
    bool every_frame;      /* it also measures the frames that subsampling leaves out */
} VxRequest;

/* Finds a feature by its name or its alias. */
int vx_find_feature(const VxFeature **feature, const char *name, VxError *error);

/* Also takes the names of libvmaf's CUDA extractors, such as adm_cuda. */
int vx_find_extractor(const VxFeature **feature, const char *name, VxError *error);

/* Returns the name by which model files and libvmaf's API know the output. */
static inline const char *vx_output_key(const VxOutput *output)
{
    return output->model_name ? output->model_name : output->name;
}

/* Finds a per-frame output by its key, and sets its feature. Returns NULL if there is none. */
const VxOutput *vx_find_output(const char *key, const VxFeature **feature);

/* For a key of libvmaf's float_adm, float_motion or float_vif, finds the integer twin, or NULL. */
const VxOutput *vx_find_integer_twin(const char *key);

/* Returns a request with every option at its default. */
VxRequest vx_request(const VxFeature *feature);

/*
 * Sets one option. With takes_suffixes, the key may also be the option's short form from metric
 * names, such as "egl", which libvmaf does not accept.
 */
int vx_request_set(VxRequest *request, const VxSetting *setting, bool takes_suffixes,
                   VxError *error);

/* Refuses options that are each in range but wrong together. */
int vx_request_check(const VxRequest *request, VxError *error);

/* Whether both give their outputs the same names, and so must be one instance. */
bool vx_request_same_names(const VxRequest *a, const VxRequest *b);

/* Makes one request serve another with the same names, or fails if their values would differ. */
int vx_request_merge(VxRequest *request, const VxRequest *other, VxError *error);

void vx_request_output_name(const VxRequest *request, int output, char name[VX_MAX_NAME]);

#endif /* VMAFX_HOST_SCORE_REQUEST_H */
