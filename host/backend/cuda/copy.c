/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/backend/cuda/copy.h"

#include <stdlib.h>

static struct VxCudaSurface surface(const void *address, size_t pitch, bool on_device)
{
    return (struct VxCudaSurface){
        .memory_type = on_device ? CU_MEMORYTYPE_UNIFIED : CU_MEMORYTYPE_HOST,
        .host = address,
        .device = address,
        .pitch = pitch,
    };
}

static int copy_planes(const VxCudaDriver *driver, const uint8_t *buffer, bool to_device,
                       VmafxPicture *picture, const VxLayout *layout, CUstream stream,
                       VxError *error)
{
    for (int i = 0; i < VX_MAX_MEMORY_PLANES; i++) {
        const ptrdiff_t pitch = (ptrdiff_t)layout->planes[i].pitch;
        const uint8_t *to = buffer + layout->planes[i].offset;
        VxCudaCopy2D copy = {
            .to = surface(to, pitch, to_device),
            .row_size = layout->planes[i].row_size,
            .rows = layout->planes[i].rows,
        };
        /* CUDA knows no negative pitch, so such a plane is copied as it lies: last row first. */
        const ptrdiff_t first_row = picture->pitch[i] < 0 ? (ptrdiff_t)copy.rows - 1 : 0;
        int ret;

        if (!copy.rows)
            continue;
        copy.from = surface(picture->data[i] + first_row * picture->pitch[i],
                            llabs(picture->pitch[i]), true);
        if ((ret = VX_CU(driver, error, cuMemcpy2DAsync, &copy, stream)) < 0)
            return ret;
        picture->data[i] = to + first_row * pitch;
        picture->pitch[i] = first_row ? -pitch : pitch;
    }
    return 0;
}

int vx_cuda_copy_across(const VxCudaDriver *driver, uint8_t *buffer, VmafxPicture *picture,
                        const VxLayout *layout, CUstream stream, VxError *error)
{
    return copy_planes(driver, buffer, true, picture, layout, stream, error);
}

int vx_cuda_download(const VxCudaDriver *driver, uint8_t *buffer, VmafxPicture *picture,
                     const VxLayout *layout, VxError *error)
{
    int ret = VX_CU(driver, error, cuCtxPushCurrent, picture->cuda_context);

    if (ret < 0)
        return ret;
    ret = copy_planes(driver, buffer, false, picture, layout, picture->cuda_stream, error);
    if (ret >= 0)
        ret = VX_CU(driver, error, cuStreamSynchronize, picture->cuda_stream);
    return vx_cuda_pop(driver, ret, error);
}
