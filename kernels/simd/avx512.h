/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The vector operations for AVX-512 F, BW and DQ. avx2.h explains them. */

#ifndef VMAFX_KERNELS_SIMD_AVX512_H
#define VMAFX_KERNELS_SIMD_AVX512_H

#include <immintrin.h>

VX_INLINE VecI32 vec_load(const void *src)
{
    return (VecI32)_mm512_loadu_si512(src);
}

VX_INLINE VecU16 vec_load_widen8(const void *src)
{
    return (VecU16)_mm512_cvtepu8_epi16(_mm256_loadu_si256(src));
}

VX_INLINE VecI32 vec_load_widen16(const void *src)
{
    return (VecI32)_mm512_cvtepu16_epi32(_mm256_loadu_si256(src));
}

VX_INLINE VecI32 vec_gather(const void *base, VecI32 offsets)
{
    return (VecI32)_mm512_i32gather_epi32((__m512i)offsets, base, 1);
}

VX_INLINE VecI32 vec_gather_near(const uint16_t *base, const int32_t *indices)
{
    const VecI32 words = vec_load(indices) - indices[0];

    return (VecI32)_mm512_permutexvar_epi16((__m512i)(words + ((words + 1) << 16)),
                                            (__m512i)vec_load(base + indices[0]));
}

VX_INLINE VecI32 vec_hold(VecI32 value)
{
    __asm__("" : "+v"(value));
    return value;
}

VX_INLINE void vec_store_narrow8(void *dst, VecI16 words)
{
    _mm256_storeu_si256(
        dst, _mm512_cvtusepi16_epi8(_mm512_max_epi16((__m512i)words, _mm512_setzero_si512())));
}

VX_INLINE void vec_store(void *dst, VecI32 value)
{
    _mm512_storeu_si512(dst, (__m512i)value);
}

VX_INLINE VecI32 vec_splat(int32_t value)
{
    return (VecI32)_mm512_set1_epi32(value);
}

VX_INLINE VecI32 vec_lane_index(void)
{
    return (VecI32){ 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };
}

VX_INLINE VecI32 vec_select(VecI32 mask, VecI32 if_set, VecI32 if_clear)
{
    return (mask & if_set) | (~mask & if_clear);
}

VX_INLINE bool vec_any(VecI32 value)
{
    return _mm512_movepi32_mask((__m512i)value) != 0;
}

VX_INLINE VecI32 vec_min(VecI32 a, VecI32 b)
{
    return (VecI32)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

VX_INLINE VecI32 vec_min_unsigned(VecI32 a, VecI32 b)
{
    return (VecI32)_mm512_min_epu32((__m512i)a, (__m512i)b);
}

VX_INLINE VecI32 vec_max(VecI32 a, VecI32 b)
{
    return (VecI32)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

VX_INLINE VecI32 vec_abs(VecI32 value)
{
    return (VecI32)_mm512_abs_epi32((__m512i)value);
}

VX_INLINE VecI32 vec_add_pairs(VecI32 first, VecI32 second)
{
    const VecI32 even = 2 * vec_lane_index();

    return (VecI32)_mm512_permutex2var_epi32((__m512i)first, (__m512i)even, (__m512i)second) +
           (VecI32)_mm512_permutex2var_epi32((__m512i)first, (__m512i)(even + 1), (__m512i)second);
}

VX_INLINE VecI32 vec_even_lanes(VecI32 first, VecI32 second)
{
    return (VecI32)_mm512_permutex2var_epi32((__m512i)first, (__m512i)(2 * vec_lane_index()),
                                             (__m512i)second);
}

VX_INLINE VecI32 vec_interleave(VecI32 a, VecI32 b, int half)
{
    const VecI32 lanes = vec_lane_index();
    const VecI32 sources = (lanes >> 1) + (lanes & 1) * VEC_LANES + half * VEC_LANES / 2;

    return (VecI32)_mm512_permutex2var_epi32((__m512i)a, (__m512i)sources, (__m512i)b);
}

VX_INLINE VecI32 vec_times_sign(VecI32 value, VecI32 sign)
{
    const __m512i kept = _mm512_maskz_mov_epi32(
        _mm512_test_epi32_mask((__m512i)sign, (__m512i)sign), (__m512i)value);

    return (VecI32)_mm512_mask_sub_epi32(kept, _mm512_movepi32_mask((__m512i)sign),
                                         _mm512_setzero_si512(), kept);
}

VX_INLINE VecI32 vec_shift_left(VecI32 value, VecI32 counts)
{
    return (VecI32)_mm512_sllv_epi32((__m512i)value, (__m512i)counts);
}

VX_INLINE VecI32 vec_shift_right_unsigned(VecI32 value, VecI32 counts)
{
    return (VecI32)_mm512_srlv_epi32((__m512i)value, (__m512i)counts);
}

VX_INLINE VecU64 vec_mul_even(VecI32 a, VecI32 b)
{
    return (VecU64)_mm512_mul_epi32((__m512i)a, (__m512i)b);
}

VX_INLINE VecU64 vec_mul_even_unsigned(VecI32 a, VecI32 b)
{
    return (VecU64)_mm512_mul_epu32((__m512i)a, (__m512i)b);
}

VX_INLINE VecU64 vec_shift_right64(VecU64 value, int count)
{
    return (VecU64)_mm512_srlv_epi64((__m512i)value, _mm512_set1_epi64(count));
}

VX_INLINE VecI32 vec_odd_lanes(VecI32 value)
{
    return (VecI32)_mm512_shuffle_epi32((__m512i)value, _MM_PERM_DDBB);
}

VX_INLINE VecI32 vec_merge_products(VecU64 even, VecU64 odd, int shift)
{
    if (shift == 32)
        return (VecI32)_mm512_mask_shuffle_epi32((__m512i)odd, 0x5555, (__m512i)even,
                                                 _MM_PERM_DDBB);
    return (VecI32)_mm512_mask_blend_epi32(0xaaaa, (__m512i)(even >> shift),
                                           (__m512i)(odd << (32 - shift)));
}

VX_INLINE VecI32 vec_dot2(VecI32 sum, VecI32 a, VecI32 b)
{
#ifdef __AVX512VNNI__
    return (VecI32)_mm512_dpwssd_epi32((__m512i)sum, (__m512i)a, (__m512i)b);
#else
    return sum + (VecI32)_mm512_madd_epi16((__m512i)a, (__m512i)b);
#endif
}

VX_INLINE VecU16 vec_mul_high_words(VecU16 a, VecU16 b)
{
    return (VecU16)_mm512_mulhi_epu16((__m512i)a, (__m512i)b);
}

VX_INLINE VecU16 vec_mul_high_signed_words(VecU16 a, VecU16 b)
{
    return (VecU16)_mm512_mulhi_epi16((__m512i)a, (__m512i)b);
}

VX_INLINE VecU16 vec_distance_words(VecU16 a, VecU16 b)
{
    return (VecU16)_mm512_subs_epu16((__m512i)a, (__m512i)b) |
           (VecU16)_mm512_subs_epu16((__m512i)b, (__m512i)a);
}

VX_INLINE VecU16 vec_mean_words(VecU16 a, VecU16 b)
{
    return (VecU16)_mm512_avg_epu16((__m512i)a, (__m512i)b);
}

VX_INLINE VecU16 vec_min_words(VecU16 a, VecU16 b)
{
    return (VecU16)_mm512_min_epu16((__m512i)a, (__m512i)b);
}

VX_INLINE uint32_t vec_differing_words(VecU16 a, VecU16 b)
{
    return _mm512_cmpneq_epi16_mask((__m512i)a, (__m512i)b);
}

VX_INLINE VecI32 vec_blend_words(VecI32 low, VecI32 high)
{
    return (VecI32)_mm512_mask_blend_epi16(0xaaaaaaaa, (__m512i)low, (__m512i)high);
}

VX_INLINE VecI32 vec_narrow(VecI32 first, VecI32 second)
{
    return (VecI32)_mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7),
                                            _mm512_packs_epi32((__m512i)first, (__m512i)second));
}

