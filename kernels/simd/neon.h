/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The vector operations for 64-bit Arm. avx2.h explains them. */

#ifndef VMAFX_KERNELS_SIMD_NEON_H
#define VMAFX_KERNELS_SIMD_NEON_H

#include <arm_neon.h>

VX_INLINE VecI32 vec_load(const void *src)
{
    return (VecI32)vld1q_u8(src);
}

VX_INLINE VecU16 vec_load_widen8(const void *src)
{
    return (VecU16)vmovl_u8(vld1_u8(src));
}

VX_INLINE VecI32 vec_load_widen16(const void *src)
{
    return (VecI32)vmovl_u16((uint16x4_t)vld1_u8(src));
}

VX_INLINE VecI32 vec_gather(const void *base, VecI32 offsets)
{
    int32_t lanes[VEC_LANES];

    for (int i = 0; i < VEC_LANES; i++)
        __builtin_memcpy(&lanes[i], (const char *)base + offsets[i], sizeof(lanes[i]));
    return vld1q_s32(lanes);
}

VX_INLINE VecI32 vec_gather_near(const uint16_t *base, const int32_t *indices)
{
    const VecI32 bytes = (vec_load(indices) - indices[0]) * 0x02020202 + 0x03020100;

    return (VecI32)vqtbl1q_u8((uint8x16_t)vec_load(base + indices[0]), (uint8x16_t)bytes);
}

VX_INLINE VecI32 vec_hold(VecI32 value)
{
    __asm__("" : "+w"(value));
    return value;
}

VX_INLINE void vec_store_narrow8(void *dst, VecI16 words)
{
    vst1_u8(dst, vqmovun_s16((int16x8_t)words));
}

VX_INLINE void vec_store(void *dst, VecI32 value)
{
    vst1q_u8(dst, (uint8x16_t)value);
}

VX_INLINE VecI32 vec_splat(int32_t value)
{
    return vdupq_n_s32(value);
}

VX_INLINE VecI32 vec_lane_index(void)
{
    return (VecI32){ 0, 1, 2, 3 };
}

VX_INLINE VecI32 vec_select(VecI32 mask, VecI32 if_set, VecI32 if_clear)
{
    return vbslq_s32((VecU32)mask, if_set, if_clear);
}

VX_INLINE bool vec_any(VecI32 value)
{
    return vminvq_s32(value) < 0;
}

VX_INLINE VecI32 vec_min(VecI32 a, VecI32 b)
{
    return vminq_s32(a, b);
}

VX_INLINE VecI32 vec_min_unsigned(VecI32 a, VecI32 b)
{
    return (VecI32)vminq_u32((VecU32)a, (VecU32)b);
}

VX_INLINE VecI32 vec_max(VecI32 a, VecI32 b)
{
    return vmaxq_s32(a, b);
}

VX_INLINE VecI32 vec_abs(VecI32 value)
{
    return vabsq_s32(value);
}

VX_INLINE VecI32 vec_add_pairs(VecI32 first, VecI32 second)
{
    return vpaddq_s32(first, second);
}

VX_INLINE VecI32 vec_even_lanes(VecI32 first, VecI32 second)
{
    return vuzp1q_s32(first, second);
}

VX_INLINE VecI32 vec_interleave(VecI32 a, VecI32 b, int half)
{
    return half ? vzip2q_s32(a, b) : vzip1q_s32(a, b);
}

VX_INLINE VecI32 vec_times_sign(VecI32 value, VecI32 sign)
{
    return value * ((sign < 0) - (sign > 0));
}

VX_INLINE VecI32 vec_shift_left(VecI32 value, VecI32 counts)
{
    return vshlq_s32(value, counts);
}

VX_INLINE VecI32 vec_shift_right_unsigned(VecI32 value, VecI32 counts)
{
    return (VecI32)vshlq_u32((VecU32)value, -counts);
}

VX_INLINE VecU64 vec_mul_even(VecI32 a, VecI32 b)
{
    return (VecU64)vmull_s32(vmovn_s64((int64x2_t)a), vmovn_s64((int64x2_t)b));
}

VX_INLINE VecU64 vec_mul_even_unsigned(VecI32 a, VecI32 b)
{
    return vmull_u32(vmovn_u64((VecU64)a), vmovn_u64((VecU64)b));
}

VX_INLINE VecU64 vec_shift_right64(VecU64 value, int count)
{
    return vshlq_u64(value, vdupq_n_s64(-count));
}

VX_INLINE VecI32 vec_odd_lanes(VecI32 value)
{
    return vtrn2q_s32(value, value);
}

VX_INLINE VecI32 vec_merge_products(VecU64 even, VecU64 odd, int shift)
{
    if (shift == 32)
        return vtrn2q_s32((VecI32)even, (VecI32)odd);
    return vtrn1q_s32((VecI32)(even >> shift), (VecI32)(odd >> shift));
}

