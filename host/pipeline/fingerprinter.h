/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes the outlines of an input's frames without scoring them. */

#ifndef VMAFX_HOST_PIPELINE_FINGERPRINTER_H
#define VMAFX_HOST_PIPELINE_FINGERPRINTER_H

#include "host/align/window.h"
#include "host/pipeline/reader.h"

typedef struct VxFingerprinter {
    VxReader *reader;
    VmafxBackend *const *gpu; /* for pictures in device memory; others are not worth an upload */
    const VmafxLogger *logger;

    VmafxBackend *cpu;
    VmafxScorer *scorer; /* opened for the first frame */
    VxFifo results;      /* of VxTrackedFrame; the last nb_running lack their outline */
    size_t nb_running;
} VxFingerprinter;

void vx_fingerprinter_init(VxFingerprinter *fingerprinter, VxReader *reader,
                           VmafxBackend *const *gpu, const VmafxLogger *logger);

/* `place` comes back with the frame's outline. The numbers must rise. */
int vx_fingerprinter_send(VxFingerprinter *fingerprinter, VxFrame *frame,
                          const VxTrackedFrame *place);

/*
 * Waits for the oldest outline, which is valid until the next call. Returns -EAGAIN if there is
 * none whose number is below `end`.
 */
int vx_fingerprinter_receive(VxFingerprinter *fingerprinter, int64_t end,
                             const VxTrackedFrame **result);

/* It may be used again afterwards. */
void vx_fingerprinter_close(VxFingerprinter *fingerprinter);

#endif /* VMAFX_HOST_PIPELINE_FINGERPRINTER_H */
