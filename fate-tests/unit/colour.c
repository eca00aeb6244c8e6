/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/align/colour.h"

#include <math.h>

#include "fate-tests/unit/film.h"
#include "fate-tests/unit/unit.h"

static const VxColourSpace hd = { VX_MATRIX_BT709, VMAFX_RANGE_LIMITED };
static const VxColourSpace sd = { VX_MATRIX_BT601, VMAFX_RANGE_LIMITED };
static const VxColourSpace hd_full = { VX_MATRIX_BT709, VMAFX_RANGE_FULL };
static const VxColourSpace sd_full = { VX_MATRIX_BT601, VMAFX_RANGE_FULL };

/* What is done to the colours of one scene before they are stored. */
typedef struct Look {
    double saturation, contrast;
    int noise; /* in 8-bit levels, either way */
    bool is_pq;
} Look;

static const Look plain = { .saturation = 1, .contrast = 1 };

/* SMPTE ST 2084, with SDR's white at 203 cd/m2. */
static double to_pq(double value)
{
    const double light = pow(pow(value, 2.4) * 0.0203, 0.1593017578125);

    return pow((0.8359375 + 18.8515625 * light) / (1 + 18.6875 * light), 78.84375);
}

/* The weights are those of BT.601 and BT.709, written apart from the code under test. */
static void store(double *yuv, const double *rgb, VxColourSpace space)
{
    const bool is_sd = space.matrix == VX_MATRIX_BT601, is_full = space.range == VMAFX_RANGE_FULL;
    const double luma = is_sd ? 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2]
                              : 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];

    yuv[0] = is_full ? 255 * luma : 16 + 219 * luma;
    yuv[1] = (rgb[2] - luma) / (is_sd ? 1.772 : 1.8556) * (is_full ? 255 : 224);
    yuv[2] = (rgb[0] - luma) / (is_sd ? 1.402 : 1.5748) * (is_full ? 255 : 224);
}

static VxColourCells draw(VxColourSpace space, Look look)
{
    VxColourCells cells = { 0 };

    for (int i = 0; i < VX_COLOUR_CELLS; i++) {
        double rgb[3];

        for (int c = 0; c < 3; c++) {
            const double tint = look.saturation * (film_level(10 + 2 * c, i) - 120) / 2;

            rgb[c] = 0.5 + look.contrast * (film_level(0, i) - 120 + tint) / 280;
            rgb[c] = look.is_pq ? to_pq(rgb[c]) : rgb[c];
        }
        store(cells.means[i], rgb, space);
        for (int c = 0; c < 3; c++)
            cells.means[i][c] += look.noise * (film_level(20 + 2 * c, i) - 119.5) / 80;
    }
    return cells;
}

static VxColourSums sum(VxColourCells source, VxColourCells result)
{
    VxColourSums sums = { 0 };

    vx_colour_add(&sums, &source, &result);
    return sums;
}

static VxColourVerdict judge(VxColourCells source, VxColourCells result, VxColourTags tags)
{
    const VxColourSums sums = sum(source, result);

    return vx_colour_judge(&sums, &tags);
}

static bool is_unchanged(VxColourVerdict verdict)
{
    return verdict.from.matrix == verdict.to.matrix && verdict.from.range == verdict.to.range;
}

static void every_conversion_shows_through_noise_and_without_tags(void **state)
{
    const VxColourSpace spaces[] = { hd, sd, hd_full, sd_full };
    const Look noisy = { .saturation = 1, .contrast = 1, .noise = 4 };

    for (int i = 0; i < VX_COUNT(spaces) * VX_COUNT(spaces); i++) {
        const VxColourSpace from = spaces[i / 4], to = spaces[i % 4];
        const VxColourVerdict verdict =
            judge(draw(from, plain), draw(to, noisy), (VxColourTags){ 0 });

        assert_true(verdict.is_close && verdict.is_range_sure && verdict.is_matrix_sure);
        assert_int_equal(verdict.to.range - verdict.from.range, to.range - from.range);
        assert_int_equal(verdict.to.matrix - verdict.from.matrix, to.matrix - from.matrix);
    }
}

static void wrong_tags_are_no_conversion(void **state)
{
    const VxColourTags tags = { .source = hd, .result = sd_full };
    const VxColourVerdict verdict = judge(draw(hd, plain), draw(hd, plain), tags);

    assert_true(is_unchanged(verdict) && verdict.is_range_sure && verdict.is_matrix_sure);
}

static void a_grade_is_no_conversion(void **state)
{
    static const Look grades[] = {
        { 1.3, 1, 0, false }, { 0.7, 1, 0, false }, { 1, 1.1, 0, false }, { 1, 0.75, 0, false }
    };

    for (int i = 0; i < VX_COUNT(grades); i++)
        assert_true(is_unchanged(judge(draw(hd, plain), draw(hd, grades[i]), (VxColourTags){ 0 })));
}

static void grey_tells_the_range_but_not_the_matrix(void **state)
{
    const Look grey = { .contrast = 1 };
    const VxColourTags tags = { .source = hd, .result = sd };
    const VxColourVerdict verdict = judge(draw(hd, grey), draw(sd_full, grey), tags);

    assert_true(verdict.is_range_sure && !verdict.is_matrix_sure);
    assert_int_equal(verdict.to.range, VMAFX_RANGE_FULL);
    assert_int_equal(verdict.to.matrix, verdict.from.matrix);
}

static void pq_shows_on_its_own_side_and_a_fade_does_not(void **state)
{
    const Look pq = { .saturation = 1, .contrast = 1, .is_pq = true };
    VxColourSums sums = sum(draw(hd, pq), draw(hd, plain));
    VxColourCells faded = draw(hd, plain);

    assert_true(vx_colour_source_looks_like_pq(&sums) && !vx_colour_result_looks_like_pq(&sums));
    for (int i = 0; i < VX_COLOUR_CELLS; i++)
        for (int c = 0; c < 3; c++)
            faded.means[i][c] = faded.means[i][c] / 2 + (c ? 0 : 8);
    sums = sum(faded, draw(hd, plain));
    assert_false(vx_colour_source_looks_like_pq(&sums) || vx_colour_result_looks_like_pq(&sums));
}

static void cells_are_in_8_bit_levels_at_any_depth(void **state)
{
    static const uint8_t samples[] = { 0x90, 0x01, 0x00, 0x02, 0x28, 0x02 }; /* 400, 512 and 552 */
    VxPlane planes[3];
    VxColourCells cells;

    for (int i = 0; i < 3; i++)
        planes[i] = (VxPlane){ samples + 2 * i, 2, 1, 1, 2, 2, 6, 0xffc0 };
    vx_colour_measure(&cells, planes, 3);
    assert_near(cells.means[77][0], 100, 0);
    assert_near(cells.means[77][1], 0, 0);
    assert_near(cells.means[77][2], 10, 0);
    assert_near(vx_colour_likeness(&cells, &cells), 0, 0);
}

int test_colour(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_conversion_shows_through_noise_and_without_tags),
        cmocka_unit_test(wrong_tags_are_no_conversion),
        cmocka_unit_test(a_grade_is_no_conversion),
        cmocka_unit_test(grey_tells_the_range_but_not_the_matrix),
        cmocka_unit_test(pq_shows_on_its_own_side_and_a_fade_does_not),
        cmocka_unit_test(cells_are_in_8_bit_levels_at_any_depth),
    };

    return cmocka_run_group_tests_name("colour", tests, NULL, NULL);
}
