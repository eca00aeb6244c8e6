/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/backend/cuda/staging.h"

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "host/system/runtime.h"

#define MAX_THREADS 8         /* enough to copy faster than PCIe uploads */
#define TASK_SIZE   (1 << 20) /* bytes; copying less takes less time than waking a thread */

/*
 * Only the GPU reads the copy, so it is written past the cache, which on x86 is twice as fast. The
 * destination is aligned.
 */
static void copy_row(uint8_t *dst, const uint8_t *src, size_t size)
{
    size_t done = 0;

#ifdef __SSE2__
    for (; done + sizeof(__m128i) <= size; done += sizeof(__m128i))
        _mm_stream_si128((__m128i *)(dst + done), _mm_loadu_si128((const __m128i *)(src + done)));
#endif
    memcpy(dst + done, src + done, size - done);
}

static void copy_rows(VxWork *work, int task, uint8_t *scratch)
{
    const VxStagedPicture *staged = (const VxStagedPicture *)work;
    const VmafxPicture *source = &staged->source;

    (void)scratch;
    for (int i = 0; i < VX_MAX_MEMORY_PLANES; i++) {
        const VxLayoutPlane *plane = &staged->layout->planes[i];
        const VxRange rows = vx_range_part((int)plane->rows, work->nb_tasks, task);

        for (int y = rows.begin; y < rows.end; y++)
            copy_row((uint8_t *)staged->pinned + plane->offset + y * plane->pitch,
                     source->data[i] + y * source->pitch[i], plane->row_size);
    }
#ifdef __SSE2__
    _mm_sfence();
#endif
}

static int start_threads(VxCudaStaging *staging, VxError *error)
{
    const int wanted = staging->cuda->nb_threads;

    return vx_threads_start(&staging->threads, NULL,
                            vx_min(wanted > 0 ? wanted : vx_count_cores(), MAX_THREADS), error);
}

int vx_cuda_staging_add(VxCudaStaging *staging, VxStagedPicture *staged, void *destination,
                        VmafxPicture *picture, const VxLayout *layout, VxError *error)
{
    const VxCudaDriver *driver = staging->cuda->driver;
    void *pinned = staged->pinned;
    int ret;

    if (!staging->threads && (ret = start_threads(staging, error)) < 0)
        return ret;
    if (!pinned && (ret = VX_CU(driver, error, cuMemHostAlloc, &pinned, layout->size, 0)) < 0)
        return ret;
    *staged = (VxStagedPicture){
        .work = { .run = copy_rows, .nb_tasks = 1 + (int)(layout->size / TASK_SIZE) },
        .source = *picture,
        .layout = layout,
        .pinned = pinned,
        .destination = destination,
    };
    if (staging->first)
        staging->last->next = staged;
    else
        staging->first = staged;
    staging->last = staged;
    vx_threads_submit(staging->threads, &staged->work);

    vx_picture_point_at(picture, destination, layout);
    return 0;
}

int vx_cuda_staging_upload(VxCudaStaging *staging, CUstream stream, bool wait, VxError *error)
{
    while (staging->first && vx_threads_finished(staging->threads, &staging->first->work, wait)) {
        const VxStagedPicture *staged = staging->first;

        if (!staging->failure)
            staging->failure =
                VX_CU(staging->cuda->driver, &staging->error, cuMemcpyHtoDAsync,
                      staged->destination, staged->pinned, staged->layout->size, stream);
        staging->first = staged->next;
    }
    if (staging->failure)
        *error = staging->error;
    return staging->failure;
}
