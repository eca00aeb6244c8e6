/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes the fingerprints of an input's frames without scoring them. */

#ifndef VMAFX_HOST_PIPELINE_FINGERPRINTER_H
#define VMAFX_HOST_PIPELINE_FINGERPRINTER_H

#include "host/pipeline/reader.h"
#include "host/util/fifo.h"

typedef struct VxFingerprinted {
    int64_t frame;
    VmafxFingerprint print;
} VxFingerprinted;

typedef struct VxFingerprinter {
    VxReader *reader;
    VmafxBackend *gpu; /* for pictures in device memory; others are not worth an upload */
    const VmafxLogger *logger;

    VmafxBackend *cpu;
    VmafxScorer *scorer; /* opened for the first frame */
    VxFifo results;      /* of VxFingerprinted; the last nb_running lack their print */
    size_t nb_running;
} VxFingerprinter;

void vx_fingerprinter_init(VxFingerprinter *fingerprinter, VxReader *reader, VmafxBackend *gpu,
                           const VmafxLogger *logger);

/* The numbers must rise. */
int vx_fingerprinter_send(VxFingerprinter *fingerprinter, VxFrame *frame, int64_t number);

/*
 * Waits for the oldest fingerprint, which is valid until the next call. Returns -EAGAIN if there is
 * none whose number is below `end`.
 */
int vx_fingerprinter_receive(VxFingerprinter *fingerprinter, int64_t end,
                             const VxFingerprinted **result);

void vx_fingerprinter_close(VxFingerprinter *fingerprinter);

#endif /* VMAFX_HOST_PIPELINE_FINGERPRINTER_H */
