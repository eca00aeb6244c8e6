/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* ADM in vectors. Compiled once per instruction set. */

#include "kernels/simd/vec.h"
#include "kernels/adm/adm.h"

/*
 * The wavelet is made of 16-bit dot products. After scale 0, values are cut into two signed limbs,
 * 65536 * high + low, which are filtered apart.
 */

/* `first` holds the inputs under taps 0 and 1 in each lane, `second` those under 2 and 3. */
VX_INLINE VecI32 filter_words(VecI32 sum, int filter, VecI32 first, VecI32 second)
{
    sum = vec_dot2(sum, first, vec_taps(adm_tap(filter, 0), adm_tap(filter, 1)));
    return vec_dot2(sum, second, vec_taps(adm_tap(filter, 2), adm_tap(filter, 3)));
}

/* Loops start at a whole vector, since a store that straddles two cache lines is slow. */
VX_INLINE int first_of(VxRange columns, int per_vector)
{
    return columns.begin & -per_vector;
}

/* A mask of the lanes of the vector at x that lie in the range. */
VX_INLINE VecI32 lanes_in(VxRange columns, int x)
{
    return (VecU32)(vec_lane_index() + (x - columns.begin)) < (uint32_t)vx_range_length(columns);
}

typedef struct Window {
    VecI32 low[2], high[2];
} Window;

VX_INLINE VecI32 filter_limbs(int filter, Window in, bool has_high, int shift)
{
    const VecI32 low = filter_words(vec_splat(1 << shift >> 1), filter, in.low[0], in.low[1]);

    if (!has_high)
        return low >> shift;
    return (filter_words(vec_splat(0), filter, in.high[0], in.high[1]) << (16 - shift)) +
           (low >> shift);
}

/* A temp row holds the low limbs and, after them, the high ones. */
VX_INLINE int16_t *limbs(const AdmWavelet *wavelet, int filter, bool high)
{
    const VxRange sources = adm_sources(wavelet->columns);

    return (int16_t *)wavelet->temp[filter] +
           (high ? vx_align(sources.end + VX_ROW_PADDING, VEC_WORDS) : 0);
}

VX_INLINE void filter_picture_columns(const AdmWavelet *wavelet, int nb_filters)
{
    const VxRange sources = adm_sources(wavelet->columns);
    const VecI32 half = vec_splat(32768);

    for (int x = first_of(sources, VEC_WORDS); x < sources.end; x += VEC_WORDS) {
        VecU16 rows[ADM_TAPS];

#pragma GCC unroll 4
        for (int k = 0; k < ADM_TAPS; k++)
            rows[k] = (VecU16)vec_load((const uint16_t *)wavelet->src[k] + x) ^ 0x8000;
#pragma GCC unroll 2
        for (int filter = 0; filter < nb_filters; filter++)
            vec_store(limbs(wavelet, filter, false) + x,
                      vec_unzip_high_words(filter_words(half, filter, vec_zip(rows[0], rows[1], 0),
                                                        vec_zip(rows[2], rows[3], 0)),
                                           filter_words(half, filter, vec_zip(rows[0], rows[1], 1),
                                                        vec_zip(rows[2], rows[3], 1))));
    }
}

VX_INLINE Window load_columns(const AdmWavelet *wavelet, int x)
{
    Window window;

#pragma GCC unroll 2
    for (ptrdiff_t i = 0; i < 2; i++) {
        const VecI32 top = vec_load((const int32_t *)wavelet->src[2 * i] + x);
        const VecI32 bottom = vec_load((const int32_t *)wavelet->src[2 * i + 1] + x);

        window.low[i] = vec_blend_words(top, bottom << 16);
        window.high[i] = vec_blend_words((top + 32768) >> 16, bottom + 32768);
    }
    return window;
}

VX_INLINE void filter_band_columns(const AdmWavelet *wavelet, int scale, int nb_filters)
{
    const VxRange sources = adm_sources(wavelet->columns);

    for (int x = first_of(sources, VEC_WORDS); x < sources.end; x += VEC_WORDS) {
        const Window left = load_columns(wavelet, x), right = load_columns(wavelet, x + VEC_LANES);

#pragma GCC unroll 2
        for (int filter = 0; filter < nb_filters; filter++) {
            const VecI32 first = filter_limbs(filter, left, scale > 1, adm_vertical_shift(scale));
            const VecI32 second = filter_limbs(filter, right, scale > 1, adm_vertical_shift(scale));

            vec_store(limbs(wavelet, filter, false) + x,
                      vec_narrow(first << 16 >> 16, second << 16 >> 16));
            vec_store(limbs(wavelet, filter, true) + x,
                      vec_narrow((first + 32768) >> 16, (second + 32768) >> 16));
        }
    }
}

