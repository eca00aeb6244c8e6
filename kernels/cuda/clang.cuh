/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * As much of CUDA as the kernels use, for clang without NVIDIA's toolkit. The build includes it
 * before all else.
 *
 * Whatever rounds otherwise than to nearest is in assembly. For __nvvm_i2f_rz(), clang 19 emits a
 * conversion to nearest.
 */

#ifndef VMAFX_KERNELS_CUDA_CLANG_CUH
#define VMAFX_KERNELS_CUDA_CLANG_CUH

#include <__clang_cuda_builtin_vars.h>
#include <stddef.h>
#include <stdint.h>

#define __CUDACC__             1
#define __host__               __attribute__((host))
#define __device__             __attribute__((device))
#define __global__             __attribute__((global))
#define __shared__             __attribute__((shared))
#define __forceinline__        inline __attribute__((always_inline))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

/* Clang reads a parameter in place by itself, as long as its address goes only to loads. */
#define __grid_constant__

/* An assumption must be the builtin itself, and no call. */
#define __isGlobal __nvvm_isspacep_global

#define INTRINSIC static __device__ __forceinline__

/* clang-format off */

template <typename T> struct alignas(2 * sizeof(T)) Two { T x, y; };
template <typename T> struct alignas(4 * sizeof(T)) Four { T x, y, z, w; };

using int2 = Two<int>;
using uint2 = Two<unsigned>;
using float2 = Two<float>;
using uchar4 = Four<uint8_t>;
using short4 = Four<int16_t>;
using ushort4 = Four<uint16_t>;
using int4 = Four<int>;
using uint4 = Four<unsigned>;
using float4 = Four<float>;

INTRINSIC int2 make_int2(int x, int y) { return { x, y }; }
INTRINSIC float2 make_float2(float x, float y) { return { x, y }; }
INTRINSIC uchar4 make_uchar4(uint8_t x, uint8_t y, uint8_t z, uint8_t w) { return { x, y, z, w }; }
INTRINSIC ushort4 make_ushort4(uint16_t x, uint16_t y, uint16_t z, uint16_t w) { return { x, y, z, w }; }
INTRINSIC float4 make_float4(float x, float y, float z, float w) { return { x, y, z, w }; }

/* The C library */

template <typename T> INTRINSIC T lesser(T a, T b) { return __builtin_elementwise_min(a, b); }
template <typename T> INTRINSIC T greater(T a, T b) { return __builtin_elementwise_max(a, b); }

INTRINSIC int min(int a, int b) { return lesser(a, b); }
INTRINSIC int max(int a, int b) { return greater(a, b); }
INTRINSIC unsigned min(unsigned a, unsigned b) { return lesser(a, b); }
INTRINSIC unsigned max(unsigned a, unsigned b) { return greater(a, b); }
INTRINSIC int abs(int a) { return __builtin_elementwise_abs(a); }
INTRINSIC float fabsf(float a) { return __builtin_fabsf(a); }
INTRINSIC float fmaxf(float a, float b) { return __builtin_fmaxf(a, b); }
INTRINSIC float fmaf(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
INTRINSIC float rintf(float a) { return __builtin_rintf(a); }
INTRINSIC float sqrtf(float a) { return __nvvm_sqrt_rn_f(a); }
INTRINSIC double fabs(double a) { return __builtin_fabs(a); }
INTRINSIC double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
INTRINSIC double sqrt(double a) { return __nvvm_sqrt_rn_d(a); }
INTRINSIC void *memcpy(void *to, const void *from, size_t size) { return __builtin_memcpy(to, from, size); }

/* Bits */

INTRINSIC int __float_as_int(float a) { return __builtin_bit_cast(int, a); }
INTRINSIC unsigned __float_as_uint(float a) { return __builtin_bit_cast(unsigned, a); }
INTRINSIC float __int_as_float(int a) { return __builtin_bit_cast(float, a); }
INTRINSIC int __double2loint(double a) { return __nvvm_d2i_lo(a); }
INTRINSIC int __popc(unsigned a) { return __builtin_popcount(a); }
INTRINSIC int __clz(int a) { return __builtin_clzg((unsigned)a, 32); }
INTRINSIC unsigned __sad(int a, int b, unsigned sum) { return __nvvm_sad_i(a, b, sum); }
INTRINSIC unsigned __byte_perm(unsigned a, unsigned b, unsigned select) { return __nvvm_prmt(a, b, select & 0x7777); }

/* Single instructions. Operand 0 is the result, of that type and constraint. */

#define RETURN_PTX(Type, constraint, instruction, ...) \
    Type result; asm(instruction : constraint(result) : __VA_ARGS__); return result

INTRINSIC int __float2int_rz(float a) { RETURN_PTX(int, "=r", "cvt.rzi.s32.f32 %0, %1;", "f"(a)); }
INTRINSIC float __int2float_rz(int a) { RETURN_PTX(float, "=f", "cvt.rz.f32.s32 %0, %1;", "r"(a)); }
INTRINSIC double __dadd_rd(double a, double b) { RETURN_PTX(double, "=d", "add.rm.f64 %0, %1, %2;", "d"(a), "d"(b)); }
INTRINSIC float __fmaf_rd(float a, float b, float c) { RETURN_PTX(float, "=f", "fma.rm.f32 %0, %1, %2, %3;", "f"(a), "f"(b), "f"(c)); }
INTRINSIC double __fma_rd(double a, double b, double c) { RETURN_PTX(double, "=d", "fma.rm.f64 %0, %1, %2, %3;", "d"(a), "d"(b), "d"(c)); }
INTRINSIC unsigned __dp4a(unsigned a, unsigned b, unsigned sum) { RETURN_PTX(unsigned, "=r", "dp4a.u32.u32 %0, %1, %2, %3;", "r"(a), "r"(b), "r"(sum)); }
INTRINSIC unsigned __vabsdiffu2(unsigned a, unsigned b) { RETURN_PTX(unsigned, "=r", "vabsdiff2.u32.u32.u32 %0, %1, %2, %3;", "r"(a), "r"(b), "r"(0)); }
INTRINSIC unsigned __vabsdiffu4(unsigned a, unsigned b) { RETURN_PTX(unsigned, "=r", "vabsdiff4.u32.u32.u32 %0, %1, %2, %3;", "r"(a), "r"(b), "r"(0)); }
INTRINSIC unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned count) { RETURN_PTX(unsigned, "=r", "shf.l.clamp.b32 %0, %1, %2, %3;", "r"(low), "r"(high), "r"(count)); }

