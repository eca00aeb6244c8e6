/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Copies of pictures that lie where a backend cannot read them. */

#ifndef VMAFX_HOST_BACKEND_CUDA_COPY_H
#define VMAFX_HOST_BACKEND_CUDA_COPY_H

#include "host/backend/cuda/driver.h"
#include "host/score/picture.h"

/* Both functions copy to layout->size bytes at `buffer`, and point the picture's planes there. */

/* Queues a copy from another CUDA context to the current one on the stream. */
int vx_cuda_copy_across(const VxCudaDriver *driver, uint8_t *buffer, VmafxPicture *picture,
                        const VxLayout *layout, CUstream stream, VxError *error);

/* Copies from device memory to the host, and waits for the copy. */
int vx_cuda_download(const VxCudaDriver *driver, uint8_t *buffer, VmafxPicture *picture,
                     const VxLayout *layout, VxError *error);

#endif /* VMAFX_HOST_BACKEND_CUDA_COPY_H */