/* dst_high may be NULL if the high band is not needed. */
VX_INLINE void filter_row(const AdmWavelet *wavelet, int scale, int vertical, int32_t *dst_low,
                          int32_t *dst_high)
{
    const int16_t *low = limbs(wavelet, vertical, false), *high = limbs(wavelet, vertical, true);
    const int shift = adm_horizontal_shift(scale);

    for (ptrdiff_t x = first_of(wavelet->columns, VEC_LANES); x < wavelet->columns.end;
         x += VEC_LANES) {
        Window window = { .low = { vec_load(low + 2 * x - 1), vec_load(low + 2 * x + 1) } };

        if (scale) {
            window.high[0] = vec_load(high + 2 * x - 1);
            window.high[1] = vec_load(high + 2 * x + 1);
        }
        vec_store(dst_low + x, filter_limbs(ADM_LOW, window, scale, shift));
        if (dst_high)
            vec_store(dst_high + x, filter_limbs(ADM_HIGH, window, scale, shift));
    }
}

VX_INLINE void transform(AdmWavelet wavelet, int scale)
{
    const AdmBands *details = wavelet.details;

    if (scale)
        filter_band_columns(&wavelet, scale, 2);
    else if (details)
        filter_picture_columns(&wavelet, 2);
    else
        filter_picture_columns(&wavelet, 1);

    filter_row(&wavelet, scale, ADM_LOW, wavelet.approximation,
               details ? details->band[ADM_V] : NULL);
    if (details)
        filter_row(&wavelet, scale, ADM_HIGH, details->band[ADM_H], details->band[ADM_D]);
}

void VEC_NAME(vx_adm_transform)(const AdmWavelet *wavelet)
{
    if (wavelet->scale == 0)
        transform(*wavelet, 0);
    else if (wavelet->scale == 1)
        transform(*wavelet, 1);
    else if (wavelet->scale == 2)
        transform(*wavelet, 2);
    else
        transform(*wavelet, 3);
}

static __attribute__((noinline)) VecI32 aligned_exactly(VecI32 o_h, VecI32 o_v, VecI32 t_h,
                                                        VecI32 t_v)
{
    VecI32 aligned = { 0 };

    for (int i = 0; i < VEC_LANES; i++)
        aligned[i] = -adm_aligned(o_h[i], o_v[i], t_h[i], t_v[i]);
    return aligned;
}

VX_INLINE VecI32 find_aligned(const VecI32 o[ADM_BANDS], const VecI32 t[ADM_BANDS])
{
    const VecF32 o_h = vec_to_float(o[ADM_H]), o_v = vec_to_float(o[ADM_V]);
    const VecF32 t_h = vec_to_float(t[ADM_H]), t_v = vec_to_float(t[ADM_V]);
    const VecF32 cross = vec_abs_float(o_h * t_v - o_v * t_h), dot = vec_fma(o_h, t_h, o_v * t_v);
    const VecI32 surely = cross <= ADM_SURELY_ALIGNED * dot;

    if (vec_any(surely ^ (cross <= ADM_MAYBE_ALIGNED * dot)))
        return aligned_exactly(o[ADM_H], o[ADM_V], t[ADM_H], t[ADM_V]);
    return surely;
}

/* floor(2^30 / divisor) for 1 to 32768: an estimate, and what its remainder adds. */
VX_INLINE VecI32 reciprocal(VecI32 divisor)
{
    const VecF32 inverse = 1.0f / vec_to_float(divisor);
    const VecI32 estimate = vec_truncate(inverse * 0x1p30f);
    const VecF32 remainder = vec_to_float((1 << 30) - estimate * divisor);

    return estimate + vec_truncate(vec_floor((remainder + 0.5f) * inverse));
}

/* adm_restore() where the coefficients are not aligned. */
VX_INLINE VecI32 restore(VecI32 o, VecI32 t)
{
    const VecI32 size = vec_abs(o), zero = vec_splat(0);
    /* The exponent of the upper bits is their number; they convert exactly. */
    const VecI32 excess_bits = vec_max(((VecI32)vec_to_float(size >> 15) >> 23) - 126, zero);
    const VecI32 leading =
        (VecI32)((VecU32)(vec_shift_right_unsigned(size << 1, excess_bits) + 1) >> 1);
    /*
     * This is t times the sign of o. Values beyond 2|o| can be cut off, since the ratio is clamped
     * anyway.
     */
    const VecI32 along = vec_max(vec_times_sign(t, o), zero);
    const VecI32 scaled = vec_shift_left(vec_min_unsigned(along, size << 1), 16 - excess_bits);
    const VecI32 ratio =
        vec_min(vec_mul_shift_unsigned(reciprocal(leading), scaled, 1 << 30, 31), vec_splat(32768));

    return vec_mul_shift(ratio, o, 1 << 14, 15);
}

