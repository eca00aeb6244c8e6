/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/backend/cuda/intake.h"

#include <stdlib.h>

#include "host/backend/cuda/copy.h"

int vx_cuda_inlet_open(VxCudaInlet *inlet, VxCudaBackend *cuda, const VxQueue *queue,
                       VxError *error)
{
    VxCudaIntake *intake = cuda->intake;
    int ret;

    if (!intake && !(intake = cuda->intake = calloc(1, sizeof(*intake))))
        return vx_fail_memory(error);
    inlet->cuda = cuda;
    inlet->queue = queue;
    if (intake->nb_inlets++)
        return 0;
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
static int order_streams(const VxCudaBackend *cuda, CUstream first, CUstream second, VxError *error)
{
    CUevent event = cuda->intake->event;
    const int ret = VX_CU(cuda->driver, error, cuEventRecord, event, first);

    return ret < 0 ? ret : VX_CU(cuda->driver, error, cuStreamWaitEvent, second, event, 0);
}

/* An event must belong to the context in which it is recorded, but any stream may wait for it. */
static int await_other_context(const VxCudaBackend *cuda, const VmafxPicture *picture,
                               VxError *error)
{
    const VxCudaDriver *driver = cuda->driver;
    CUevent event = NULL;
    int ret = VX_CU(driver, error, cuCtxPushCurrent, picture->cuda_context);

    if (ret < 0)
        return ret;
    if ((ret = VX_CU(driver, error, cuEventCreate, &event, CU_EVENT_DISABLE_TIMING)) >= 0)
        ret = VX_CU(driver, error, cuEventRecord, event, picture->cuda_stream);
    if ((ret = vx_cuda_pop(driver, ret, error)) >= 0)
        ret = VX_CU(driver, error, cuStreamWaitEvent, cuda->intake->stream, event, 0);
    VX_CU_CLEAN(cuda, cuEventDestroy, event);
    return ret;
}

static void release_copy(VxCudaIntake *intake, VxCudaCopy **held)
{
    if (*held && !--(*held)->nb_holders) {
        (*held)->next_spare = intake->spare;
        intake->spare = *held;
    }
    *held = NULL;
}

/* Returns NULL for lack of memory. A new copy has none on the device yet. */
static VxCudaCopy *take_copy(VxCudaIntake *intake, size_t size)
{
    VxCudaCopy **link = &intake->spare, *copy;

    while (*link && (*link)->size != size)
        link = &(*link)->next_spare;
    if ((copy = *link))
        *link = copy->next_spare;
    else if (!(copy = calloc(1, sizeof(*copy))))
        return NULL;
    copy->intake = intake;
    copy->size = size;
    copy->nb_holders = 1;
    return copy;
}

static int make_copy(const VxCudaBackend *cuda, VxCudaCopy **held, const VmafxPicture *picture,
                     const VxLayout *layout, VxError *error)
{
    VxCudaIntake *intake = cuda->intake;
    VxCudaCopy *copy = *held = take_copy(intake, layout->size);
    int ret;

    if (!copy)
        return vx_fail_memory(error);
    if (!copy->memory &&
        (ret = VX_CU(cuda->driver, error, cuMemAlloc, &copy->memory, copy->size)) < 0)
        return ret;
    copy->picture = *picture;
    if (!picture->cuda_context)
        return vx_cuda_staging_add(&intake->staging, &copy->staged, copy->memory, &copy->picture,
                                   layout, error);
    if ((ret = await_other_context(cuda, picture, error)) < 0)
        return ret;
    return vx_cuda_copy_across(cuda->driver, copy->memory, &copy->picture, layout, intake->stream,
                               error);
}

/* `shared` is a sibling's copy of the same picture, or NULL. */
static int copy_in(VxCudaInlet *inlet, VxJob *job, int index, VxCudaCopy *shared, VxError *error)
{
    const VxLayout *layout = &inlet->queue->plan->layouts[index];
    VxCudaCopy **held = &inlet->copies[index][vx_job_slot(job, inlet->queue)];
    int ret;

    release_copy(inlet->cuda->intake, held);
    if (shared && shared->intake == inlet->cuda->intake && shared->size == layout->size)
        (*held = shared)->nb_holders++;
    else if ((ret = make_copy(inlet->cuda, held, &job->pictures[index], layout, error)) < 0)
        return ret;
    if (index == VX_REFERENCE)
        job->reference_copy = *held;
    vx_picture_views(job->views[index], &(*held)->picture, layout);
    return 0;
}

/* `awaited` is a picture of this job whose stream has been waited for, if there is one. */
static int add_picture(VxCudaInlet *inlet, VxJob *job, int index, VxCudaCopy *shared,
                       const VmafxPicture **awaited, VxError *error)
{
    const VxPlan *plan = inlet->queue->plan;
    const VmafxPicture *picture = &job->pictures[index];

    if (!vx_job_needs(job, plan, index))
        return 0;
    if (picture->cuda_context != inlet->cuda->context)
        return copy_in(inlet, job, index, shared, error);
    vx_picture_views(job->views[index], picture, &plan->layouts[index]);
    if (*awaited && (*awaited)->cuda_stream == picture->cuda_stream)
        return 0;
    *awaited = picture;
    return order_streams(inlet->cuda, picture->cuda_stream, inlet->cuda->intake->stream, error);
}

int vx_cuda_inlet_add(VxCudaInlet *inlet, VxJob *job, VxError *error)
{
    VxCudaIntake *intake = inlet->cuda->intake;
    const VmafxPicture *awaited = NULL;
    int ret = 0;

    /* After a hand-over from another backend, passes read frames that we have not seen. */
    for (int i = 0; !inlet->has_begun && i < inlet->queue->plan->lag && ret >= 0; i++)
        if (job->earlier[i])
            ret = add_picture(inlet, job->earlier[i], VX_REFERENCE, NULL, &awaited, error);
    inlet->has_begun = true;

    for (int i = 0; i < VX_NB_PICTURES && ret >= 0; i++)
        ret = add_picture(inlet, job, i, i == VX_REFERENCE ? job->eldest->reference_copy : NULL,
                          &awaited, error);
    return ret < 0 ? ret : vx_cuda_staging_upload(&intake->staging, intake->stream, false, error);
}

int vx_cuda_inlet_precede(const VxCudaInlet *inlet, CUstream stream, VxError *error)
{
    VxCudaIntake *intake = inlet->cuda->intake;
    const int ret = vx_cuda_staging_upload(&intake->staging, intake->stream, true, error);

    return ret < 0 ? ret : order_streams(inlet->cuda, intake->stream, stream, error);
}

void vx_cuda_inlet_close(VxCudaInlet *inlet)
{
    VxCudaBackend *cuda = inlet->cuda;
    VxCudaIntake *intake;

    if (!cuda)
        return;
    intake = cuda->intake;
    vx_cuda_staging_upload(&intake->staging, intake->stream, true, &(VxError){ 0 });
    VX_CU_CLEAN(cuda, cuStreamSynchronize, intake->stream);
    for (int index = 0; index < VX_NB_PICTURES; index++)
        for (int slot = 0; slot < VX_MAX_SLOTS; slot++)
            release_copy(intake, &inlet->copies[index][slot]);
    while (intake->spare) {
        VxCudaCopy *copy = intake->spare;

        intake->spare = copy->next_spare;
        VX_CU_CLEAN(cuda, cuMemFreeHost, copy->staged.pinned);
        VX_CU_CLEAN(cuda, cuMemFree, copy->memory);
        free(copy);
    }
    if (--intake->nb_inlets)
        return;
    vx_threads_stop(intake->staging.threads);
    VX_CU_CLEAN(cuda, cuEventDestroy, intake->event);
    VX_CU_CLEAN(cuda, cuStreamDestroy, intake->stream);
    free(intake);
    cuda->intake = NULL;
}
