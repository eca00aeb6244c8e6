/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The pipeline as a C program uses it. */

#include <stdio.h>

#include "fate-tests/unit/film.h"
#include "fate-tests/unit/unit.h"

static Player player;

static Film with_error(Film source, int error)
{
    source.error = error;
    return source;
}

static void start(const char *const *options, Film first, Film second)
{
    player.films[0] = first;
    player.films[1] = second;
    assert_int_equal(player_start(&player, options, &logger), 0);
}

static int play_all(void)
{
    assert_int_equal(player_play(&player, FILM_MAX_FRAMES), VMAFX_EOF);
    return vmafx_pipeline_finish(player.pipeline);
}

/* The codes of a rendition's warnings, each followed by a space. */
static const char *codes(int rendition)
{
    static char text[256];
    const char *code;
    int length = 0;

    *text = 0;
    for (int i = 0; vmafx_pipeline_warning(player.pipeline, rendition, i, &code); i++)
        length += snprintf(text + length, sizeof(text) - length, "%s ", code);
    return text;
}

static double pooled(int rendition, const char *metric, const char *pool)
{
    double value;

    assert_int_equal(vmafx_pipeline_pool(player.pipeline, rendition, metric, pool, &value), 0);
    return value;
}

/* Every test ends with this, which fails if a picture was released never or twice. */
static int reset(void **state)
{
    return player_reset(&player);
}

static void frames_come_back_in_order_with_their_scores(void **state)
{
    start(NULL, with_error(film(100, 0), 3), film(100, 0));
    assert_int_equal(play_all(), 0);
    assert_int_equal(player.nb_pulled, 100);
    for (int i = 0; i < 100; i++) {
        assert_int_equal(player.reference_frames[i], i);
        assert_int_equal(player.types[i], i % 10 ? VMAFX_FRAME_P : VMAFX_FRAME_I);
        assert_near(player.errors[i][0], 9, 0);
    }
    assert_near(pooled(0, "mse_y", "max"), 9, 0);
    assert_string_equal(codes(0), "");
    assert_in_range(player.most_held, 2, 30);
}

static void renditions_are_scored_against_the_same_reference_frame(void **state)
{
    Film half_rate = with_error(film(50, 0), 2);

    half_rate.step = 2;
    half_rate.description.frame_rate = (VmafxRational){ 25, 2 };
    player.films[2] = film(100, 0);
    start(WORDS("renditions", "full|half"), with_error(film(100, 0), 1), half_rate);
    assert_string_equal(vmafx_pipeline_label(player.pipeline, 1), "half");
    assert_int_equal(play_all(), 0);
    for (int i = 0; i < 100; i++) {
        assert_near(player.errors[i][0], 1, 0);
        assert_near(player.errors[i][1], i % 2 ? -1 : 4, 0);
    }
    assert_string_equal(codes(1), "");
}

static void frames_without_a_partner_pass_through(void **state)
{
    start(NULL, film(60, 0), film(40, 0));
    assert_int_equal(play_all(), 0);
    assert_int_equal(player.nb_pulled, 60);
    assert_int_equal(player.reference_frames[39], 39);
    assert_int_equal(player.reference_frames[40], -1);
    assert_string_equal(codes(0), "length ");
}

static void the_checks_come_for_free(void **state)
{
    Film late = film(97, 3);

    late.description.transfer = 16;
    player.films[0] = late;
    player.films[1] = film(97, 0);
    player.films[1].description.transfer = 1;
    assert_int_equal(player_start(&player, NULL, &logger), 0);
    assert_int_equal(vmafx_pipeline_warn(player.pipeline, "own", "a caller's warning"), 0);
    assert_int_equal(play_all(), 0);
    assert_string_equal(codes(0), "transfer own offset ");
    assert_contains(vmafx_pipeline_warning(player.pipeline, 0, 2, NULL), "offset=3");
}

static void grain_that_is_left_out_draws_one_warning(void **state)
{
    player.films[2] = film(100, 0);
    start(WORDS("renditions", "early|late"), film(100, 0), film(100, 0));
    player.films[0].frame_flags = VMAFX_FRAME_LACKS_GRAIN;
    assert_int_equal(player_play(&player, 10), 0);
    assert_string_equal(codes(0), "film_grain ");
    assert_string_equal(codes(1), "");

    player.films[1].frame_flags = VMAFX_FRAME_LACKS_GRAIN;
    assert_int_equal(play_all(), 0);
    assert_string_equal(codes(0), "film_grain ");
    assert_string_equal(codes(1), "film_grain ");
    assert_contains(vmafx_pipeline_warning(player.pipeline, 1, 0, NULL), "the late input");
}

