/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Wrong calls to the pipeline: NULLs, missing members, wrong sizes and the wrong order. */

#include "fate-tests/unit/film.h"
#include "fate-tests/unit/unit.h"

#define assert_refused(call) assert_int_equal(call, -EINVAL)

static Player player;

static int tear_down(void **state)
{
    vmafx_pipeline_free(&player.pipeline);
    return player.nb_held;
}

static VmafxPipeline *allocated(void)
{
    assert_int_equal(vmafx_pipeline_alloc(&player.pipeline, VMAFX_DIALECT_OWN, &logger), 0);
    assert_int_equal(vmafx_pipeline_set(player.pipeline, "model", ""), 0);
    assert_int_equal(vmafx_pipeline_set(player.pipeline, "feature", "psnr"), 0);
    return player.pipeline;
}

static void a_null_pipeline_is_refused(void **state)
{
    const VmafxScoredFrame *scored;
    const char *code = "";
    double value;
    int count = 1;

    assert_refused(vmafx_pipeline_alloc(NULL, VMAFX_DIALECT_OWN, NULL));
    assert_refused(vmafx_pipeline_alloc(&player.pipeline, (VmafxDialect)3, NULL));
    assert_refused(vmafx_pipeline_set(NULL, "pool", "min"));
    assert_refused(vmafx_pipeline_resume(NULL, 1, (int64_t[VMAFX_MAX_INPUTS]){ 0 }));
    assert_refused(vmafx_pipeline_init(NULL));
    assert_refused(vmafx_pipeline_set_input(NULL, 0, &player.films->description));
    assert_refused(vmafx_pipeline_start(NULL, NULL));
    assert_refused(vmafx_pipeline_push(NULL, 0, NULL));
    assert_refused(vmafx_pipeline_push_pair(NULL, NULL, NULL));
    assert_refused(vmafx_pipeline_pull(NULL, &scored, true));
    assert_refused(vmafx_pipeline_warn(NULL, "code", "text"));
    assert_refused(vmafx_pipeline_finish(NULL));
    assert_refused(vmafx_pipeline_finish_here(NULL));
    assert_refused(vmafx_pipeline_pool(NULL, 0, NULL, NULL, &value));
    assert_false(vmafx_pipeline_wants(NULL, 0));
    assert_int_equal(vmafx_pipeline_nb_inputs(NULL), 0);
    assert_int_equal(vmafx_pipeline_origin(NULL, 0), VMAFX_NO_TIME);
    assert_null(vmafx_pipeline_label(NULL, 0));
    assert_null(vmafx_pipeline_model_sha256(NULL, 0));
    assert_null(vmafx_pipeline_metrics(NULL, 0, &count));
    assert_int_equal(count, 0);
    assert_null(vmafx_pipeline_warning(NULL, 0, 0, &code));
    assert_null(code);
    vmafx_pipeline_free(NULL);
    vmafx_list_models(NULL);
}

static void other_wrong_arguments_leave_it_usable(void **state)
{
    VmafxPipeline *pipeline;
    VmafxFrame frame;
    double value;

    assert_int_equal(player_start(&player, NULL, NULL), 0);
    pipeline = player.pipeline;
    frame = player_draw(&player, 2);
    assert_refused(vmafx_pipeline_push(pipeline, -1, &frame));
    assert_int_equal(player.nb_held, 0);
    assert_refused(vmafx_pipeline_push(pipeline, 2, NULL));
    assert_refused(vmafx_pipeline_push(pipeline, 0, &(VmafxFrame){ 0 }));
    assert_refused(vmafx_pipeline_push(
        pipeline, 0,
        &(VmafxFrame){ .size = sizeof(VmafxFrame), .description = &(VmafxInput){ 0 } }));
    assert_refused(
        vmafx_pipeline_push_pair(pipeline, NULL, &(VmafxFrame){ .size = sizeof(VmafxFrame) }));
    assert_refused(vmafx_pipeline_pull(pipeline, NULL, true));
    assert_refused(vmafx_pipeline_warn(pipeline, "code", NULL));
    assert_int_equal(vmafx_pipeline_pool(pipeline, 0, NULL, NULL, &value), VMAFX_NO_FRAMES);
    assert_false(vmafx_pipeline_wants(pipeline, -1) || vmafx_pipeline_wants(pipeline, 99));
    assert_null(vmafx_pipeline_label(pipeline, 99));

    assert_int_equal(player_play(&player, 99), VMAFX_EOF);
    assert_int_equal(player.nb_pulled, 5);
    assert_non_null(vmafx_pipeline_metrics(pipeline, 0, NULL));
    assert_refused(vmafx_pipeline_pool(pipeline, 0, NULL, NULL, NULL));
    assert_refused(vmafx_pipeline_pool(pipeline, 1, NULL, NULL, &value));
    assert_refused(vmafx_pipeline_pool(pipeline, 0, "ssim", NULL, &value));
    assert_refused(vmafx_pipeline_pool(pipeline, 0, NULL, "average", &value));
    assert_refused(vmafx_pipeline_pool(pipeline, 0, "mse_y", "median", &value));
}

static void a_picture_without_data_is_refused(void **state)
{
    const VmafxFrame empty = { .size = sizeof(empty) };

    assert_int_equal(player_start(&player, NULL, &logger), 0);
    assert_int_equal(vmafx_pipeline_push(player.pipeline, 0, &empty), 0);
    assert_refused(vmafx_pipeline_push(player.pipeline, 1, &empty));
}

