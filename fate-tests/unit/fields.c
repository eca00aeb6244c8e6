/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/align/fields.h"

#include "fate-tests/unit/film.h"
#include "fate-tests/unit/unit.h"

#define SIDE 128

/* Blocks of 16 x 16 that move to the left by 4 pixels for each unit of time. */
static int scene(int x, int y, int time)
{
    return film_level(0, y / 16 * 16 + (x + 4 * time) / 16);
}

/* The even rows show one time and the odd rows another. `factor` scales the picture down. */
static VxPlane draw(uint8_t *samples, int even_time, int odd_time, int factor)
{
    const int side = SIDE / factor;

    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            int sum = 0;

            for (int row = y * factor; row < (y + 1) * factor; row++)
                sum += scene(x * factor, row, row % 2 ? odd_time : even_time);
            samples[y * side + x] = (uint8_t)(sum / factor);
        }
    }
    return (VxPlane){ samples, side, side, side, 1, 1, 8, 0xff00 };
}

/* The reference's fields show the times 0 and `odd_time`. */
static VxFields compare(int odd_time, int own_even_time, int own_odd_time, int factor)
{
    static uint8_t samples[2][SIDE * SIDE];
    const VxPlane distorted = draw(samples[0], own_even_time, own_odd_time, factor);
    const VxPlane reference = draw(samples[1], 0, odd_time, 1);

    return vx_fields_compare(&distorted, &reference);
}

static void a_progressive_reference_is_not_combed(void **state)
{
    assert_int_equal(compare(0, 0, 0, 1), VX_FIELDS_NOT_COMBED);
    assert_int_equal(compare(0, 1, 1, 1), VX_FIELDS_NOT_COMBED);
}

static void either_field_shows_at_any_size(void **state)
{
    for (int factor = 1; factor <= 2; factor++) {
        assert_int_equal(compare(1, 0, 0, factor), VX_FIELDS_DEINTERLACED);
        assert_int_equal(compare(1, 1, 1, factor), VX_FIELDS_DEINTERLACED);
    }
}

static void an_encode_of_both_fields_is_not_deinterlaced(void **state)
{
    assert_int_equal(compare(1, 0, 1, 1), VX_FIELDS_KEPT);
    assert_int_equal(compare(1, 0, 1, 2), VX_FIELDS_UNCLEAR);
}

int test_fields(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_progressive_reference_is_not_combed),
        cmocka_unit_test(either_field_shows_at_any_size),
        cmocka_unit_test(an_encode_of_both_fields_is_not_deinterlaced),
    };

    return cmocka_run_group_tests_name("fields", tests, NULL, NULL);
}
