/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The vector operations for AVX2. The comments here apply to every instruction set. */

#ifndef VMAFX_KERNELS_SIMD_AVX2_H
#define VMAFX_KERNELS_SIMD_AVX2_H

#include <immintrin.h>

/* Memory, at any alignment */

VX_INLINE VecI32 vec_load(const void *src)
{
    return (VecI32)_mm256_loadu_si256(src);
}

/* One byte per word. */
VX_INLINE VecU16 vec_load_widen8(const void *src)
{
    return (VecU16)_mm256_cvtepu8_epi16(_mm_loadu_si128(src));
}

/* One unsigned word per lane. */
VX_INLINE VecI32 vec_load_widen16(const void *src)
{
    return (VecI32)_mm256_cvtepu16_epi32(_mm_loadu_si128(src));
}

/* Loads 32 bits from each of these offsets, which are in bytes. */
VX_INLINE VecI32 vec_gather(const void *base, VecI32 offsets)
{
    return (VecI32)_mm256_i32gather_epi32(base, (__m256i)offsets, 1);
}

/*
 * Loads 32 bits from each of these word indices, which rise by at most 2 from lane to lane. It
 * reads a whole vector of memory.
 */
VX_INLINE VecI32 vec_gather_near(const uint16_t *base, const int32_t *indices)
{
    const __m256i all = (__m256i)vec_load(indices);
    const VecI32 bytes = 2 * ((VecI32)all - (VecI32)_mm256_shuffle_epi32(all, 0));
    const __m256i spread = _mm256_setr_epi32(0, 0x04040404, 0x08080808, 0x0c0c0c0c, 0, 0x04040404,
                                             0x08080808, 0x0c0c0c0c);

    return (VecI32)_mm256_shuffle_epi8(
        _mm256_loadu2_m128i((const void *)(base + indices[4]), (const void *)(base + indices[0])),
        (__m256i)((VecI32)_mm256_shuffle_epi8((__m256i)bytes, spread) + 0x03020100));
}

/* Keeps the value in a register. GCC would otherwise load it again for each use. */
VX_INLINE VecI32 vec_hold(VecI32 value)
{
    __asm__("" : "+x"(value));
    return value;
}

VX_INLINE void vec_store(void *dst, VecI32 value)
{
    _mm256_storeu_si256(dst, (__m256i)value);
}

/* One byte per word, clamped. */
VX_INLINE void vec_store_narrow8(void *dst, VecI16 words)
{
    _mm_storeu_si128(dst, _mm_packus_epi16(_mm256_castsi256_si128((__m256i)words),
                                           _mm256_extracti128_si256((__m256i)words, 1)));
}

/* 32-bit lanes */

VX_INLINE VecI32 vec_splat(int32_t value)
{
    return (VecI32)_mm256_set1_epi32(value);
}

VX_INLINE VecI32 vec_lane_index(void)
{
    return (VecI32){ 0, 1, 2, 3, 4, 5, 6, 7 };
}

/* Masks are what the comparison operators give: all ones or all zeros in a lane. */
VX_INLINE VecI32 vec_select(VecI32 mask, VecI32 if_set, VecI32 if_clear)
{
    return (VecI32)_mm256_blendv_ps((__m256)if_clear, (__m256)if_set, (__m256)mask);
}

/* Whether any lane is negative, as the set lanes of a mask are. */
VX_INLINE bool vec_any(VecI32 value)
{
    return _mm256_movemask_ps((__m256)value) != 0;
}

