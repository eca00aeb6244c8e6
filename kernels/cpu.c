/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/cpu.h"

unsigned vx_cpu_flags(void)
{
#if HAVE_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return VX_CPU_AVX2;
#endif
    return 0;
}

const char *vx_cpu_name(unsigned flags)
{
    return flags & VX_CPU_AVX2 ? "AVX2" : "plain C";
}
