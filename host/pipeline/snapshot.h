/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * A frame's samples in host memory, for the survey. It downloads the few CUDA frames that it looks
 * at, and so decides alike on every backend.
 */

#ifndef VMAFX_HOST_PIPELINE_SNAPSHOT_H
#define VMAFX_HOST_PIPELINE_SNAPSHOT_H

#include "host/align/samples.h"
#include "host/pipeline/reader.h"

/* It starts out zeroed, and can be taken again and again. */
typedef struct VxSnapshot {
    VxSamples samples; /* without planes if the frame cannot be read; the scorer will say why */

    VmafxPicture picture;
    struct VxCudaDriver *driver;
    uint8_t *download;
    size_t download_size;
} VxSnapshot;

/* Errors are logged. */
int vx_snapshot_take(VxSnapshot *snapshot, VxReader *reader, VxFrame *frame,
                     const VmafxLogger *logger);

/* Lets go of the frame. */
void vx_snapshot_release(VxSnapshot *snapshot);

void vx_snapshot_free(VxSnapshot *snapshot);

#endif /* VMAFX_HOST_PIPELINE_SNAPSHOT_H */