VX_INLINE VecI32 vec_min(VecI32 a, VecI32 b)
{
    return (VecI32)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

VX_INLINE VecI32 vec_min_unsigned(VecI32 a, VecI32 b)
{
    return (VecI32)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

VX_INLINE VecI32 vec_max(VecI32 a, VecI32 b)
{
    return (VecI32)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

VX_INLINE VecI32 vec_abs(VecI32 value)
{
    return (VecI32)_mm256_abs_epi32((__m256i)value);
}

/* The sums of neighbouring lanes, in order. */
VX_INLINE VecI32 vec_add_pairs(VecI32 first, VecI32 second)
{
    return (VecI32)_mm256_permute4x64_epi64(_mm256_hadd_epi32((__m256i)first, (__m256i)second),
                                            0xd8);
}

VX_INLINE VecI32 vec_even_lanes(VecI32 first, VecI32 second)
{
    return (VecI32)_mm256_permute4x64_epi64(
        (__m256i)_mm256_shuffle_ps((__m256)first, (__m256)second, 0x88), 0xd8);
}

/* Lane i of a and then lane i of b, for half 0 or 1 of all i. */
VX_INLINE VecI32 vec_interleave(VecI32 a, VecI32 b, int half)
{
    const __m256i low = _mm256_unpacklo_epi32((__m256i)a, (__m256i)b);
    const __m256i high = _mm256_unpackhi_epi32((__m256i)a, (__m256i)b);

    return (VecI32)(half ? _mm256_permute2x128_si256(low, high, 0x31)
                         : _mm256_permute2x128_si256(low, high, 0x20));
}

/* value times -1, 0 or 1. */
VX_INLINE VecI32 vec_times_sign(VecI32 value, VecI32 sign)
{
    return (VecI32)_mm256_sign_epi32((__m256i)value, (__m256i)sign);
}

/* A count above 31 is allowed, and gives an unspecified value in its lane. */
VX_INLINE VecI32 vec_shift_left(VecI32 value, VecI32 counts)
{
    return (VecI32)_mm256_sllv_epi32((__m256i)value, (__m256i)counts);
}

VX_INLINE VecI32 vec_shift_right_unsigned(VecI32 value, VecI32 counts)
{
    return (VecI32)_mm256_srlv_epi32((__m256i)value, (__m256i)counts);
}

/* 64-bit products */

/* The products of the even lanes. */
VX_INLINE VecU64 vec_mul_even(VecI32 a, VecI32 b)
{
    return (VecU64)_mm256_mul_epi32((__m256i)a, (__m256i)b);
}

VX_INLINE VecU64 vec_mul_even_unsigned(VecI32 a, VecI32 b)
{
    return (VecU64)_mm256_mul_epu32((__m256i)a, (__m256i)b);
}

VX_INLINE VecU64 vec_shift_right64(VecU64 value, int count)
{
    return (VecU64)_mm256_srlv_epi64((__m256i)value, _mm256_set1_epi64x(count));
}

/* Moves the odd lanes to the even ones. */
VX_INLINE VecI32 vec_odd_lanes(VecI32 value)
{
    return (VecI32)_mm256_shuffle_epi32((__m256i)value, 0xf5);
}

/* Bits `shift` to `shift` + 31 of each 64-bit value, back in lane order. shift is at most 32. */
VX_INLINE VecI32 vec_merge_products(VecU64 even, VecU64 odd, int shift)
{
    return (VecI32)_mm256_blend_epi32((__m256i)(even >> shift), (__m256i)(odd << (32 - shift)),
                                      0xaa);
}

/* Words */

/* sum + a.low * b.low + a.high * b.high in each lane, with signed words. */
VX_INLINE VecI32 vec_dot2(VecI32 sum, VecI32 a, VecI32 b)
{
#ifdef __AVXVNNI__
    return (VecI32)_mm256_dpwssd_avx_epi32((__m256i)sum, (__m256i)a, (__m256i)b);
#else
    return sum + (VecI32)_mm256_madd_epi16((__m256i)a, (__m256i)b);
#endif
}

VX_INLINE VecU16 vec_mul_high_words(VecU16 a, VecU16 b)
{
    return (VecU16)_mm256_mulhi_epu16((__m256i)a, (__m256i)b);
}

VX_INLINE VecU16 vec_mul_high_signed_words(VecU16 a, VecU16 b)
{
    return (VecU16)_mm256_mulhi_epi16((__m256i)a, (__m256i)b);
}

VX_INLINE VecU16 vec_distance_words(VecU16 a, VecU16 b)
{
    return (VecU16)_mm256_or_si256(_mm256_subs_epu16((__m256i)a, (__m256i)b),
                                   _mm256_subs_epu16((__m256i)b, (__m256i)a));
}

/* Rounds up. */
VX_INLINE VecU16 vec_mean_words(VecU16 a, VecU16 b)
{
    return (VecU16)_mm256_avg_epu16((__m256i)a, (__m256i)b);
}

VX_INLINE VecU16 vec_min_words(VecU16 a, VecU16 b)
{
    return (VecU16)_mm256_min_epu16((__m256i)a, (__m256i)b);
}

/* Bit i is set if word i of a and of b differ. */
VX_INLINE uint32_t vec_differing_words(VecU16 a, VecU16 b)
{
    const __m256i mask = (__m256i)(a != b);

    return _mm_movemask_epi8(
        _mm_packs_epi16(_mm256_castsi256_si128(mask), _mm256_extracti128_si256(mask, 1)));
}

/* Each lane's low word from `low` and its high word from `high`. */
VX_INLINE VecI32 vec_blend_words(VecI32 low, VecI32 high)
{
    return (VecI32)_mm256_blend_epi16((__m256i)low, (__m256i)high, 0xaa);
}

/* The lanes of two vectors as words, in order. They must fit signed words. */
VX_INLINE VecI32 vec_narrow(VecI32 first, VecI32 second)
{
    return (VecI32)_mm256_permute4x64_epi64(_mm256_packs_epi32((__m256i)first, (__m256i)second),
                                            0xd8);
}

/*
 * Pairs word i of a with word i of b in one lane, for half 0 or 1 of all i. Which lane that is
 * is known only to vec_unzip_*(), which take both halves and give words in the first order again.
 */
VX_INLINE VecI32 vec_zip(VecU16 a, VecU16 b, int half)
{
    return (VecI32)(half ? _mm256_unpackhi_epi16((__m256i)a, (__m256i)b)
                         : _mm256_unpacklo_epi16((__m256i)a, (__m256i)b));
}

VX_INLINE VecI32 vec_unzip_high_words(VecI32 first, VecI32 second)
{
    return (VecI32)_mm256_packs_epi32((__m256i)(first >> 16), (__m256i)(second >> 16));
}

VX_INLINE void vec_unzip_words(VecI32 first, VecI32 second, VecI32 *low, VecI32 *high)
{
    const __m256i order = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15));
    const __m256i a = _mm256_shuffle_epi8((__m256i)first, order);
    const __m256i b = _mm256_shuffle_epi8((__m256i)second, order);

    *low = (VecI32)_mm256_unpacklo_epi64(a, b);
    *high = (VecI32)_mm256_unpackhi_epi64(a, b);
}

/* Floating point */

VX_INLINE VecF32 vec_splat_float(float value)
{
    return _mm256_set1_ps(value);
}

VX_INLINE VecF32 vec_fma(VecF32 a, VecF32 b, VecF32 c)
{
    return _mm256_fmadd_ps(a, b, c);
}

VX_INLINE VecF32 vec_sqrt(VecF32 value)
{
    return _mm256_sqrt_ps(value);
}

VX_INLINE VecF32 vec_min_float(VecF32 a, VecF32 b)
{
    return _mm256_min_ps(a, b);
}

VX_INLINE VecF32 vec_max_float(VecF32 a, VecF32 b)
{
    return _mm256_max_ps(a, b);
}

VX_INLINE VecF32 vec_floor(VecF32 value)
{
    return _mm256_floor_ps(value);
}

VX_INLINE VecF32 vec_to_float(VecI32 value)
{
    return _mm256_cvtepi32_ps((__m256i)value);
}

/* Converts a positive value to float so that no rounding changes its 16 leading bits. */
VX_INLINE VecF32 vec_leading_bits(VecI32 value)
{
    return vec_to_float(value & ~(value >> 16));
}

VX_INLINE VecI32 vec_truncate(VecF32 value)
{
    return (VecI32)_mm256_cvttps_epi32(value);
}

/* Rounds to the nearest integer, with ties to even. */
VX_INLINE VecI32 vec_round(VecF32 value)
{
    return (VecI32)_mm256_cvtps_epi32(value);
}

/* Converts half 0 or 1 of a vector to double. That is cheaper from memory than from a register. */
VX_INLINE VecF64 vec_load_double(const VecI32 *src, int half)
{
    return _mm256_cvtepi32_pd(_mm_loadu_si128((const __m128i *)src + half));
}

VX_INLINE VecI32 vec_truncate_doubles(VecF64 first, VecF64 second)
{
    return (VecI32)_mm256_setr_m128i(_mm256_cvttpd_epi32(first), _mm256_cvttpd_epi32(second));
}

VX_INLINE VecF64 vec_fma_double(VecF64 a, VecF64 b, double c)
{
    return _mm256_fmadd_pd(a, b, _mm256_set1_pd(c));
}

VX_INLINE VecF64 vec_min_double(VecF64 value, double limit)
{
    return _mm256_min_pd(value, _mm256_set1_pd(limit));
}

#endif /* VMAFX_KERNELS_SIMD_AVX2_H */