VX_INLINE VecI32 vec_dot2(VecI32 sum, VecI32 a, VecI32 b)
{
    sum = vmlal_s16(sum, vmovn_s32(a), vmovn_s32(b));
    return vmlal_s16(sum, vmovn_s32(a >> 16), vmovn_s32(b >> 16));
}

VX_INLINE VecU16 vec_mul_high_words(VecU16 a, VecU16 b)
{
    return vuzp2q_u16((VecU16)vmull_u16(vget_low_u16(a), vget_low_u16(b)),
                      (VecU16)vmull_high_u16(a, b));
}

VX_INLINE VecU16 vec_mul_high_signed_words(VecU16 a, VecU16 b)
{
    const int16x8_t p = (int16x8_t)a, q = (int16x8_t)b;

    return (VecU16)vuzp2q_s16((int16x8_t)vmull_s16(vget_low_s16(p), vget_low_s16(q)),
                              (int16x8_t)vmull_high_s16(p, q));
}

VX_INLINE VecU16 vec_distance_words(VecU16 a, VecU16 b)
{
    return vabdq_u16(a, b);
}

VX_INLINE VecU16 vec_mean_words(VecU16 a, VecU16 b)
{
    return vrhaddq_u16(a, b);
}

VX_INLINE VecU16 vec_min_words(VecU16 a, VecU16 b)
{
    return vminq_u16(a, b);
}

VX_INLINE uint32_t vec_differing_words(VecU16 a, VecU16 b)
{
    return vaddvq_u16((VecU16)(a != b) & (VecU16){ 1, 2, 4, 8, 16, 32, 64, 128 });
}

VX_INLINE VecI32 vec_blend_words(VecI32 low, VecI32 high)
{
    return vbslq_s32(vdupq_n_u32(0xffff), low, high);
}

VX_INLINE VecI32 vec_narrow(VecI32 first, VecI32 second)
{
    return (VecI32)vuzp1q_u16((VecU16)first, (VecU16)second);
}

VX_INLINE VecI32 vec_zip(VecU16 a, VecU16 b, int half)
{
    return (VecI32)(half ? vzip2q_u16(a, b) : vzip1q_u16(a, b));
}

VX_INLINE VecI32 vec_unzip_high_words(VecI32 first, VecI32 second)
{
    return (VecI32)vuzp2q_u16((VecU16)first, (VecU16)second);
}

VX_INLINE void vec_unzip_words(VecI32 first, VecI32 second, VecI32 *low, VecI32 *high)
{
    *low = vec_narrow(first, second);
    *high = vec_unzip_high_words(first, second);
}

VX_INLINE VecF32 vec_splat_float(float value)
{
    return vdupq_n_f32(value);
}

VX_INLINE VecF32 vec_fma(VecF32 a, VecF32 b, VecF32 c)
{
    return vfmaq_f32(c, a, b);
}

VX_INLINE VecF32 vec_sqrt(VecF32 value)
{
    return vsqrtq_f32(value);
}

VX_INLINE VecF32 vec_min_float(VecF32 a, VecF32 b)
{
    return vminq_f32(a, b);
}

VX_INLINE VecF32 vec_max_float(VecF32 a, VecF32 b)
{
    return vmaxq_f32(a, b);
}

VX_INLINE VecF32 vec_floor(VecF32 value)
{
    return vrndmq_f32(value);
}

VX_INLINE VecF32 vec_to_float(VecI32 value)
{
    return vcvtq_f32_s32(value);
}

VX_INLINE VecF32 vec_leading_bits(VecI32 value)
{
    return vec_to_float(value & ~(value >> 16));
}

VX_INLINE VecI32 vec_truncate(VecF32 value)
{
    return vcvtq_s32_f32(value);
}

VX_INLINE VecI32 vec_round(VecF32 value)
{
    return vcvtnq_s32_f32(value);
}

VX_INLINE VecF64 vec_load_double(const VecI32 *src, int half)
{
    return vcvtq_f64_s64(half ? vmovl_high_s32(*src) : vmovl_s32(vget_low_s32(*src)));
}

VX_INLINE VecI32 vec_truncate_doubles(VecF64 first, VecF64 second)
{
    return vuzp1q_s32((VecI32)vcvtq_s64_f64(first), (VecI32)vcvtq_s64_f64(second));
}

VX_INLINE VecF64 vec_fma_double(VecF64 a, VecF64 b, double c)
{
    return vfmaq_f64(vdupq_n_f64(c), a, b);
}

VX_INLINE VecF64 vec_min_double(VecF64 value, double limit)
{
    return vminq_f64(value, vdupq_n_f64(limit));
}

#endif /* VMAFX_KERNELS_SIMD_NEON_H */