static void a_gate_decides_the_result(void **state)
{
    start(WORDS("fail_if", "max(mse_y)>8"), with_error(film(10, 0), 3), film(10, 0));
    assert_int_equal(play_all(), VMAFX_GATE_FAILED);
    assert_int_equal(reset(state), 0);
    start(WORDS("fail_if", "max(mse_y)>9"), with_error(film(10, 0), 3), film(10, 0));
    assert_int_equal(play_all(), 0);
}

static void finishing_early_warns_unless_it_is_meant(void **state)
{
    start(NULL, film(100, 0), film(100, 0));
    assert_int_equal(player_play(&player, 20), 0);
    assert_int_equal(vmafx_pipeline_finish(player.pipeline), 0);
    assert_string_equal(codes(0), "stopped ");
    assert_int_equal(reset(state), 0);

    start(NULL, film(100, 0), film(100, 0));
    assert_int_equal(player_play(&player, 20), 0);
    assert_int_equal(vmafx_pipeline_finish_here(player.pipeline), 0);
    assert_string_equal(codes(0), "");
}

static int push(int input)
{
    const VmafxFrame frame = player_draw(&player, input);

    return vmafx_pipeline_push(player.pipeline, input, &frame);
}

static void waiting_gives_scores_as_soon_as_they_can_be_had(void **state)
{
    start(NULL, film(10, 0), film(10, 0));
    for (int i = 0; i < 10; i++) {
        assert_int_equal(player_pull(&player, true), -EAGAIN);
        assert_int_equal(push(0), 0);
        assert_int_equal(push(1), 0);
        assert_int_equal(player_pull(&player, true), 0);
    }
}

static void a_frame_that_is_not_wanted_stays_with_the_caller(void **state)
{
    VmafxFrame frame;

    start(NULL, film(10, 0), film(10, 0));
    assert_false(vmafx_pipeline_wants(player.pipeline, 1));
    frame = player_draw(&player, 1);
    assert_int_equal(vmafx_pipeline_push(player.pipeline, 1, &frame), -EAGAIN);
    assert_int_equal(player.nb_held, 1);
    frame.picture.release(frame.picture.opaque);
}

static void a_frame_of_another_size_is_an_error_that_stays(void **state)
{
    VmafxInput smaller = film(0, 0).description;
    VmafxFrame frame;

    start(NULL, film(10, 0), film(10, 0));
    assert_int_equal(push(0) | push(1), 0);
    smaller.format.width = 16;
    frame = player_draw(&player, 0);
    frame.description = &smaller;
    assert_int_equal(vmafx_pipeline_push(player.pipeline, 0, &frame), 0);
    assert_int_equal(push(1), -EINVAL);
    assert_contains(last_message, "from 32x32 gray to 16x32 gray");
    assert_int_equal(push(0), -EINVAL);
    assert_int_equal(player_pull(&player, true), -EINVAL);
    assert_int_equal(vmafx_pipeline_finish(player.pipeline), -EINVAL);
    assert_near(pooled(0, "mse_y", NULL), 0, 0); /* of the first pair */
}

static void the_first_frame_completes_the_description(void **state)
{
    VmafxInput pq = film(0, 0).description, sdr = pq;
    VmafxFrame frames[2];

    pq.transfer = 16;
    sdr.transfer = 1;
    start(NULL, film(1, 0), film(1, 0));
    for (int i = 0; i < 2; i++) {
        frames[i] = player_draw(&player, i);
        frames[i].description = i ? &sdr : &pq;
        assert_int_equal(vmafx_pipeline_push(player.pipeline, i, &frames[i]), 0);
    }
    assert_int_equal(play_all(), 0);
    assert_string_equal(codes(0), "transfer ");
}

static void a_caller_may_pair_the_frames(void **state)
{
    VmafxFrame distorted, reference;

    start(NULL, with_error(film(0, 0), 2), film(0, 0));
    for (int i = 0; i < 30; i++) {
        player.films[0].nb_pushed = player.films[1].nb_pushed = i < 20 ? i : i + 4;
        distorted = player_draw(&player, 0);
        reference = player_draw(&player, 1);
        assert_int_equal(vmafx_pipeline_push_pair(player.pipeline, &distorted, &reference), 0);
        assert_int_equal(player_pull(&player, true), 0);
        assert_int_equal(player.reference_frames[i], reference.number);
        assert_near(player.errors[i][0], 4, 0);
    }
    assert_int_equal(push(0), -EINVAL);
    distorted = player_draw(&player, 0);
    reference = player_draw(&player, 1);
    reference.number = 0;
    assert_int_equal(vmafx_pipeline_push_pair(player.pipeline, &distorted, &reference), -EINVAL);
    assert_int_equal(vmafx_pipeline_push_pair(player.pipeline, NULL, NULL), 0);
    assert_int_equal(play_all(), 0);
    assert_string_equal(codes(0), "frames ");
}

static int nb_open_conversions, nb_converted;

