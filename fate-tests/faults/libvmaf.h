/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fails each allocation, thread and CUDA call of a caller of libvmaf in turn. */

#ifndef VMAFX_FAULTS_LIBVMAF_H
#define VMAFX_FAULTS_LIBVMAF_H

#include <stdbool.h>

/* With a GPU, the pictures are in device memory. A faulty one leaves the scoring to the CPU. */
typedef enum Gpu { WITHOUT_GPU, WITH_GPU, WITH_FAULTY_GPU } Gpu;

bool libvmaf_survives_faults(const char *log_path, Gpu gpu);

#endif /* VMAFX_FAULTS_LIBVMAF_H */