/* Clamps t between 0 and the limit. */
VX_INLINE VecI32 clamp_towards(VecI32 limit, VecI32 t)
{
    return vec_min(vec_max(t, vec_min(limit, vec_splat(0))), vec_max(limit, vec_splat(0)));
}

/*
 * Applies a whole-number gain limit to the restored part of aligned coefficients. The result has
 * the sign of t, or is 0.
 */
VX_INLINE VecI32 amplify(VecI32 restored, VecI32 t, const AdmMask *mask)
{
    const VecI32 amplified =
        vec_min_unsigned(vec_abs(restored), vec_splat((int32_t)mask->gain_cap)) *
        (int32_t)mask->whole_gain;

    return vec_times_sign(vec_min_unsigned(amplified, vec_abs(t)), restored);
}

/* One band's part of a position. */
typedef struct Weighted {
    VecI32 signal, neighbour_share, own_share;
} Weighted;

VX_INLINE Weighted weigh_first_scale(int band, VecI32 weight, VecI32 measured, VecI32 masking)
{
    const VecI32 product = weight * masking;
    const VecI32 masker =
        vec_abs(band == ADM_D ? (product + 65535) >> 17 : (product + 16384) >> 15);
    const VecI32 share = vec_dot2(vec_splat(2048), masker, vec_taps(ADM_THIRTIETH_Q17, 0));

    return (Weighted){ vec_abs(weight * measured), share >> 12, (share - 1024) << 5 >> 16 };
}

VX_INLINE Weighted weigh_later_scale(VecI32 weight, VecI32 measured, VecI32 masking)
{
    const VecI32 masker = vec_abs(vec_mul_shift(weight, masking, 1 << 27, 28));

    return (Weighted){
        vec_abs(vec_mul_shift(weight, measured, 1 << 27, 28)),
        vec_mul_shift(masker, vec_splat(ADM_THIRTIETH_Q32), INT32_MIN, 32),
        vec_mul_shift(masker, vec_splat(ADM_FIFTEENTH_Q32), INT32_MIN, 32),
    };
}

/* The results of decoupling, which are the same for all masks. */
typedef struct Decoupled {
    VecI32 t[ADM_BANDS], restored[ADM_BANDS], aligned;
    bool is_exact; /* all |o| are within ADM_EXACT_RATIO; `restored` is then o, which bounds t */
} Decoupled;

VX_INLINE Decoupled decouple(const AdmWeighing *row, int x, bool first_scale, bool amplifies)
{
    VecI32 o[ADM_BANDS], largest = { 0 };
    Decoupled out;

#pragma GCC unroll 3
    for (int band = 0; band < ADM_BANDS; band++) {
        out.restored[band] = o[band] = vec_load(row->ref.band[band] + x);
        out.t[band] = vec_load(row->dis.band[band] + x);
        largest = vec_max(largest, vec_abs(o[band]));
    }
    out.is_exact = first_scale && !vec_any(ADM_EXACT_RATIO - largest);
    out.aligned = out.is_exact && !amplifies ? vec_splat(0) : find_aligned(o, out.t);
    if (out.is_exact)
        return out;
#pragma GCC unroll 3
    for (int band = 0; band < ADM_BANDS; band++)
        out.restored[band] = restore(o[band], out.t[band]);
    return out;
}

VX_INLINE void weigh_mask(const AdmWeighted *dst, int x, const Decoupled *in, const AdmMask *mask,
                          int scale, bool first_scale)
{
    const VecI32 gain = vec_select(in->aligned, vec_splat((int32_t)mask->whole_gain), vec_splat(1));
    /* Few coefficients are aligned, so many vectors skip the amplification. */
    const bool amplifies = !in->is_exact && vec_any(in->aligned);
    VecI32 spread = { 0 }, own = { 0 };

#pragma GCC unroll 3
    for (int band = 0; band < ADM_BANDS; band++) {
        const VecI32 t = in->t[band], weight = vec_splat(mask->weights[scale][band]);
        VecI32 restored = in->restored[band], measured;
        Weighted part;

        if (in->is_exact)
            restored = clamp_towards(vec_dot2(vec_splat(0), restored, gain), t);
        else if (amplifies)
            restored = vec_select(in->aligned, amplify(restored, t, mask), restored);
        measured = mask->additive ? t - restored : restored;
        part = first_scale ? weigh_first_scale(band, weight, measured, t - measured)
                           : weigh_later_scale(weight, measured, t - measured);
        vec_store(dst->signal.band[band] + x, part.signal);
        spread += part.neighbour_share;
        own += part.own_share;
    }
    vec_store(dst->spread + x, spread);
    vec_store(dst->centre + x, own - spread);
}