static void calls_out_of_order_are_refused(void **state)
{
    VmafxPipeline *pipeline = allocated();

    assert_refused(vmafx_pipeline_set_input(pipeline, 0, &player.films->description));
    assert_contains(last_message,
                    "vmafx_pipeline_set_input() was called before vmafx_pipeline_init()");
    assert_int_equal(vmafx_pipeline_init(pipeline), 0);
    assert_refused(vmafx_pipeline_init(pipeline));
    assert_refused(vmafx_pipeline_set(pipeline, "pool", "min"));
    assert_refused(vmafx_pipeline_finish(pipeline));
    assert_int_equal(vmafx_pipeline_set_input(pipeline, 0, &player.films->description), 0);
    assert_refused(vmafx_pipeline_start(pipeline, NULL));
    assert_contains(last_message, "input 1 is not described");
    assert_int_equal(vmafx_pipeline_set_input(pipeline, 1, &player.films->description), 0);
    assert_int_equal(vmafx_pipeline_start(pipeline, NULL), 0);
    assert_int_equal(player_play(&player, 99), VMAFX_EOF);
    assert_int_equal(vmafx_pipeline_finish(pipeline), 0);
    assert_refused(vmafx_pipeline_finish(pipeline));
    assert_refused(vmafx_pipeline_warn(pipeline, NULL, "too late"));
}

static void wrong_options_are_named(void **state)
{
    VmafxPipeline *pipeline = allocated();

    assert_refused(vmafx_pipeline_set(pipeline, NULL, "1"));
    assert_refused(vmafx_pipeline_set(pipeline, "ofset", "1"));
    assert_contains(last_message, "'ofset'");
    assert_contains(last_message, "offset, scale, renditions, fail_if, window, part");
    assert_refused(vmafx_pipeline_set(pipeline, "n_subsample", "0"));
    assert_refused(vmafx_pipeline_set(pipeline, "n_threads", "auto"));
    assert_refused(vmafx_pipeline_set(pipeline, "offset", "-2147483648"));
    assert_refused(vmafx_pipeline_set(pipeline, "window", "2 hours"));
    assert_int_equal(vmafx_pipeline_set(pipeline, "window", "1:00:00.5"), 0);
    assert_int_equal(vmafx_pipeline_set(pipeline, "renditions", "a|b|c"), 0);
    assert_int_equal(vmafx_pipeline_set(pipeline, "renditions", NULL), 0);
    assert_int_equal(vmafx_pipeline_init(pipeline), 0);
    assert_int_equal(vmafx_pipeline_nb_inputs(pipeline), 2);
}

static void a_description_needs_its_size_and_format(void **state)
{
    VmafxPipeline *pipeline = allocated();
    VmafxInput input = player.films->description;

    assert_int_equal(vmafx_pipeline_init(pipeline), 0);
    assert_refused(vmafx_pipeline_set_input(pipeline, 0, NULL));
    assert_refused(vmafx_pipeline_set_input(pipeline, 2, &input));
    assert_refused(vmafx_pipeline_set_input(pipeline, 0, &(VmafxInput){ .format = input.format }));
    assert_contains(last_message, "sizeof(VmafxInput)");
    input.size += 8;
    assert_refused(vmafx_pipeline_set_input(pipeline, 0, &input));
    assert_contains(last_message, "later release");
    input.size -= 8;
    input.flags = VMAFX_INPUT_RGB;
    assert_refused(vmafx_pipeline_set_input(pipeline, 0, &input));
    input.rgb_converter = &(VmafxRgbConverter){ .size = sizeof(VmafxRgbConverter) };
    assert_refused(vmafx_pipeline_set_input(pipeline, 0, &input));

    for (int i = 0; i < 2; i++)
        assert_int_equal(
            vmafx_pipeline_set_input(pipeline, i, &(VmafxInput){ .size = sizeof(input) }), 0);
    assert_refused(vmafx_pipeline_start(pipeline, &(VmafxHardware){ 0 }));
    assert_refused(vmafx_pipeline_start(pipeline, NULL));
}

/* This is how the struct of a program that was built against an earlier header looks. */
static void members_beyond_the_given_size_are_not_read(void **state)
{
    for (int i = 0; i < 2; i++) {
        VmafxInput *input = &player.films[i].description;

        input->size = offsetof(VmafxInput, flags);
        input->flags = VMAFX_INPUT_RGB;
        input->sample_aspect_ratio = (VmafxRational){ 1 + i, 1 };
    }
    assert_int_equal(player_start(&player, NULL, &logger), 0);
    assert_int_equal(player_play(&player, 99), VMAFX_EOF);
    assert_int_equal(vmafx_pipeline_finish(player.pipeline), 0);
    assert_null(vmafx_pipeline_warning(player.pipeline, 0, 0, NULL));
}

static int set_up(void **state)
{
    player = (Player){ .films = { film(5, 0), film(5, 0) } };
    return 0;
}

int test_pipeline_arguments(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_null_pipeline_is_refused, set_up, tear_down),
        cmocka_unit_test_setup_teardown(other_wrong_arguments_leave_it_usable, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_picture_without_data_is_refused, set_up, tear_down),
        cmocka_unit_test_setup_teardown(calls_out_of_order_are_refused, set_up, tear_down),
        cmocka_unit_test_setup_teardown(wrong_options_are_named, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_description_needs_its_size_and_format, set_up, tear_down),
        cmocka_unit_test_setup_teardown(members_beyond_the_given_size_are_not_read, set_up,
                                        tear_down),
    };

    return cmocka_run_group_tests_name("pipeline arguments", tests, NULL, NULL);
}
