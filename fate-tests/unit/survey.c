/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How many frames the survey holds. The FATE cases fit-* test what it finds. */

#include "fate-tests/unit/film.h"
#include "fate-tests/unit/unit.h"

static Player player;

static int reset(void **state)
{
    return player_reset(&player);
}

/* Returns the most frames that were held. */
static int play(Film distorted, Film reference, unsigned flags)
{
    distorted.frame_flags = reference.frame_flags = flags;
    player.films[0] = distorted;
    player.films[1] = reference;
    assert_int_equal(player_start(&player, WORDS("n_threads", "1"), &logger), 0);
    assert_int_equal(player_play(&player, FILM_MAX_FRAMES), VMAFX_EOF);
    assert_int_equal(player.nb_pulled, distorted.nb_frames);
    assert_int_equal(vmafx_pipeline_finish(player.pipeline), 0);
    return player.most_held;
}

static void a_black_opening_is_not_held_by_default(void **state)
{
    Film black = film(100, 0);

    black.nb_black = 60;
    assert_in_range(play(black, black, 0), 2, 12);
}

static void a_first_frame_that_does_not_fit_is_sought_within_reach(void **state)
{
    assert_in_range(play(film(200, 20), film(220, 0), 0), 50, 70);
}

static void scarce_frames_are_never_held(void **state)
{
    assert_in_range(play(film(200, 20), film(220, 0), VMAFX_FRAME_SCARCE), 2, 8);
}

static void another_video_is_given_up_on(void **state)
{
    assert_in_range(play(film(400, 1000), film(400, 0), 0), 50, 250);
}

int test_survey(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_black_opening_is_not_held_by_default, reset),
        cmocka_unit_test_teardown(a_first_frame_that_does_not_fit_is_sought_within_reach, reset),
        cmocka_unit_test_teardown(scarce_frames_are_never_held, reset),
        cmocka_unit_test_teardown(another_video_is_given_up_on, reset),
    };

    return cmocka_run_group_tests_name("survey", tests, NULL, NULL);
}