/* Memory */

template <typename T, int COUNT> using Vector = T __attribute__((ext_vector_type(COUNT)));

INTRINSIC int __ldg(const int *from) { return __nvvm_ldg_i(from); }
INTRINSIC unsigned __ldg(const unsigned *from) { return __nvvm_ldg_ui(from); }
INTRINSIC float __ldg(const float *from) { return __nvvm_ldg_f(from); }
INTRINSIC uint8_t __ldg(const uint8_t *from) { return __nvvm_ldg_uc(from); }
INTRINSIC uint16_t __ldg(const uint16_t *from) { return __nvvm_ldg_us(from); }
INTRINSIC uint2 __ldg(const uint2 *from) { return __builtin_bit_cast(uint2, __nvvm_ldg_ui2((const Vector<unsigned, 2> *)from)); }
INTRINSIC uint4 __ldg(const uint4 *from) { return __builtin_bit_cast(uint4, __nvvm_ldg_ui4((const Vector<unsigned, 4> *)from)); }
INTRINSIC float4 __ldg(const float4 *from) { return __builtin_bit_cast(float4, __nvvm_ldg_f4((const Vector<float, 4> *)from)); }

template <typename T> INTRINSIC T atomicAdd(T *total, decltype(+*total) value) { return __atomic_fetch_add(total, value, __ATOMIC_RELAXED); }
INTRINSIC unsigned atomicOr(unsigned *total, unsigned value) { return __atomic_fetch_or(total, value, __ATOMIC_RELAXED); }

INTRINSIC size_t __cvta_generic_to_shared(const void *address) { return (size_t)(const __attribute__((address_space(3))) void *)address; }

/* Warps and blocks */

INTRINSIC void __syncwarp() { __nvvm_bar_warp_sync(~0u); }
INTRINSIC int __syncthreads_or(int condition) { return __nvvm_bar0_or(condition); }
INTRINSIC unsigned __ballot_sync(unsigned lanes, bool condition) { return __nvvm_vote_ballot_sync(lanes, condition); }
INTRINSIC bool __any_sync(unsigned lanes, bool condition) { return __nvvm_vote_any_sync(lanes, condition); }
INTRINSIC bool __all_sync(unsigned lanes, bool condition) { return __nvvm_vote_all_sync(lanes, condition); }

/* clang-format on */

/* A shuffle moves any value, word by word. `last` is the farthest lane that it may read. */
#define SHUFFLE(name, builtin, last)                                                               \
    template <typename T> INTRINSIC T name(unsigned lanes, T value, int source, int width = 32)    \
    {                                                                                              \
        int words[(sizeof(T) + 3) / 4] = {};                                                       \
                                                                                                   \
        memcpy(words, &value, sizeof(value));                                                      \
        for (int &word : words)                                                                    \
            word = builtin(lanes, word, source, (32 - width) << 8 | last);                         \
        memcpy(&value, words, sizeof(value));                                                      \
        return value;                                                                              \
    }

SHUFFLE(__shfl_sync, __nvvm_shfl_sync_idx_i32, 31)
SHUFFLE(__shfl_up_sync, __nvvm_shfl_sync_up_i32, 0)
SHUFFLE(__shfl_down_sync, __nvvm_shfl_sync_down_i32, 31)
SHUFFLE(__shfl_xor_sync, __nvvm_shfl_sync_bfly_i32, 31)

#endif /* VMAFX_KERNELS_CUDA_CLANG_CUH */
