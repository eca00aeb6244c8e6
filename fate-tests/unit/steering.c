/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdlib.h>

#include "fate-tests/unit/film.h"
#include "fate-tests/unit/unit.h"

#define IN_FLIGHT 8 /* pairs in the scorer, and frames that wait to be pulled */

static Player player;

static Film stretched(Film source, int side)
{
    source.description.format.width = source.description.format.height = side;
    return source;
}

static int play(const char *const *options, Film distorted, Film reference)
{
    int ret;

    vmafx_pipeline_free(&player.pipeline);
    assert_int_equal(player.nb_held, 0);
    player = (Player){ .films = { distorted, reference } };
    assert_int_equal(player_start(&player, options, &logger), 0);
    ret = player_play(&player, FILM_MAX_FRAMES);
    return ret == VMAFX_EOF ? vmafx_pipeline_finish(player.pipeline) : ret;
}

static int search(Film distorted, Film reference)
{
    return play(WORDS("offset", "auto"), distorted, reference);
}

/* No frame is lost to the search, and each meets the reference frame that it shows. */
static void assert_offset(int offset)
{
    assert_int_equal(player.nb_pulled, player.films[0].nb_frames);
    for (int i = 0; i < player.nb_pulled; i++) {
        assert_int_equal(player.reference_frames[i], i + offset < 0 ? -1 : i + offset);
        assert_near(player.errors[i][0], i + offset < 0 ? -1 : 0, 0);
    }
    assert_null(vmafx_pipeline_warning(player.pipeline, 0, 0, NULL));
}

static const char *first_code(void)
{
    const char *code;

    assert_non_null(vmafx_pipeline_warning(player.pipeline, 0, 0, &code));
    return code;
}

static void offsets_of_up_to_two_seconds_are_found(void **state)
{
    static const int offsets[] = { -50, -49, -13, -12, -2, -1, 0, 1, 2, 11, 12, 49, 50 };

    for (size_t i = 0; i < sizeof(offsets) / sizeof(*offsets); i++) {
        assert_int_equal(search(film(150 - offsets[i], offsets[i]), film(150, 0)), 0);
        assert_offset(offsets[i]);
    }
}

static void an_encode_may_start_ten_seconds_into_the_reference(void **state)
{
    assert_int_equal(search(film(100, 250), film(350, 0)), 0);
    assert_offset(250);
}

static void it_looks_past_a_black_opening(void **state)
{
    Film distorted = film(295, 5), reference = film(300, 0);

    distorted.nb_black = reference.nb_black = 150;
    assert_int_equal(search(distorted, reference), 0);
    assert_offset(5);
}

static void a_clean_pair_is_not_held_for_long(void **state)
{
    assert_int_equal(search(film(300, 0), film(300, 0)), 0);
    assert_in_range(player.most_held, 2 * 12, 2 * 25);
}

static void it_gives_up_after_ten_seconds_of_a_still(void **state)
{
    Film still = film(FILM_MAX_FRAMES - 1, 0);

    still.step = 0;
    assert_int_equal(search(still, still), 0);
    assert_string_equal(first_code(), "offset_unknown");
    assert_in_range(player.most_held, 2 * 250, 2 * (250 + 50 + 12));
    assert_int_equal(player.reference_frames[100], 100);
}

static void an_offset_out_of_reach_is_not_guessed(void **state)
{
    assert_int_equal(search(film(100, 350), film(450, 0)), 0);
    assert_string_equal(first_code(), "offset_unknown");
    assert_int_equal(player.reference_frames[0], 0);
}

static void a_later_loss_of_frames_is_no_offset(void **state)
{
    Film distorted = film(147, 0);

    distorted.cut_at = 60;
    distorted.nb_cut = 3;
    assert_int_equal(search(distorted, film(150, 0)), 0);
    assert_int_equal(player.reference_frames[0], 0);
    assert_string_equal(first_code(), "frames");
}

static void an_empty_input_is_an_error(void **state)
{
    assert_int_equal(search(film(0, 0), film(30, 0)), VMAFX_NO_FRAMES);
    assert_int_equal(search(film(30, 0), film(0, 0)), VMAFX_NO_FRAMES);
}

static void frames_from_a_small_pool_are_refused(void **state)
{
    Film scarce = film(30, 0);

    scarce.frame_flags = VMAFX_FRAME_SCARCE;
    assert_int_equal(search(scarce, film(30, 0)), -EINVAL);
    assert_contains(last_message, "unsafe_output");
    assert_int_equal(play(WORDS("align", "auto"), scarce, film(30, 0)), -EINVAL);
    assert_contains(last_message, "align=auto");
}

