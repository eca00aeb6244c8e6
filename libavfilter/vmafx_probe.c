/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "vmafx_probe.h"

static int open_scorer(VmafxProbe *probe)
{
    VmafxScorerOptions options = {
        .backend = probe->backend,
        .distorted = probe->input->format,
        .reference = probe->input->format,
        .max_in_flight = VMAFX_PROBE_DEPTH,
        .fingerprints = true,
    };
    int ret;

    if (!(probe->finished =
              av_fifo_alloc2(VMAFX_PROBE_DEPTH, sizeof(VmafxProbed), AV_FIFO_FLAG_AUTO_GROW)))
        return AVERROR(ENOMEM);
    av_fifo_auto_grow_limit(probe->finished, SIZE_MAX);
    if (!probe->input->device) {
        if ((ret = vmafx_backend_open_cpu(&probe->cpu, &(VmafxCpuOptions){ .nb_threads = 1 },
                                          probe->logger)) < 0)
            return ret;
        options.backend = probe->cpu;
    }
    return vmafx_scorer_open(&probe->scorer, &options, probe->logger);
}

static int finish_oldest(VmafxProbe *probe)
{
    VmafxScores scores;
    const int ret = vmafx_scorer_receive(probe->scorer, &scores, true);

    if (ret < 0)
        return ret;
    memmove(probe->running, probe->running + 1, --probe->nb_running * sizeof(*probe->running));
    return av_fifo_write(probe->finished,
                         &(VmafxProbed){ scores.origin.frame, *scores.reference_print }, 1);
}

int ff_vmafx_probe_send(VmafxProbe *probe, const AVFrame *frame, int64_t number)
{
    VmafxPair pair = { .origin = { .frame = number } };
    int ret = ff_vmafx_input_picture(probe->input, frame, &pair.reference);

    if (ret < 0)
        return ret;
    if (!probe->scorer && (ret = open_scorer(probe)) < 0) {
        pair.reference.release(pair.reference.opaque);
        return ret;
    }
    pair.distorted = pair.reference;
    pair.distorted.release = NULL;
    if ((ret = vmafx_scorer_send(probe->scorer, &pair)) < 0)
        return ret;
    probe->running[probe->nb_running++] = number;
    return vmafx_scorer_is_full(probe->scorer) || ff_vmafx_is_decoder_surface(frame)
               ? finish_oldest(probe)
               : 0;
}

int ff_vmafx_probe_receive(VmafxProbe *probe, int64_t end, VmafxProbed *probed)
{
    int ret;

    if (probe->nb_running && probe->running[0] < end && (ret = finish_oldest(probe)) < 0)
        return ret;
    if (!probe->finished || av_fifo_peek(probe->finished, probed, 1, 0) < 0 || probed->frame >= end)
        return 0;
    av_fifo_drain2(probe->finished, 1);
    return 1;
}

void ff_vmafx_probe_close(VmafxProbe *probe)
{
    vmafx_scorer_close(&probe->scorer);
    vmafx_backend_close(&probe->cpu);
    av_fifo_freep2(&probe->finished);
    probe->nb_running = 0;
}