static int open_conversion(void **conversion, void *opaque, VmafxInput *yuv)
{
    *(VmafxInput *)opaque = *yuv;
    yuv->format = film(0, 0).description.format;
    nb_open_conversions++;
    return 0;
}

/* The films are grey, so their one plane serves as RGB and as its luma. */
static int convert(void *conversion, const VmafxPicture *rgb, VmafxPicture *yuv)
{
    player.films[3].nb_pushed = nb_converted++;
    *yuv = player_draw(&player, 3).picture;
    assert_memory_equal(yuv->data[0], rgb->data[0], (size_t)FILM_SIDE * FILM_SIDE);
    return 0;
}

static void close_conversion(void *conversion)
{
    nb_open_conversions--;
}

static void rgb_is_converted_once_for_renditions_of_one_kind(void **state)
{
    VmafxInput wanted;
    const VmafxRgbConverter converter = { sizeof(converter), open_conversion, convert,
                                          close_conversion, &wanted };
    Film encode = with_error(film(20, 0), 1);

    encode.description.matrix = 9;
    encode.description.range = VMAFX_RANGE_FULL;
    player.films[2] = player.films[3] = film(20, 0);
    player.films[2].description.flags = VMAFX_INPUT_RGB;
    player.films[2].description.rgb_converter = &converter;
    start(WORDS("renditions", "a|b"), encode, encode);
    assert_int_equal(wanted.matrix, 9);
    assert_int_equal(wanted.range, VMAFX_RANGE_FULL);
    assert_int_equal(nb_open_conversions, 1);
    assert_int_equal(play_all(), 0);
    assert_int_equal(nb_converted, 20);
    assert_near(pooled(1, "mse_y", "max"), 1, 0);
    assert_int_equal(reset(state), 0);
    assert_int_equal(nb_open_conversions, 0);
}

static void a_later_segment_keeps_the_inputs_in_step(void **state)
{
    int64_t origins[VMAFX_MAX_INPUTS];
    VmafxPipeline *next;

    start(NULL, film(10, 0), film(10, 0));
    assert_int_equal(vmafx_pipeline_origin(player.pipeline, 0), VMAFX_NO_TIME);
    assert_int_equal(play_all(), 0);
    for (int i = 0; i < VMAFX_MAX_INPUTS; i++)
        origins[i] = vmafx_pipeline_origin(player.pipeline, i);
    vmafx_pipeline_free(&player.pipeline);

    /* The encode goes on with frame 14, and the reference with frame 12. */
    assert_int_equal(vmafx_pipeline_alloc(&player.pipeline, VMAFX_DIALECT_OWN, &logger), 0);
    next = player.pipeline;
    assert_int_equal(
        vmafx_pipeline_set(next, "model", "") | vmafx_pipeline_set(next, "feature", "psnr"), 0);
    assert_int_equal(vmafx_pipeline_resume(next, 1, origins) | vmafx_pipeline_init(next), 0);
    for (int i = 0; i < 2; i++) {
        player.films[i].nb_frames = 40;
        player.films[i].nb_pushed = i ? 12 : 14;
        assert_int_equal(vmafx_pipeline_set_input(next, i, &player.films[i].description), 0);
    }
    assert_int_equal(vmafx_pipeline_start(next, NULL), 0);
    assert_int_equal(play_all(), 0);
    assert_near(pooled(0, "psnr_y", "min"), 60, 0); /* identical pictures */
    assert_string_equal(codes(0), "stream_change stream_change ");
}

int test_pipeline(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(frames_come_back_in_order_with_their_scores, reset),
        cmocka_unit_test_teardown(renditions_are_scored_against_the_same_reference_frame, reset),
        cmocka_unit_test_teardown(frames_without_a_partner_pass_through, reset),
        cmocka_unit_test_teardown(the_checks_come_for_free, reset),
        cmocka_unit_test_teardown(grain_that_is_left_out_draws_one_warning, reset),
        cmocka_unit_test_teardown(a_gate_decides_the_result, reset),
        cmocka_unit_test_teardown(finishing_early_warns_unless_it_is_meant, reset),
        cmocka_unit_test_teardown(waiting_gives_scores_as_soon_as_they_can_be_had, reset),
        cmocka_unit_test_teardown(a_frame_that_is_not_wanted_stays_with_the_caller, reset),
        cmocka_unit_test_teardown(a_frame_of_another_size_is_an_error_that_stays, reset),
        cmocka_unit_test_teardown(the_first_frame_completes_the_description, reset),
        cmocka_unit_test_teardown(a_caller_may_pair_the_frames, reset),
        cmocka_unit_test_teardown(rgb_is_converted_once_for_renditions_of_one_kind, reset),
        cmocka_unit_test_teardown(a_later_segment_keeps_the_inputs_in_step, reset),
    };

    return cmocka_run_group_tests_name("pipeline", tests, NULL, NULL);
}