VX_INLINE void weigh(const AdmWeighing *restrict row, bool first_scale, bool amplifies)
{
    for (int x = first_of(row->columns, VEC_LANES); x < row->columns.end; x += VEC_LANES) {
        const Decoupled parts = decouple(row, x, first_scale, amplifies);

        for (int i = 0; i < row->nb_masks; i++)
            weigh_mask(&row->dst[i], x, &parts, &row->masks[i], row->scale, first_scale);
    }
}

void VEC_NAME(vx_adm_weigh)(const AdmWeighing *row)
{
    bool fractional = false, amplifies = false;

    for (int i = 0; i < row->nb_masks; i++) {
        fractional |= !row->masks[i].whole_gain;
        amplifies |= row->masks[i].whole_gain > 1;
    }
    if (fractional) /* no published model has such a limit */
        vx_adm_weigh_c(row);
    else if (row->scale == 0)
        weigh(row, true, amplifies);
    else
        weigh(row, false, true);
}

VX_INLINE VecU64 cube_even_lanes(AdmCube cube, VecI32 value)
{
    const VecU64 square = vec_shift_right64(vec_mul_even_unsigned(value, value) + cube.square_bias,
                                            cube.square_shift);

    return vec_shift_right64(vec_mul_even_unsigned((VecI32)square, value) + cube.term_bias,
                             cube.term_shift);
}

VX_INLINE VecU64 cubes(AdmCube cube, VecI32 value)
{
    return cube_even_lanes(cube, value) + cube_even_lanes(cube, vec_odd_lanes(value));
}

/* At scale 0 the reference's cubes are not rounded, and a magnitude is at most 32768. */
VX_INLINE VecU64 exact_cubes(VecI32 value)
{
    const VecI32 square = vec_dot2(vec_splat(0), value, value);

    return vec_mul_even_unsigned(square, value) +
           vec_mul_even_unsigned(vec_odd_lanes(square), vec_odd_lanes(value));
}

void VEC_NAME(vx_adm_sum_reference)(uint64_t sums[ADM_BANDS], const AdmBands *ref,
                                    const AdmScale *scale)
{
    const VxRange columns = scale->columns;
    VecU64 totals[ADM_BANDS] = { { 0 } };

    for (int x = first_of(columns, VEC_LANES); x < columns.end; x += VEC_LANES) {
        const VecI32 inside = lanes_in(columns, x);

#pragma GCC unroll 3
        for (int band = 0; band < ADM_BANDS; band++) {
            const VecI32 size = vec_abs(vec_load(ref->band[band] + x)) & inside;

            totals[band] += scale->index ? cubes(scale->reference_cube, size) : exact_cubes(size);
        }
    }
    for (int band = 0; band < ADM_BANDS; band++)
        sums[band] = vec_total64(totals[band]);
}

void VEC_NAME(vx_adm_sum_masked)(uint64_t sums[ADM_BANDS], const AdmWeighted *const rows[3],
                                 const AdmScale *scale)
{
    const VxRange columns = scale->columns;
    VecU64 totals[ADM_BANDS] = { { 0 } };

    for (int x = first_of(columns, VEC_LANES); x < columns.end; x += VEC_LANES) {
        const VecI32 inside = lanes_in(columns, x);
        VecI32 threshold = vec_load(rows[1]->centre + x);

#pragma GCC unroll 9
        for (int i = 0; i < 9; i++)
            threshold += vec_load(rows[i / 3]->spread + x + i % 3 - 1);
#pragma GCC unroll 3
        for (int band = 0; band < ADM_BANDS; band++) {
            const VecI32 excess =
                vec_load(rows[1]->signal.band[band] + x) -
                vec_shift_left(threshold, vec_splat(adm_threshold_shift(scale->index, band)));

            totals[band] += cubes(scale->masked_cube[band], vec_max(excess, vec_splat(0)) & inside);
        }
    }
    for (int band = 0; band < ADM_BANDS; band++)
        sums[band] = vec_total64(totals[band]);
}
