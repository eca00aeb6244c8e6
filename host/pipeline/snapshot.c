/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/snapshot.h"

#include <stdlib.h>

#include "host/backend/cuda/copy.h"
#include "host/util/message.h"

static int download(VxSnapshot *snapshot, const VxLayout *layout, VxError *error)
{
    int ret;

    if (!snapshot->driver && (ret = vx_cuda_driver_load(&snapshot->driver, error)) < 0)
        return ret;
    if (snapshot->download_size < layout->size) {
        free(snapshot->download);
        snapshot->download = malloc(layout->size);
        snapshot->download_size = snapshot->download ? layout->size : 0;
    }
    if (!snapshot->download)
        return vx_fail_memory(error);
    return vx_cuda_download(snapshot->driver, snapshot->download, &snapshot->picture, layout,
                            error);
}

int vx_snapshot_take(VxSnapshot *snapshot, VxReader *reader, VxFrame *frame,
                     const VmafxLogger *logger)
{
    const VmafxFormat format = vx_reader_format(reader);
    VxLayout layout;
    VxError error;
    int ret;

    vx_snapshot_release(snapshot);
    if (frame->is_misfit || vx_format_check(&format, &error) < 0)
        return 0;
    if ((ret = vx_reader_read(reader, frame, &snapshot->picture, logger)) < 0)
        return ret;

    /* A caller that scores only luma need not give chroma. */
    layout = vx_layout(&format, format.nb_components, false);
    if (vx_picture_check(&snapshot->picture, &layout, &error) < 0)
        layout = vx_layout(&format, 1, false);
    if (vx_picture_check(&snapshot->picture, &layout, &error) < 0)
        return 0;
    if (snapshot->picture.cuda_context && (ret = download(snapshot, &layout, &error)) < 0)
        return vx_log_error(logger, ret, &error);

    vx_picture_views(snapshot->samples.planes, &snapshot->picture, &layout);
    snapshot->samples.nb_planes = layout.nb_components;
    snapshot->samples.log2_chroma_w = format.log2_chroma_w;
    snapshot->samples.log2_chroma_h = format.log2_chroma_h;
    return 0;
}

void vx_snapshot_release(VxSnapshot *snapshot)
{
    vx_picture_release(&snapshot->picture);
    snapshot->samples.nb_planes = 0;
}

void vx_snapshot_free(VxSnapshot *snapshot)
{
    vx_snapshot_release(snapshot);
    free(snapshot->download);
    vx_cuda_driver_unload(snapshot->driver);
    *snapshot = (VxSnapshot){ 0 };
}
