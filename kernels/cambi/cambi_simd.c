/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* CAMBI's row kernels in vectors. Compiled once per instruction set. */

#include "kernels/simd/vec.h"
#include "kernels/cambi/cambi.h"

VX_INLINE VecU16 load_words(const uint16_t *src)
{
    return (VecU16)vec_load(src);
}

VX_INLINE VecU16 splat_words(int value)
{
    return (VecU16){ 0 } + (uint16_t)value;
}

VX_INLINE VecU16 select_words(VecU16 mask, VecU16 if_set, VecU16 if_clear)
{
    return (mask & if_set) | (~mask & if_clear);
}

/* cambi_level(), without its 17th bit. */
VX_INLINE VecU16 load_levels(const uint16_t *samples)
{
    return ((load_words(samples) >> 5) + 1) >> 1;
}

void VEC_NAME(vx_cambi_convert)(uint16_t *dst, const uint16_t *samples, const uint16_t *below,
                                int width)
{
    for (int x = 0; x < width; x += VEC_WORDS) {
        VecU16 levels = load_levels(samples + x);

        if (below)
            levels = (levels + load_levels(samples + x + 1) + load_levels(below + x) +
                      load_levels(below + x + 1)) >>
                     2;
        vec_store(dst + x, (VecI32)levels);
    }
}

void VEC_NAME(vx_cambi_compare)(uint16_t *dst, const uint16_t *levels, const uint16_t *below,
                                int width)
{
    for (int x = 0; x < width; x += VEC_WORDS) {
        const VecU16 own = load_words(levels + x);
        const VecU16 differences =
            (own ^ load_words(levels + x + 1)) | (own ^ load_words(below + x));

        vec_store(dst + x, (VecI32)(1 - vec_min_words(differences, splat_words(1))));
    }
}

/* dst first serves as scratch for the column sums, shifted by one radius. */
void VEC_NAME(vx_cambi_mask)(uint16_t *dst, const uint16_t *levels,
                             const uint16_t *const equal[CAMBI_FLAT_TAPS], int threshold, int width)
{
    for (int x = 0; x < width + 2 * CAMBI_FLAT_RADIUS; x += VEC_WORDS) {
        VecU16 column = { 0 };

        VX_UNROLL
        for (int k = 0; k < CAMBI_FLAT_TAPS; k++)
            column += load_words(equal[k] + x - CAMBI_FLAT_RADIUS);
        vec_store(dst + x, (VecI32)column);
    }
    for (int x = 0; x < width; x += VEC_WORDS) {
        VecU16 missing = splat_words(threshold);

        VX_UNROLL
        for (int i = 0; i < CAMBI_FLAT_TAPS; i++)
            missing -= load_words(dst + x + i);
        vec_store(dst + x, (VecI32)(load_words(levels + x) | (missing & CAMBI_FLAT)));
    }
}

void VEC_NAME(vx_cambi_halve)(uint16_t *dst, const uint16_t *src, int count)
{
    for (int x = 0; x < count; x += VEC_WORDS)
        vec_store(dst + x, vec_narrow(vec_load(src + 2 * x) << 16 >> 16,
                                      vec_load(src + 2 * x + VEC_WORDS) << 16 >> 16));
}

void VEC_NAME(vx_cambi_mode)(uint16_t *dst, const uint16_t *before, const uint16_t *middle,
                             const uint16_t *after, int width)
{
    for (int x = 0; x < width; x += VEC_WORDS) {
        const VecU16 a = load_words(before + x) & (CAMBI_FLAT - 1), own = load_words(middle + x);
        const VecU16 b = own & (CAMBI_FLAT - 1), c = load_words(after + x) & (CAMBI_FLAT - 1);
        const VecU16 otherwise =
            select_words((VecU16)(b == c), b, vec_min_words(a, vec_min_words(b, c)));

        vec_store(dst + x, (VecI32)(select_words((VecU16)((a == b) | (a == c)), a, otherwise) |
                                    (own & CAMBI_FLAT)));
    }
}