static void aligning_holds_two_blocks_and_a_few_frames(void **state)
{
    assert_int_equal(play(WORDS("align", "auto"), film(300, 0), film(300, 0)), 0);
    assert_offset(0);
    assert_in_range(player.most_held, 2 * 24, 2 * (24 + 8 + IN_FLIGHT));
}

static void aligning_follows_a_loss_and_tells_of_it(void **state)
{
    Film distorted = film(140, 4);

    distorted.cut_at = 60;
    distorted.nb_cut = 6;
    assert_int_equal(play(WORDS("align", "auto"), distorted, film(150, 0)), 0);
    for (int i = 0; i < distorted.nb_frames; i++)
        assert_int_equal(player.reference_frames[i], i + (i < 60 ? 4 : 10));
    assert_string_equal(first_code(), "frames");
    assert_contains(vmafx_pipeline_warning(player.pipeline, 0, 0, NULL), "lacks 6 frames");
    assert_contains(vmafx_pipeline_warning(player.pipeline, 0, 0, NULL), "00:00:02.560");
}

/* A mebibyte holds 64 of these pictures. */
static void the_search_keeps_to_its_memory_behind_black(void **state)
{
    static const char *const options[] = { "offset", "align" };

    for (int i = 0; i < 2; i++) {
        for (int offset = -5; offset <= 5; offset += 5) {
            Film distorted = stretched(film(200 - offset, offset), 128),
                 reference = stretched(film(200, 0), 128);

            distorted.nb_black = reference.nb_black = 120;
            assert_int_equal(
                play(WORDS(options[i], "auto", "search_memory", "1"), distorted, reference), 0);
            assert_in_range(player.most_held, 32, 64 + 2 * IN_FLIGHT);
            assert_int_equal(player.nb_pulled, distorted.nb_frames);
            for (int frame = 120 - offset; frame < distorted.nb_frames; frame++)
                assert_int_equal(player.reference_frames[frame], frame + offset);
        }
    }
}

static void memory_for_one_frame_stalls_nothing(void **state)
{
    const Film distorted = stretched(film(30, 3), 1024), reference = stretched(film(33, 0), 1024);

    assert_int_equal(play(WORDS("align", "auto", "search_memory", "1"), distorted, reference), 0);
    assert_int_equal(player.nb_pulled, 30);
}

static void given_pairs_cannot_be_steered(void **state)
{
    static const char *const options[][3] = { { "align", "auto" },
                                              { "offset", "auto" },
                                              { "score_rate", "reference" } };

    for (int i = 0; i < 3; i++) {
        VmafxFrame distorted, reference;

        player = (Player){ .films = { film(1, 0), film(1, 0) } };
        assert_int_equal(player_start(&player, options[i], &logger), 0);
        distorted = player_draw(&player, 0);
        reference = player_draw(&player, 1);
        assert_int_equal(vmafx_pipeline_push_pair(player.pipeline, &distorted, &reference),
                         -EINVAL);
        assert_contains(last_message, options[i][0]);
        vmafx_pipeline_free(&player.pipeline);
        assert_int_equal(player.nb_held, 0);
    }
}

static int free_pipeline(void **state)
{
    vmafx_pipeline_free(&player.pipeline);
    return player.nb_held;
}

int test_steering(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(offsets_of_up_to_two_seconds_are_found, free_pipeline),
        cmocka_unit_test_teardown(an_encode_may_start_ten_seconds_into_the_reference,
                                  free_pipeline),
        cmocka_unit_test_teardown(it_looks_past_a_black_opening, free_pipeline),
        cmocka_unit_test_teardown(a_clean_pair_is_not_held_for_long, free_pipeline),
        cmocka_unit_test_teardown(it_gives_up_after_ten_seconds_of_a_still, free_pipeline),
        cmocka_unit_test_teardown(an_offset_out_of_reach_is_not_guessed, free_pipeline),
        cmocka_unit_test_teardown(a_later_loss_of_frames_is_no_offset, free_pipeline),
        cmocka_unit_test_teardown(an_empty_input_is_an_error, free_pipeline),
        cmocka_unit_test_teardown(frames_from_a_small_pool_are_refused, free_pipeline),
        cmocka_unit_test_teardown(aligning_holds_two_blocks_and_a_few_frames, free_pipeline),
        cmocka_unit_test_teardown(aligning_follows_a_loss_and_tells_of_it, free_pipeline),
        cmocka_unit_test_teardown(the_search_keeps_to_its_memory_behind_black, free_pipeline),
        cmocka_unit_test_teardown(memory_for_one_frame_stalls_nothing, free_pipeline),
        cmocka_unit_test_teardown(given_pairs_cannot_be_steered, free_pipeline),
    };

    return cmocka_run_group_tests_name("steering", tests, NULL, NULL);
}
