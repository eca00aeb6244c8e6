/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes the fingerprints of an input's frames without scoring them. */

#ifndef AVFILTER_VMAFX_PROBE_H
#define AVFILTER_VMAFX_PROBE_H

#include "libavutil/fifo.h"

#include "vmafx_input.h"

#define VMAFX_PROBE_DEPTH 6

typedef struct VmafxProbed {
    int64_t frame;
    VmafxFingerprint print;
} VmafxProbed;

/* The first three fields are the caller's to set. It opens itself for the first frame. */
typedef struct VmafxProbe {
    VmafxInput *input;
    VmafxBackend *backend; /* for CUDA frames */
    const VmafxLogger *logger;

    VmafxBackend *cpu; /* for others, which are not worth an upload */
    VmafxScorer *scorer;
    AVFifo *finished;
    int64_t running[VMAFX_PROBE_DEPTH]; /* the frames, oldest first */
    int nb_running;
} VmafxProbe;

int ff_vmafx_probe_send(VmafxProbe *probe, const AVFrame *frame, int64_t number);

/* Waits for the next one, if its number is below `end`. Returns 1 with it, else 0 or an error. */
int ff_vmafx_probe_receive(VmafxProbe *probe, int64_t end, VmafxProbed *probed);

void ff_vmafx_probe_close(VmafxProbe *probe);

#endif /* AVFILTER_VMAFX_PROBE_H */
