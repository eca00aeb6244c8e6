/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A context: what is to be measured, the recorders that measure it, and the store of values. */

#ifndef VMAFX_HOST_LIBVMAF_CONTEXT_H
#define VMAFX_HOST_LIBVMAF_CONTEXT_H

#include <pthread.h>

#include "host/libvmaf/hardware.h"
#include "host/libvmaf/picture.h"

struct VmafContext {
    VxHardware hardware;
    int subsample;
    VxPicturePool *pool, *cuda_pool;
    VmafxFormat device_format; /* of cuda_pool if that is in device memory, and else all zeros */

    VmafxMetrics requested;
    int nb_luma_only;              /* the first requests, which are known to read no chroma */
    VmafFeatureDictionary *models; /* by the name of each registered model, its address */

    /* Other threads may read and import while pairs are sent, so the lock guards the rest. */
    pthread_mutex_t lock;
    VxStore store;
    VxRecorder *recorders; /* a list; requests that come after a pair get a further one */
    int nb_started;        /* the first requests, which have a recorder */
    VmafxFormat format;    /* all zeros until the features have accepted a format */
    VxStoreColumn indices; /* has a value for each pair that has been taken */
    int64_t nb_pairs;      /* refused ones too */
    int64_t next_index;    /* that motion expects */
    bool is_flushed, has_warned_of_order;
    double start_time, latest_time; /* of the first pair, and of the last pair or the flush */
};

/* Refuses a request that reads chroma in this format, which device pictures do not have. */
int vx_context_require_luma(VmafContext *context, const VmafxFormat *format, VxError *error);

/* Waits for the values at these indices that the pairs so far determine. The lock must be held. */
int vx_context_await(const VmafContext *context, VxIndices indices, VxError *error);

#endif /* VMAFX_HOST_LIBVMAF_CONTEXT_H */
