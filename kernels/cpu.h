/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Run-time choice of the instruction set. */

#ifndef VMAFX_KERNELS_CPU_H
#define VMAFX_KERNELS_CPU_H

/* The instruction sets that kernels are compiled for. A higher bit is preferred. */
enum {
    VX_CPU_NEON = 1 << 0,
    VX_CPU_AVX2 = 1 << 1, /* with FMA3 */
    VX_CPU_AVX2_VNNI = 1 << 2,
    VX_CPU_AVX512 = 1 << 3, /* F, BW and DQ */
    VX_CPU_AVX512_VNNI = 1 << 4,
};

/* Returns the instruction sets that this build has code for and this processor supports. */
unsigned vx_cpu_flags(void);

/* Names the best instruction set among the flags. */
const char *vx_cpu_name(unsigned flags);

/* Declares a kernel's version for each instruction set. Put its function type in front. */
#define VX_VERSIONS(stem)                                                                          \
    stem##_c, stem##_neon, stem##_avx2, stem##_avx2_vnni, stem##_avx512, stem##_avx512_vnni

#ifndef __CUDACC__
#include "config.h"

/* Selects a kernel's best version. It refers only to the versions that are built. */
/* clang-format off */
#if HAVE_AVX512
#define VX_SELECT(flags, stem)                           \
    (VX_CPU_AVX512_VNNI & (flags) ? stem##_avx512_vnni : \
     VX_CPU_AVX512      & (flags) ? stem##_avx512      : \
     VX_CPU_AVX2_VNNI   & (flags) ? stem##_avx2_vnni   : \
     VX_CPU_AVX2        & (flags) ? stem##_avx2        : stem##_c)
#elif HAVE_AVX2
#define VX_SELECT(flags, stem) (VX_CPU_AVX2 & (flags) ? stem##_avx2 : stem##_c)
#elif HAVE_NEON
#define VX_SELECT(flags, stem) (VX_CPU_NEON & (flags) ? stem##_neon : stem##_c)
#else
#define VX_SELECT(flags, stem) ((void)(flags), stem##_c)
#endif
/* clang-format on */
#endif

#endif /* VMAFX_KERNELS_CPU_H */
