/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/backend/cuda/intake.h"

#include "host/backend/cuda/copy.h"

int vx_cuda_intake_open(VxCudaIntake *intake, const VxCudaBackend *cuda, const VxQueue *queue,
                        VxError *error)
{
    int ret;

    intake->cuda = cuda;
    intake->queue = queue;
    intake->staging.cuda = cuda;
    ret = VX_CU(cuda->driver, error, cuStreamCreate, &intake->stream, CU_STREAM_NON_BLOCKING);
    if (ret < 0)
        return ret;
    return VX_CU(cuda->driver, error, cuEventCreate, &intake->event, CU_EVENT_DISABLE_TIMING);
}

/*
 * Makes `second` wait for `first`. A wait refers to the event's latest record, so one event is
 * enough.
 */
static int order_streams(const VxCudaIntake *intake, CUstream first, CUstream second,
                         VxError *error)
{
    const VxCudaDriver *driver = intake->cuda->driver;
    const int ret = VX_CU(driver, error, cuEventRecord, intake->event, first);

    return ret < 0 ? ret : VX_CU(driver, error, cuStreamWaitEvent, second, intake->event, 0);
}

/* An event must belong to the context in which it is recorded, but any stream may wait for it. */
static int await_other_context(const VxCudaIntake *intake, const VmafxPicture *picture,
                               VxError *error)
{
    const VxCudaDriver *driver = intake->cuda->driver;
    CUevent event = NULL;
    int ret = VX_CU(driver, error, cuCtxPushCurrent, picture->cuda_context);

    if (ret < 0)
        return ret;
    if ((ret = VX_CU(driver, error, cuEventCreate, &event, CU_EVENT_DISABLE_TIMING)) >= 0)
        ret = VX_CU(driver, error, cuEventRecord, event, picture->cuda_stream);
    if ((ret = vx_cuda_pop(driver, ret, error)) >= 0)
        ret = VX_CU(driver, error, cuStreamWaitEvent, intake->stream, event, 0);
    VX_CU_CLEAN(intake->cuda, cuEventDestroy, event);
    return ret;
}

static int copy_in(VxCudaIntake *intake, const VxJob *job, int input, VmafxPicture *picture,
                   VxError *error)
{
    const VxCudaDriver *driver = intake->cuda->driver;
    const VxLayout *layout = &intake->queue->plan->layouts[input];
    const int slot = vx_job_slot(job, intake->queue);
    void **buffer = &intake->copies[input][slot];
    int ret;

    if (!*buffer && (ret = VX_CU(driver, error, cuMemAlloc, buffer, layout->size)) < 0)
        return ret;
    if (!picture->cuda_context)
        return vx_cuda_staging_add(&intake->staging, input, slot, *buffer, picture, layout, error);
    if ((ret = await_other_context(intake, picture, error)) < 0)
        return ret;
    return vx_cuda_copy_across(driver, *buffer, picture, layout, intake->stream, error);
}

/* `awaited` is a picture of this job whose stream has been waited for, if there is one. */
static int add_picture(VxCudaIntake *intake, VxJob *job, int input, const VmafxPicture **awaited,
                       VxError *error)
{
    const VxPlan *plan = intake->queue->plan;
    VmafxPicture picture = job->pictures[input];
    int ret = 0;

    if (!vx_job_needs(job, plan, input))
        return 0;
    if (picture.cuda_context != intake->cuda->context) {
        ret = copy_in(intake, job, input, &picture, error);
    } else if (!*awaited || (*awaited)->cuda_stream != picture.cuda_stream) {
        ret = order_streams(intake, picture.cuda_stream, intake->stream, error);
        *awaited = &job->pictures[input];
    }
    vx_picture_views(job->views[input], &picture, &plan->layouts[input]);
    return ret;
}

int vx_cuda_intake_add(VxCudaIntake *intake, VxJob *job, VxError *error)
{
    const VmafxPicture *awaited = NULL;
    int ret = 0;

    /* After a hand-over from another backend, motion reads frames that we have not seen. */
    for (int i = 0; !intake->has_begun && i < intake->queue->plan->lag && ret >= 0; i++)
        if (job->earlier[i])
            ret = add_picture(intake, job->earlier[i], VX_REFERENCE, &awaited, error);
    intake->has_begun = true;

    for (int input = 0; input < VX_NB_INPUTS && ret >= 0; input++)
        ret = add_picture(intake, job, input, &awaited, error);
    return ret < 0 ? ret : vx_cuda_staging_upload(&intake->staging, intake->stream, false, error);
}

int vx_cuda_intake_precede(VxCudaIntake *intake, CUstream stream, VxError *error)
{
    const int ret = vx_cuda_staging_upload(&intake->staging, intake->stream, true, error);

    return ret < 0 ? ret : order_streams(intake, intake->stream, stream, error);
}

void vx_cuda_intake_close(VxCudaIntake *intake)
{
    if (!intake->cuda)
        return;
    VX_CU_CLEAN(intake->cuda, cuStreamSynchronize, intake->stream);
    vx_cuda_staging_close(&intake->staging);
    for (int input = 0; input < VX_NB_INPUTS; input++)
        for (int slot = 0; slot < VX_MAX_SLOTS; slot++)
            VX_CU_CLEAN(intake->cuda, cuMemFree, intake->copies[input][slot]);
    VX_CU_CLEAN(intake->cuda, cuEventDestroy, intake->event);
    VX_CU_CLEAN(intake->cuda, cuStreamDestroy, intake->stream);
}
