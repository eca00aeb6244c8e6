/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* libvmaf's models and collections, around the engine's. */

#ifndef VMAFX_HOST_LIBVMAF_MODEL_H
#define VMAFX_HOST_LIBVMAF_MODEL_H

#include "host/libvmaf/include/libvmaf/model.h"
#include "host/model/model.h"

/* An engine's model, whose inputs have had their overloads applied. */
typedef struct VxOverloadedModel {
    VxModel model;
    /* By "<extractor>.<option>", why its latest value was refused, or an empty text. */
    VmafFeatureDictionary *faults;
} VxOverloadedModel;

struct VmafModel {
    /* pyvmaf reads the name from the second pointer. */
    const void *unused;
    const char *name;
    VxOverloadedModel single; /* it has no members */
};

struct VmafModelCollection {
    VxOverloadedModel group; /* it has a name and members, but no inputs of its own */
};

/*
 * Loads a single model or a collection, by its "version" or its "path". *collection is set to NULL
 * for a single model. A failure leaves both as they were.
 */
int vx_libvmaf_load(VmafModel **model, VmafModelCollection **collection,
                    const VmafModelConfig *config, VxSetting source, VxError *error);

/* Fails if an overload has given the model a bad value. */
int vx_libvmaf_check_overloads(const VxOverloadedModel *model, VxError *error);

#endif /* VMAFX_HOST_LIBVMAF_MODEL_H */
