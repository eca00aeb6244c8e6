/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Scoring in a CUDA context of the caller's choice, and pictures in its memory. */

#ifndef VMAFX_LIBVMAF_LIBVMAF_CUDA_H
#define VMAFX_LIBVMAF_LIBVMAF_CUDA_H

#include "libvmaf.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct VmafCudaState VmafCudaState;

typedef struct VmafCudaConfiguration {
    void *cu_ctx; /* a CUcontext that stays the caller's, or NULL for the primary one of device 0 */
} VmafCudaConfiguration;

/* Loads NVIDIA's driver and the kernels. Fails if there is no usable GPU. */
int vmaf_cuda_state_init(VmafCudaState **cu_state, VmafCudaConfiguration cfg);

/* Hands the state to one context, before its first pair. vmaf_close() releases the GPU. */
int vmaf_cuda_import_state(VmafContext *vmaf, VmafCudaState *cu_state);

enum VmafCudaPicturePreallocationMethod {
    VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_NONE,
    /*
     * The planes are in device memory, and are not cleared. Fill them on the default stream. Only
     * luma is read, so a feature that needs chroma is refused.
     */
    VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE,
    VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST,        /* as from vmaf_picture_alloc() */
    VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST_PINNED, /* the same, in page-locked memory */
};

typedef struct VmafCudaPictureConfiguration {
    struct {
        unsigned w, h;
        unsigned bpc;
        enum VmafPixelFormat pix_fmt;
    } pic_params;
    enum VmafCudaPicturePreallocationMethod pic_prealloc_method;
} VmafCudaPictureConfiguration;

/* The first chooses what the second gives. The context must have a state. */
int vmaf_cuda_preallocate_pictures(VmafContext *vmaf, VmafCudaPictureConfiguration cfg);
int vmaf_cuda_fetch_preallocated_picture(VmafContext *vmaf, VmafPicture *pic);

#ifdef __cplusplus
}
#endif

#endif /* VMAFX_LIBVMAF_LIBVMAF_CUDA_H */
