/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/content_check.h"

#include "fate-tests/unit/film.h"
#include "fate-tests/unit/unit.h"

#define REACH     50
#define NB_FRAMES 200

/* Pair n holds reference frame n, which shows scene n, and a distorted frame that shows this. */
static int scenes[NB_FRAMES];
static VxContentCheck check;

/* What an encoder has done to the levels. */
static double gain, lift;
static int noise;

static VmafxFingerprint print_of(int scene, bool is_distorted)
{
    VmafxFingerprint print;

    for (int i = 0; i < VMAFX_FINGERPRINT_SIZE; i++) {
        double level = film_level(scene, i);

        if (is_distorted)
            level = level * gain + lift + film_level(scene + 5000, i) % (noise + 1);
        print.means[i] = (uint16_t)(256 * level);
    }
    return print;
}

static void shift_from(int frame, int shift)
{
    for (int i = 0; i < NB_FRAMES; i++)
        scenes[i] = i + (i >= frame ? shift : 0);
}

/* Only every `stride`-th pair has a distorted fingerprint, as under n_subsample. */
static void run_check(int stride, bool is_still)
{
    vx_content_check_free(&check);
    assert_int_equal(vx_content_check_init(&check, REACH, 0, false), 0);
    for (int i = 0; i < NB_FRAMES; i++) {
        const VmafxFingerprint reference = print_of(is_still ? 0 : i, false);
        const VmafxFingerprint distorted = print_of(is_still ? 0 : scenes[i], true);

        vx_content_check_add_reference(&check, i, &reference);
        if (i % stride == 0)
            vx_content_check_add_pair(&check, &(VmafxOrigin){ i, i, 0 }, &distorted);
    }
    vx_content_check_flush(&check, true);
}

static int reset(void **state)
{
    vx_content_check_free(&check);
    gain = 1;
    lift = noise = 0;
    shift_from(0, 0);
    return 0;
}

static void right_pairs_are_confirmed_whatever_the_contrast(void **state)
{
    gain = 0.7;
    lift = 30;
    noise = 20;
    run_check(1, false);
    assert_false(check.has_mismatch);
    assert_int_equal(check.nb_blocks, (NB_FRAMES + VX_CHECK_BLOCK - 1) / VX_CHECK_BLOCK);
    assert_int_equal(check.nb_matched, check.nb_blocks);
    assert_int_equal(check.nb_unlike, 0);
}

static void every_shift_within_reach_is_found_exactly(void **state)
{
    noise = 20;
    for (int shift = -REACH; shift <= REACH; shift += shift == -1 ? 2 : 1) {
        shift_from(0, shift);
        run_check(1, false);
        assert_true(check.has_mismatch);
        assert_int_equal(check.mismatch.shift, shift);
        assert_true(check.mismatch.is_sharp);
        assert_false(check.mismatch.after_match || check.mismatch.by_index);
    }
}

static void a_shift_is_found_under_subsampling(void **state)
{
    shift_from(0, 3);
    run_check(5, false);
    assert_true(check.has_mismatch);
    assert_int_equal(check.mismatch.shift, 3);
}

/* Later in a clip, a block with the loss in its middle can make the check skip seven more. */
static void lost_frames_are_placed(void **state)
{
    for (int frame = 2 * VX_CHECK_BLOCK; frame <= 100; frame++) {
        shift_from(frame, 2);
        run_check(1, false);
        assert_true(check.has_mismatch && check.mismatch.after_match);
        assert_int_equal(check.mismatch.shift, 2);
        assert_in_range(check.mismatch.frame, frame - VX_CHECK_BLOCK + 1,
                        frame + VX_CHECK_BLOCK * (frame < 8 * VX_CHECK_BLOCK ? 1 : 8));
    }
}

static void a_still_scene_proves_nothing(void **state)
{
    noise = 20;
    run_check(1, true);
    assert_false(check.has_mismatch);
    assert_int_equal(check.nb_matched + check.nb_unlike, 0);
    assert_true(check.nb_blocks > 0);
}

static void a_shift_out_of_reach_looks_like_another_video(void **state)
{
    shift_from(0, REACH + 10);
    run_check(1, false);
    assert_false(check.has_mismatch);
    assert_int_equal(check.nb_matched, 0);
    assert_true(check.nb_blocks > 0);
    assert_int_equal(check.nb_unlike, check.nb_blocks);
}

/* The same frames at 25 and at 30 a second, paired by time. */
static void wrong_timestamps_are_told_from_a_shift(void **state)
{
    assert_int_equal(vx_content_check_init(&check, REACH, 0, false), 0);
    for (int i = 0; i < NB_FRAMES; i++) {
        const VmafxFingerprint reference = print_of(i, false);
        const int frame = (i * 5 + 5) / 6;
        const VmafxFingerprint distorted = print_of(frame, true);

        vx_content_check_add_reference(&check, i, &reference);
        if (frame * 6 / 5 == i)
            vx_content_check_add_pair(&check, &(VmafxOrigin){ frame, i, 0 }, &distorted);
    }
    vx_content_check_flush(&check, true);
    assert_true(check.has_mismatch && check.mismatch.by_index);
}

int test_content_check(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(right_pairs_are_confirmed_whatever_the_contrast, reset),
        cmocka_unit_test_setup(every_shift_within_reach_is_found_exactly, reset),
        cmocka_unit_test_setup(a_shift_is_found_under_subsampling, reset),
        cmocka_unit_test_setup(lost_frames_are_placed, reset),
        cmocka_unit_test_setup(a_still_scene_proves_nothing, reset),
        cmocka_unit_test_setup(a_shift_out_of_reach_looks_like_another_video, reset),
        cmocka_unit_test_setup(wrong_timestamps_are_told_from_a_shift, reset),
    };

    return cmocka_run_group_tests_name("content check", tests, NULL, reset);
}
