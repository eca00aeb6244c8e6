/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/fingerprinter.h"

#include "host/score/picture.h"
#include "host/util/message.h"

#define MAX_IN_FLIGHT 12

void vx_fingerprinter_init(VxFingerprinter *fingerprinter, VxReader *reader,
                           VmafxBackend *const *gpu, const VmafxLogger *logger)
{
    *fingerprinter = (VxFingerprinter){
        .reader = reader,
        .gpu = gpu,
        .logger = logger,
        .results.element_size = sizeof(VxTrackedFrame),
    };
}

static int open_scorer(VxFingerprinter *fingerprinter)
{
    const VmafxFormat format = vx_reader_format(fingerprinter->reader);
    VmafxScorerOptions options = {
        .backend = *fingerprinter->gpu,
        .distorted = format,
        .reference = format,
        .max_in_flight = MAX_IN_FLIGHT,
        .fingerprints = true,
    };

    if (!vx_input_is_on_gpu(fingerprinter->reader->input)) {
        const VmafxCpuOptions in_this_thread = { .nb_threads = 1 };
        const int ret =
            vmafx_backend_open_cpu(&fingerprinter->cpu, &in_this_thread, fingerprinter->logger);

        if (ret < 0)
            return ret;
        options.backend = fingerprinter->cpu;
    }
    return vmafx_scorer_open(&fingerprinter->scorer, &options, fingerprinter->logger);
}

static int finish_oldest(VxFingerprinter *fingerprinter)
{
    VxFifo *results = &fingerprinter->results;
    VxTrackedFrame *oldest = vx_fifo_at(results, results->count - fingerprinter->nb_running);
    VmafxScores scores;
    const int ret = vmafx_scorer_receive(fingerprinter->scorer, &scores, true);

    if (ret < 0)
        return ret;
    vx_outline_make(&oldest->outline, scores.reference_print);
    fingerprinter->nb_running--;
    return 0;
}

int vx_fingerprinter_send(VxFingerprinter *fingerprinter, VxFrame *frame,
                          const VxTrackedFrame *place)
{
    VmafxPair pair = { 0 };
    VxTrackedFrame *result;
    int ret;

    if (!fingerprinter->scorer && (ret = open_scorer(fingerprinter)) < 0)
        return ret;
    ret = vx_reader_read(fingerprinter->reader, frame, &pair.reference, fingerprinter->logger);
    if (ret < 0)
        return ret;
    if (!(result = vx_fifo_push(&fingerprinter->results))) {
        vx_picture_release(&pair.reference);
        return vx_log_out_of_memory(fingerprinter->logger);
    }
    *result = *place;
    fingerprinter->nb_running++;

    /* A scorer takes only pairs, and with no metrics it reads just the reference. */
    pair.distorted = pair.reference;
    pair.distorted.release = NULL;
    if ((ret = vmafx_scorer_send(fingerprinter->scorer, &pair)) < 0)
        return ret;
    if (vmafx_scorer_is_full(fingerprinter->scorer) || frame->is_scarce || fingerprinter->cpu)
        return finish_oldest(fingerprinter);
    return 0;
}

int vx_fingerprinter_receive(VxFingerprinter *fingerprinter, int64_t end,
                             const VxTrackedFrame **result)
{
    const VxTrackedFrame *oldest = vx_fifo_at(&fingerprinter->results, 0);
    int ret;

    if (!oldest || oldest->number >= end)
        return -EAGAIN;
    if (fingerprinter->nb_running == fingerprinter->results.count &&
        (ret = finish_oldest(fingerprinter)) < 0)
        return ret;
    *result = vx_fifo_pop(&fingerprinter->results);
    return 0;
}

void vx_fingerprinter_close(VxFingerprinter *fingerprinter)
{
    vmafx_scorer_close(&fingerprinter->scorer);
    vmafx_backend_close(&fingerprinter->cpu);
    vx_fifo_free(&fingerprinter->results);
    fingerprinter->nb_running = 0;
}
