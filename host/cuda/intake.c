/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/cuda/intake.h"

#include <stdlib.h>

#include "host/cuda/copy.h"
#include "host/message.h"

int vx_cuda_intake_open(VxCudaIntake *intake, const VxCudaBackend *cuda, const VxQueue *queue,
                        VxError *error)
{
    int ret;

    intake->cuda = cuda;
    intake->queue = queue;
    if (!(intake->copies = calloc(vx_queue_slots(queue), sizeof(*intake->copies))))
        return vx_fail_memory(error);
    ret = VX_CU(cuda->driver, error, cuStreamCreate, &intake->stream, CU_STREAM_NON_BLOCKING);
    if (ret < 0)
        return ret;
    return VX_CU(cuda->driver, error, cuEventCreate, &intake->event, CU_EVENT_DISABLE_TIMING);
}

/* A wait binds to the record before it, so one event serves any number of waits. */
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

static int copy_in(VxCudaIntake *intake, void **buffer, VmafxPicture *picture,
                   const VxLayout *layout, VxError *error)
{
    const VxCudaDriver *driver = intake->cuda->driver;
    int ret;

    if (!*buffer && (ret = VX_CU(driver, error, cuMemAlloc, buffer, layout->size)) < 0)
        return ret;
    if (picture->cuda_context && (ret = await_other_context(intake, picture, error)) < 0)
        return ret;
    return vx_cuda_upload(driver, *buffer, picture, layout, intake->stream, error);
}

int vx_cuda_intake_add(VxCudaIntake *intake, VxJob *job, VxError *error)
{
    const VxPlan *plan = intake->queue->plan;
    const VmafxPicture *awaited = NULL;

    for (int i = 0; i < VX_NB_INPUTS; i++) {
        VmafxPicture picture = job->pictures[i];
        int ret = 0;

        if (!vx_job_needs(job, plan, i))
            continue;
        if (picture.cuda_context != intake->cuda->context) {
            ret =
                copy_in(intake, &intake->copies[job->slot][i], &picture, &plan->layouts[i], error);
        } else if (!awaited || awaited->cuda_stream != picture.cuda_stream) {
            ret = order_streams(intake, picture.cuda_stream, intake->stream, error);
            awaited = &job->pictures[i];
        }
        if (ret < 0)
            return ret;
        vx_picture_views(job->views[i], &picture, &plan->layouts[i]);
    }
    return 0;
}

int vx_cuda_intake_precede(VxCudaIntake *intake, CUstream stream, VxError *error)
{
    return order_streams(intake, intake->stream, stream, error);
}

void vx_cuda_intake_close(VxCudaIntake *intake)
{
    if (!intake->copies)
        return;
    VX_CU_CLEAN(intake->cuda, cuStreamSynchronize, intake->stream);
    for (int slot = 0; slot < vx_queue_slots(intake->queue); slot++)
        for (int i = 0; i < VX_NB_INPUTS; i++)
            VX_CU_CLEAN(intake->cuda, cuMemFree, intake->copies[slot][i]);
    VX_CU_CLEAN(intake->cuda, cuEventDestroy, intake->event);
    VX_CU_CLEAN(intake->cuda, cuStreamDestroy, intake->stream);
    free(intake->copies);
}
