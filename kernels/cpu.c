/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/cpu.h"

#if HAVE_AVX512
#include <cpuid.h>

static unsigned beyond_avx2(void)
{
    unsigned flags = 0, eax, ebx, ecx, edx;

    /* Not every compiler that has AVX-VNNI can ask for it by name. */
    if (__get_cpuid_count(7, 1, &eax, &ebx, &ecx, &edx) && eax & bit_AVXVNNI)
        flags |= VX_CPU_AVX2_VNNI;
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq"))
        flags |= VX_CPU_AVX512 | (__builtin_cpu_supports("avx512vnni") ? VX_CPU_AVX512_VNNI : 0);
    return flags;
}
#else
#define beyond_avx2() 0
#endif

unsigned vx_cpu_flags(void)
{
#if HAVE_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return VX_CPU_AVX2 | beyond_avx2();
#endif
    return HAVE_NEON ? VX_CPU_NEON : 0;
}

const char *vx_cpu_name(unsigned flags)
{
    static const char *const names[] = { "NEON", "AVX2", "AVX2 with VNNI", "AVX-512",
                                         "AVX-512 with VNNI" };

    return flags ? names[31 - __builtin_clz(flags)] : "plain C";
}
