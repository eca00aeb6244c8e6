/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Run-time choice of the instruction set. */

#ifndef VMAFX_KERNELS_CPU_H
#define VMAFX_KERNELS_CPU_H

#include "config.h"

enum {
    VX_CPU_AVX2 = 1 << 0, /* with FMA3 */
};

/* The instruction sets that this build has code for and this processor runs. */
unsigned vx_cpu_flags(void);

/* Names the best of them. */
const char *vx_cpu_name(unsigned flags);

/* Picks the best of stem_c, stem_avx2, ... */
#if HAVE_AVX2
#define VX_SELECT(flags, stem) (VX_CPU_AVX2 & (flags) ? stem##_avx2 : stem##_c)
#else
#define VX_SELECT(flags, stem) ((void)(flags), stem##_c)
#endif

#endif /* VMAFX_KERNELS_CPU_H */
