/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Ladders whose rungs are paired in different ways, and scoring at the reference's rate. */

#include "fate-tests/unit/film.h"
#include "fate-tests/unit/unit.h"

#define NB_FRAMES 200 /* of the reference */

static Player player;

static int reset(void **state)
{
    return player_reset(&player);
}

/* Every `step`-th frame from `first` on, with the right timestamps. */
static Film rung(int first, int step)
{
    Film source = film((NB_FRAMES - first) / step, first);

    source.step = step;
    source.description.frame_rate = (VmafxRational){ 25, step };
    return source;
}

static bool shows(const Film *source, int scene)
{
    for (int i = 0; i < source->nb_frames; i++)
        if (film_scene(source, i) == scene)
            return true;
    return false;
}

/* The first rung's mean squared error is 1 against its true partners, and the second's is 4. */
static void play(const char *option, const char *value, Film first, Film second)
{
    assert_int_equal(reset(NULL), 0);
    first.error = 1;
    second.error = 2;
    player = (Player){ .films = { first, second, film(NB_FRAMES, 0) } };
    assert_int_equal(player_start(&player, WORDS("renditions", "a|b", option, value), &logger), 0);
    assert_int_equal(player_play(&player, FILM_MAX_FRAMES), VMAFX_EOF);
    assert_int_equal(vmafx_pipeline_finish(player.pipeline), 0);
    assert_int_equal(player.nb_pulled, first.nb_frames);
}

/* In either order, each frame comes back with the score of every rung that shows its picture. */
static void assert_ladder(const char *align, Film one, Film other)
{
    for (int order = 0; order < 2; order++) {
        play("align", align, order ? other : one, order ? one : other);
        for (int i = 0; i < player.nb_pulled; i++) {
            const int scene = film_scene(&player.films[0], i);

            assert_int_equal(player.reference_frames[i], scene < 0 ? -1 : scene);
            assert_near(player.errors[i][0], scene < 0 ? -1 : 1, 0);
            assert_near(player.errors[i][1], scene >= 0 && shows(&player.films[1], scene) ? 4 : -1,
                        0);
        }
    }
}

static void only_one_rung_has_another_rate(void **state)
{
    for (int step = 2; step <= 5; step += 3) {
        assert_ladder("none", rung(0, 1), rung(0, step));
        assert_ladder("auto", rung(0, 1), rung(0, step));
    }
}

static void only_one_rung_starts_early_or_late(void **state)
{
    assert_ladder("auto", rung(0, 1), rung(40, 1));
    assert_ladder("auto", rung(0, 1), rung(-40, 1));
    assert_ladder("auto", rung(0, 2), rung(50, 1));
}

static void only_one_rung_loses_frames(void **state)
{
    Film spliced = rung(0, 1);

    spliced.cut_at = 80;
    spliced.nb_frames -= spliced.nb_cut = 30;
    assert_ladder("auto", rung(0, 1), spliced);
    assert_ladder("auto", rung(0, 2), spliced);
}

static double pooled(int rendition, const char *pool)
{
    double value;

    assert_int_equal(vmafx_pipeline_pool(player.pipeline, rendition, "mse_y", pool, &value), 0);
    return value;
}

/* The mean squared error of a rung's frame, which shows one scene, against another. */
static double error_between(int rendition, int scene, int reference)
{
    double sum = 0;

    for (int i = 0; i < 256; i++) {
        const int difference = rendition + 1 + film_level(scene, i) - film_level(reference, i);

        sum += difference * difference;
    }
    return sum / 256;
}

/* The rung is scored against every reference frame before `end`, with the picture on screen. */
static void assert_held(int rendition, int end)
{
    double errors[NB_FRAMES], sum = 0;

    for (int i = 0, scene = 0; i < end; i++) {
        if (shows(&player.films[rendition], i))
            scene = i;
        sum += errors[i] = error_between(rendition, scene, i);
    }
    assert_near(pooled(rendition, "mean"), sum / end, 1e-9);
    for (int i = 0; i < player.nb_pulled; i++) {
        const int partner = film_scene(&player.films[0], i);

        assert_int_equal(player.reference_frames[i], partner < NB_FRAMES ? partner : -1);
        assert_near(player.errors[i][rendition], partner < end ? errors[partner] : -1, 1e-9);
    }
}

static void a_slower_rung_is_held_in_either_place(void **state)
{
    static const int steps[][2] = { { 1, 2 }, { 2, 1 }, { 4, 5 } };

    for (int i = 0; i < 3; i++) {
        play("score_rate", "reference", rung(0, steps[i][0]), rung(0, steps[i][1]));
        for (int rendition = 0; rendition < 2; rendition++) {
            assert_held(rendition, NB_FRAMES);
            assert_null(vmafx_pipeline_warning(player.pipeline, rendition, 0, NULL));
        }
    }
}

static void holding_ends_with_the_shorter_input(void **state)
{
    Film rungs[] = { rung(0, 2), rung(0, 2) };

    rungs[0].nb_frames = 30;
    rungs[1].nb_frames = 130;
    for (int first = 0; first < 2; first++) {
        play("score_rate", "reference", rungs[first], rungs[!first]);
        assert_held(first, 60);
        assert_held(!first, NB_FRAMES);
        assert_contains(vmafx_pipeline_warning(player.pipeline, first, 0, NULL), "shorter");
        assert_contains(vmafx_pipeline_warning(player.pipeline, !first, 0, NULL), "longer");
    }
}

static void a_frame_is_held_through_a_long_gap(void **state)
{
    Film rungs[] = { rung(0, 1), rung(0, 1) };

    rungs[0].gap_at = 50;
    rungs[0].nb_frames -= rungs[0].nb_gap = 100;
    for (int first = 0; first < 2; first++) {
        play("score_rate", "reference", rungs[first], rungs[!first]);
        assert_held(0, NB_FRAMES);
        assert_held(1, NB_FRAMES);
    }
}

int test_ladder(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(only_one_rung_has_another_rate, reset),
        cmocka_unit_test_teardown(only_one_rung_starts_early_or_late, reset),
        cmocka_unit_test_teardown(only_one_rung_loses_frames, reset),
        cmocka_unit_test_teardown(a_slower_rung_is_held_in_either_place, reset),
        cmocka_unit_test_teardown(holding_ends_with_the_shorter_input, reset),
        cmocka_unit_test_teardown(a_frame_is_held_through_a_long_gap, reset),
    };

    return cmocka_run_group_tests_name("ladder", tests, NULL, NULL);
}