/* The halves are the even and the odd words, so zipping is its own inverse, and one instruction. */
VX_INLINE VecI32 vec_zip(VecU16 a, VecU16 b, int half)
{
    const __m512i swap =
        _mm512_broadcast_i32x4(_mm_setr_epi8(2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13));

    return (
        VecI32)(half ? _mm512_mask_shuffle_epi8((__m512i)b, 0x3333333333333333, (__m512i)a, swap)
                     : _mm512_mask_shuffle_epi8((__m512i)a, 0xcccccccccccccccc, (__m512i)b, swap));
}

VX_INLINE VecI32 vec_unzip_high_words(VecI32 first, VecI32 second)
{
    return vec_zip((VecU16)first, (VecU16)second, 1);
}

VX_INLINE void vec_unzip_words(VecI32 first, VecI32 second, VecI32 *low, VecI32 *high)
{
    *low = vec_zip((VecU16)first, (VecU16)second, 0);
    *high = vec_unzip_high_words(first, second);
}

VX_INLINE VecF32 vec_splat_float(float value)
{
    return _mm512_set1_ps(value);
}

VX_INLINE VecF32 vec_fma(VecF32 a, VecF32 b, VecF32 c)
{
    return _mm512_fmadd_ps(a, b, c);
}

VX_INLINE VecF32 vec_sqrt(VecF32 value)
{
    return _mm512_sqrt_ps(value);
}

VX_INLINE VecF32 vec_min_float(VecF32 a, VecF32 b)
{
    return _mm512_min_ps(a, b);
}

VX_INLINE VecF32 vec_max_float(VecF32 a, VecF32 b)
{
    return _mm512_max_ps(a, b);
}

VX_INLINE VecF32 vec_floor(VecF32 value)
{
    return _mm512_floor_ps(value);
}

VX_INLINE VecF32 vec_to_float(VecI32 value)
{
    return _mm512_cvtepi32_ps((__m512i)value);
}

VX_INLINE VecF32 vec_leading_bits(VecI32 value)
{
    return _mm512_cvt_roundepi32_ps((__m512i)value, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC);
}

VX_INLINE VecI32 vec_truncate(VecF32 value)
{
    return (VecI32)_mm512_cvttps_epi32(value);
}

VX_INLINE VecI32 vec_round(VecF32 value)
{
    return (VecI32)_mm512_cvtps_epi32(value);
}

VX_INLINE VecF64 vec_load_double(const VecI32 *src, int half)
{
    return _mm512_cvtepi32_pd(_mm256_loadu_si256((const __m256i *)src + half));
}

VX_INLINE VecI32 vec_truncate_doubles(VecF64 first, VecF64 second)
{
    return (VecI32)_mm512_inserti64x4(_mm512_castsi256_si512(_mm512_cvttpd_epi32(first)),
                                      _mm512_cvttpd_epi32(second), 1);
}

VX_INLINE VecF64 vec_fma_double(VecF64 a, VecF64 b, double c)
{
    return _mm512_fmadd_pd(a, b, _mm512_set1_pd(c));
}

VX_INLINE VecF64 vec_min_double(VecF64 value, double limit)
{
    return _mm512_min_pd(value, _mm512_set1_pd(limit));
}

#endif /* VMAFX_KERNELS_SIMD_AVX512_H */