VX_INLINE VecU16 load_keys(const uint16_t *pixels, CambiSetup setup)
{
    return vec_min_words(load_words(pixels) - splat_words(CAMBI_FLAT + setup.lowest),
                         splat_words(setup.nb_keys));
}

int VEC_NAME(vx_cambi_find_runs)(CambiRun *runs, uint16_t *pixels, int width,
                                 const CambiSetup *shared)
{
    const CambiSetup setup = *shared;
    int count = 0, begin = 0;

    vec_store(pixels + width, vec_splat(0));
    for (int x = 0; x < width; x += VEC_WORDS) {
        uint32_t ends =
            vec_differing_words(load_keys(pixels + x, setup), load_keys(pixels + x + 1, setup));

        for (; ends; ends &= ends - 1) {
            const int end = x + __builtin_ctz(ends) + 1, key = cambi_key(&setup, pixels[begin]);

            runs[count] = (CambiRun){ begin, end, key };
            count += key < setup.nb_keys;
            begin = end;
        }
    }
    return count;
}

/* A run adds a trapezoid. Vectors are aligned, so that the next run can reload them at once. */
void VEC_NAME(vx_cambi_count)(const CambiCounts *shared, const CambiRun *runs, int nb_runs,
                              int sign)
{
    const CambiCounts counts = *shared;
    const VecU16 word_index = (VecU16)(vec_lane_index() * 0x20002 + 0x10000);

    for (const CambiRun *run = runs; run < runs + nb_runs; run++) {
        const int first = run->begin - counts.radius, end = run->end + counts.radius;
        const VecU16 plateau = splat_words(vx_min(run->end - run->begin, 2 * counts.radius + 1));
        const VecU16 length = splat_words(end - first);
        uint16_t *row = counts.data + run->key * counts.pitch;

        for (int x = vx_max(first, 0) & -VEC_WORDS; x < vx_min(end, counts.width); x += VEC_WORDS) {
            /* Left of the first column this wraps to a large value, so nothing is added. */
            const VecU16 passed = word_index + splat_words(x - first);
            const VecU16 left = length - vec_min_words(passed, length);
            const VecU16 added = vec_min_words(vec_min_words(passed + 1, left), plateau);

            vec_store(row + x, (VecI32)(load_words(row + x) + added * (uint16_t)sign));
        }
    }
}

VX_INLINE VecF32 find_strengths(const uint16_t *counts, ptrdiff_t pitch, uint32_t steps,
                                VecI32 inside, const CambiTables *tables)
{
    const VecI32 own = vec_load_widen16(counts);
    VecF32 strongest = { 0 };

    for (int step = 1; steps; steps >>= 1, step++) {
        VecI32 other;

        if (!(steps & 1))
            continue;
        other = vec_max(vec_load_widen16(counts + step * pitch),
                        vec_load_widen16(counts - step * pitch)) &
                inside;
        if (vec_any(other > 0))
            strongest = vec_max_float(
                strongest,
                vec_to_float(vec_dot2(vec_splat(0), own, other)) * (float)cambi_step_weight(step) *
                    (VecF32)vec_gather(tables->reciprocals, (own + other) * (int)sizeof(float)));
    }
    return strongest;
}

float *VEC_NAME(vx_cambi_rate)(float *list, const CambiCounts *counts, const CambiRun *runs,
                               int nb_runs, const CambiTables *tables)
{
    for (const CambiRun *run = runs; run < runs + nb_runs; run++) {
        const uint16_t *row = counts->data + run->key * counts->pitch;
        const uint32_t steps = tables->steps[run->key];

        for (int x = run->begin; steps && x < run->end; x += VEC_LANES) {
            const VecF32 strengths = find_strengths(row + x, counts->pitch, steps,
                                                    vec_first_lanes(run->end - x), tables);

            vec_store(list, (VecI32)strengths);
            list += vec_any(strengths > 0) ? vx_min(run->end - x, VEC_LANES) : 0;
        }
    }
    return list;
}
