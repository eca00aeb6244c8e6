/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Opens and closes contexts, and gives them a GPU and pools of pictures. */

#include "host/libvmaf/context.h"

#include <limits.h>
#include <stdlib.h>

#include "config.h"
#include "host/libvmaf/messages.h"

const char *vmaf_version(void)
{
    return LIBVMAF_VERSION "-vmafx-" PACKAGE_VERSION;
}

int vmaf_init(VmafContext **vmaf, VmafConfiguration cfg)
{
    VmafContext *context;
    VxHardware hardware;
    VxError error;
    int ret;

    vx_libvmaf_set_level(cfg.log_level);
    VX_LIBVMAF_REQUIRE(vmaf != NULL);
    if ((ret = vx_hardware_init(&hardware, &cfg, &error)) < 0)
        return vx_libvmaf_result(ret, &error);
    if (!(context = malloc(sizeof(*context))))
        return vx_log_out_of_memory(&vx_libvmaf_logger);
    *context = (VmafContext){
        .hardware = hardware,
        .subsample = cfg.n_subsample > INT_MAX ? INT_MAX : vx_max((int)cfg.n_subsample, 1),
        .requested.dialect = VMAFX_DIALECT_LIBVMAF,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    *vmaf = context;
    return 0;
}

int vmaf_close(VmafContext *vmaf)
{
    VX_LIBVMAF_REQUIRE(vmaf != NULL);
    while (vmaf->recorders) {
        VxRecorder *recorder = vmaf->recorders;

        vmaf->recorders = recorder->next;
        vx_recorder_close(recorder);
    }
    vx_picture_pool_close(vmaf->pool);
    vx_picture_pool_close(vmaf->cuda_pool);
    vx_hardware_close(&vmaf->hardware);
    vx_store_free(&vmaf->store);
    vx_column_free(&vmaf->indices);
    vmaf_feature_dictionary_free(&vmaf->models);
    free(vmaf->requested.requests);
    pthread_mutex_destroy(&vmaf->lock);
    free(vmaf);
    return 0;
}

int vmaf_cuda_import_state(VmafContext *vmaf, VmafCudaState *cu_state)
{
    VxError error;
    int ret;

    VX_LIBVMAF_REQUIRE(vmaf && cu_state);
    if (vmaf->recorders)
        ret = vx_fail(&error, "a CUDA state must be imported before the first pair is sent");
    else
        ret = vx_hardware_import(&vmaf->hardware, cu_state, &error);
    if (ret >= 0 && vx_hardware_uses_imported(&vmaf->hardware))
        vmaf->requested.dialect = VMAFX_DIALECT_LIBVMAF_CUDA;
    return vx_libvmaf_result(ret, &error);
}

static int replace_pool(VmafContext *context, VxPicturePool **pool, const VmafPicture *shape,
                        VxPictureMemory memory, VxError *error)
{
    VxPicturePool *old = *pool;
    const int ret = vx_picture_pool_open(pool, shape, memory, context->hardware.imported, error);

    if (ret >= 0)
        vx_picture_pool_close(old);
    return ret;
}

/* Both configurations have a `pic_params`, whose types differ and have no name. */
#define SHAPE(params)                                                                              \
    (&(VmafPicture){ (params).pix_fmt, (params).bpc, .w = { (params).w }, .h = { (params).h } })

int vmaf_preallocate_pictures(VmafContext *vmaf, VmafPictureConfiguration cfg)
{
    VxError error;

    VX_LIBVMAF_REQUIRE(vmaf && cfg.pic_cnt > 0);
    return vx_libvmaf_result(
        replace_pool(vmaf, &vmaf->pool, SHAPE(cfg.pic_params), VX_MEMORY_REUSED, &error), &error);
}

static int preallocate_for_cuda(VmafContext *context, const VmafCudaPictureConfiguration *config,
                                VxError *error)
{
    static const VxPictureMemory memories[] = {
        [VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE] = VX_MEMORY_DEVICE,
        [VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST] = VX_MEMORY_CLEARED,
        [VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST_PINNED] = VX_MEMORY_PINNED,
    };
    const unsigned method = config->pic_prealloc_method;
    const VmafPicture *shape = SHAPE(config->pic_params);
    int ret;

    if (!context->hardware.imported)
        return vx_fail(error, "CUDA pictures need vmaf_cuda_import_state() first");
    if (method >= VX_COUNT(memories))
        return vx_fail(error, "%u is not a method of preallocation", method);
    if (method == VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_NONE) {
        vx_picture_pool_close(context->cuda_pool);
        context->cuda_pool = NULL;
    } else if ((ret = replace_pool(context, &context->cuda_pool, shape, memories[method], error)) <
               0) {
        return ret;
    }
    context->device_format = (VmafxFormat){ 0 };
    if (method == VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE)
        return vx_picture_format(shape, &context->device_format, error);
    return 0;
}

int vmaf_cuda_preallocate_pictures(VmafContext *vmaf, VmafCudaPictureConfiguration cfg)
{
    VxError error;

    VX_LIBVMAF_REQUIRE(vmaf != NULL);
    return vx_libvmaf_result(preallocate_for_cuda(vmaf, &cfg, &error), &error);
}

static int fetch(VxPicturePool *pool, VmafPicture *picture)
{
    VxError error;
    const int ret = pool ? vx_picture_pool_fetch(pool, picture, &error)
                         : vx_fail(&error, "no pictures have been preallocated");

    return vx_libvmaf_result(ret, &error);
}

int vmaf_fetch_preallocated_picture(VmafContext *vmaf, VmafPicture *pic)
{
    VX_LIBVMAF_REQUIRE(vmaf && pic);
    return fetch(vmaf->pool, pic);
}

int vmaf_cuda_fetch_preallocated_picture(VmafContext *vmaf, VmafPicture *pic)
{
    VX_LIBVMAF_REQUIRE(vmaf && pic);
    return fetch(vmaf->cuda_pool, pic);
}
