/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The warnings that a score may not mean what it seems to, each with its remedy. */

#ifndef AVFILTER_VMAFX_ADVICE_H
#define AVFILTER_VMAFX_ADVICE_H

#include "vmafx_pairing.h"
#include "vmafx_run.h"

/* With the first pair. */
int ff_vmafx_advise_on_inputs(VmafxRun *run, const AVFrame *distorted, const AVFrame *reference);

/* Once the range check has seen what it will. */
int ff_vmafx_advise_on_range(VmafxRun *run);

/* Once the content check has found a mismatch. */
int ff_vmafx_advise_on_mismatch(VmafxRun *run, const VmafxPairing *pairing);

/* At the end. With `cut`, the reference was not read to its end. */
int ff_vmafx_advise_on_pairing(VmafxRun *run, const VmafxPairing *pairing, bool cut);

/* What came of FFmpeg's own pairing, under the libvmaf names. */
typedef struct VmafxSyncCounts {
    int64_t repeated_distorted, repeated_reference, skipped, unpaired;
    bool is_cut_short;
} VmafxSyncCounts;

int ff_vmafx_advise_on_framesync(VmafxRun *run, const VmafxSyncCounts *sync);

#endif /* AVFILTER_VMAFX_ADVICE_H */
