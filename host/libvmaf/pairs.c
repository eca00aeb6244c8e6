/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes pairs of pictures and the flush that follows them, and waits for their values. */

#include <inttypes.h>
#include <string.h>

#include "host/libvmaf/context.h"
#include "host/libvmaf/messages.h"
#include "host/util/clock.h"

static int require_same(const VmafxFormat *a, const char *a_is, const VmafxFormat *b,
                        const char *b_is, VxError *error)
{
    if (a->width == b->width && a->height == b->height && !strcmp(a->name, b->name))
        return 0;
    return vx_fail(error, "%s %dx%d in %s, but %s %dx%d in %s", a_is, a->width, a->height, a->name,
                   b_is, b->width, b->height, b->name);
}

static int find_format(const VmafContext *context, const VmafPicture *reference,
                       const VmafPicture *distorted, VmafxFormat *format, VxError *error)
{
    VmafxFormat other;
    int ret;

    if (!vx_picture_is_live(reference) || !vx_picture_is_live(distorted))
        return vx_fail(error, "a picture has been given up, or was not allocated by this library");
    if ((ret = vx_picture_format(reference, format, error)) < 0 ||
        (ret = vx_picture_format(distorted, &other, error)) < 0 ||
        (ret = require_same(format, "the reference picture is", &other, "the distorted one is",
                            error)) < 0 ||
        !context->format.depth)
        return ret;
    return require_same(format, "this pair is", &context->format, "the first was", error);
}

/* Opens a recorder for the requests that have none yet. */
static int start_requests(VmafContext *context, const VmafxFormat *format, VxError *error)
{
    VmafxMetrics fresh = context->requested;
    const VmafxScorerOptions options = { &fresh, .distorted = *format, .reference = *format,
                                         .subsample = context->subsample };
    VxRecorder **end = &context->recorders;
    int ret;

    if (context->nb_started == fresh.nb_requests)
        return 0;
    fresh.requests += context->nb_started;
    fresh.nb_requests -= context->nb_started;
    if (fresh.dialect == VMAFX_DIALECT_LIBVMAF_CUDA &&
        (ret = vx_metrics_add_debug_motion(&fresh, error)) < 0)
        return ret;
    while (*end)
        end = &(*end)->next;
    ret = vx_hardware_open_recorder(&context->hardware, end, &context->store, options, error);
    if (ret < 0)
        return ret;
    context->nb_started = context->requested.nb_requests;
    return 0;
}

static int admit(VmafContext *context, const VmafxPair *pair, const VmafxFormat *format,
                 VxError *error)
{
    const bool on_device = pair->reference.cuda_context || pair->distorted.cuda_context;
    int ret;

    if (vx_column_at(&context->indices, pair->origin.frame))
        return vx_fail(error, "a pair with the index %" PRId64 " has been sent already",
                       pair->origin.frame);
    if ((on_device && (ret = vx_context_require_luma(context, format, error)) < 0) ||
        (ret = start_requests(context, format, error)) < 0)
        return ret;
    context->format = *format;
    for (const VxRecorder *recorder = context->recorders; recorder; recorder = recorder->next)
        if ((ret = vx_recorder_check(recorder, pair, error)) < 0)
            return ret;
    return vx_column_put(&context->indices, pair->origin.frame, 0, error);
}

static void warn_of_order(VmafContext *context, const VxRecorder *recorder, int64_t index)
{
    const int64_t expected = recorder->scorer->sent ? context->next_index : 0;

    if (!recorder->scorer->plan.lag || index == expected || context->has_warned_of_order)
        return;
    context->has_warned_of_order = true;
    vx_message(&vx_libvmaf_logger, VMAFX_WARNING,
               "motion expects the index %" PRId64 " but gets %" PRId64 "; it compares the pairs "
               "in the order in which they come, which changes the scores around that place",
               expected, index);
}

static int send_pair(VmafContext *context, VmafPicture *reference, VmafPicture *distorted,
                     int64_t index, VxError *error)
{
    VmafxPair pair = { .origin = { index, index, 0 } };
    VmafxFormat format;
    int ret;

    if (!context->nb_pairs++)
        context->start_time = vx_clock();
    if ((ret = find_format(context, reference, distorted, &format, error)) < 0)
        return ret;
    pair.reference = vx_picture_describe(reference);
    pair.distorted = vx_picture_describe(distorted);
    if ((ret = admit(context, &pair, &format, error)) < 0)
        return ret;

    for (VxRecorder *recorder = context->recorders; recorder; recorder = recorder->next) {
        warn_of_order(context, recorder, index);
        vx_picture_share(&pair.reference);
        vx_picture_share(&pair.distorted);
        if ((ret = vx_recorder_send(recorder, pair, error)) < 0)
            return ret;
    }
    context->next_index = index + 1;

    /* A picture that is compared with itself has only one share to give up. */
    if (distorted->ref != reference->ref)
        vmaf_picture_unref(distorted);
    vmaf_picture_unref(reference);
    memset(distorted, 0, sizeof(*distorted));
    return 0;
}

int vx_context_await(const VmafContext *context, VxIndices indices, VxError *error)
{
    int ret = 0;

    for (VxRecorder *recorder = context->recorders; recorder && ret >= 0; recorder = recorder->next)
        ret = vx_recorder_await(recorder, indices.low, indices.high, error);
    return ret;
}

static int flush(VmafContext *context, VxError *error)
{
    int ret = 0;

    context->is_flushed = true;
    for (VxRecorder *recorder = context->recorders; recorder && ret >= 0; recorder = recorder->next)
        ret = vx_recorder_end(recorder, error);
    return ret;
}

int vmaf_read_pictures(VmafContext *vmaf, VmafPicture *ref, VmafPicture *dist, unsigned index)
{
    VxError error;
    int ret;

    VX_LIBVMAF_REQUIRE(vmaf && !ref == !dist);
    pthread_mutex_lock(&vmaf->lock);
    if (vmaf->is_flushed) {
        ret = vx_fail(&error, "the context has been flushed already");
    } else {
        ret = ref ? send_pair(vmaf, ref, dist, index, &error) : flush(vmaf, &error);
        vmaf->latest_time = vx_clock();
    }
    pthread_mutex_unlock(&vmaf->lock);
    return vx_libvmaf_result(ret, &error);
}
