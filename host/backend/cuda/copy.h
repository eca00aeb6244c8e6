/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Copies of pictures that lie where a backend cannot read them. */

#ifndef VMAFX_HOST_BACKEND_CUDA_COPY_H
#define VMAFX_HOST_BACKEND_CUDA_COPY_H

#include "host/backend/cuda/driver.h"
#include "host/score/picture.h"

/* Both copy into layout->size bytes at `buffer`, and point the picture's planes there. */

/* From another context to the current one, in the order of the stream. */
int vx_cuda_copy_across(const VxCudaDriver *driver, uint8_t *buffer, VmafxPicture *picture,
                        const VxLayout *layout, CUstream stream, VxError *error);

/* From device memory to the host. It blocks. */
int vx_cuda_download(const VxCudaDriver *driver, uint8_t *buffer, VmafxPicture *picture,
                     const VxLayout *layout, VxError *error);

#endif /* VMAFX_HOST_BACKEND_CUDA_COPY_H */
