/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An alignment on its way from a trial to the parts, as JSON. */

#include "host/log/alignment.h"

#include "fate-tests/unit/unit.h"

/* The padding of static objects is zero, so they can be compared whole. */
static const VxAlignment sample = {
    .fit = { .distorted = { 1, 2, 3, 4 },
             .reference = { 5, 6, 7, 8 },
             .from = { 1, VMAFX_RANGE_FULL },
             .to = { 6, VMAFX_RANGE_LIMITED },
             .is_clipped = true,
             .orientation = VX_TRANSPOSE,
             .is_deinterlaced = true,
             .other_misfits = VX_MISFIT_TRANSFER,
             .late_misfits = VX_MISFIT_CROP,
             .unknowns = VX_MISFIT_RANGE },
    .is_fit_known = true,
    .is_fit_late = true,
    .is_unmatched = true,
    .nb_courses = 2,
    .courses = { { 0, -23000000, VX_READ_MIDDLE, VX_CAUSE_CLOCK },
                 { 1LL << 40, (1LL << 60) + 1, VX_READ_INDEX, VX_CAUSE_SPLICE } },
    .is_time_known = true,
    .is_time_unsure = true,
};

static void every_member_comes_back(void **state)
{
    json_t *object = vx_alignment_to_json(&sample);
    VxAlignment copy;
    VxError error;

    assert_int_equal(vx_alignment_from_json(&copy, object, &error), 0);
    assert_memory_equal(&copy, &sample, sizeof(copy));
    json_decref(object);
}

static void damage_is_refused(void **state)
{
    static const char *const texts[] = {
        "[]",
        "{\"fit.reference.x\": -1}",
        "{\"fit.orientation\": 8}",
        "{\"is_fit_known\": \"yes\"}",
        "{\"nb_courses\": 2, \"courses\": [{}]}",
        "{\"nb_courses\": 1, \"courses\": [{\"first_frame\": -1}]}",
    };
    VxAlignment alignment;
    VxError error;

    for (int i = 0; i < VX_COUNT(texts); i++) {
        json_t *object = json_loads(texts[i], 0, NULL);

        assert_true(vx_alignment_from_json(&alignment, object, &error) < 0);
        assert_contains(error.text, "the alignment is damaged");
        json_decref(object);
    }
}

int test_alignment(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_member_comes_back),
        cmocka_unit_test(damage_is_refused),
    };

    return cmocka_run_group_tests_name("alignment", tests, NULL, NULL);
}
