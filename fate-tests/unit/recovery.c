/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * align=auto must recover random crops, offsets, losses and frame rates, all at once. A failure
 * names its seed. SEED=N in the environment starts from that seed, and TRIALS=N tries so many.
 */

#include <stdlib.h>

#include "fate-tests/unit/landscape.h"
#include "fate-tests/unit/unit.h"
#include "kernels/feature.h"

#define WIDTH      192
#define HEIGHT     108
#define NB_FRAMES  150 /* of the reference */
#define MAX_FRAMES (3 * NB_FRAMES)
#define NB_TRIALS  12
#define ERROR      2 /* of every sample of the encode, up or down */

typedef struct Trial {
    int rates[2]; /* of the encode and of the reference */
    VxRect crop;
    int nb_frames;
    int moments[MAX_FRAMES]; /* the reference frame that each shows; negative before the first */
    int timestamps[MAX_FRAMES];
} Trial;

static uint64_t random_state;
static VxPlane layers[2];

static int pick(int least, int most)
{
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return least + (int)(random_state >> 33) % (most - least + 1);
}

static VxRect pick_crop(void)
{
    VxRect crop = { 0, 0, WIDTH, HEIGHT };

    if (pick(0, 1)) {
        crop.x = pick(0, 12);
        crop.width -= crop.x + pick(0, 12);
    }
    if (pick(0, 1)) {
        crop.y = pick(0, 8);
        crop.height -= crop.y + pick(0, 8);
    }
    return crop;
}

static Trial pick_trial(void)
{
    static const int rates[][2] = { { 25, 25 }, { 30, 30 }, { 25, 50 }, { 24, 60 },
                                    { 25, 30 }, { 30, 24 }, { 50, 25 } };
    const int *rate = rates[pick(0, VX_COUNT(rates) - 1)];
    const int offset = pick(0, 2) ? pick(-20, 20) : 0;
    const int phase = pick(0, 3); /* in quarters of a frame: which picture the converter keeps */
    const int loss_at = pick(60, 100), nb_lost = pick(0, 6), has_gap = pick(0, 1);
    Trial trial = { .rates = { rate[0], rate[1] }, .crop = pick_crop() };

    for (int i = 0, nb_skipped = 0;; i++) {
        const int moment = offset + (4 * i + phase) * rate[1] / (4 * rate[0]);

        if (moment >= NB_FRAMES)
            return trial;
        if (moment >= loss_at && nb_skipped < nb_lost) {
            nb_skipped++;
            continue;
        }
        trial.moments[trial.nb_frames] = moment;
        trial.timestamps[trial.nb_frames++] = has_gap ? i : i - nb_skipped;
    }
}

/* Two layers move in different directions, so that no crop looks like another moment. */
static VmafxPicture draw(int moment, VxRect crop, int error)
{
    const int travel = 2 * (moment + 20);
    uint8_t *const samples = malloc((size_t)crop.width * crop.height);

    assert_non_null(samples);
    for (int y = 0; y < crop.height; y++) {
        const uint8_t *across = layers[0].data, *down = layers[1].data;

        across += (crop.y + y) * layers[0].width + crop.x + travel;
        down += (crop.y + y + travel) * layers[1].width + crop.x;
        for (int x = 0; x < crop.width; x++)
            samples[y * crop.width + x] =
                (uint8_t)((across[x] + down[x]) / 2 + (error && pick(0, 1) ? error : -error));
    }
    return (VmafxPicture){ { samples }, { crop.width }, NULL, NULL, free, samples };
}

static VmafxPipeline *start(const Trial *trial)
{
    static const char *const options[][2] = { { "model", "" },
                                              { "feature", "psnr:enable_mse=true" },
                                              { "backend", "cpu" },
                                              { "n_threads", "1" },
                                              { "align", "auto" } };
    VmafxPipeline *pipeline;

    assert_int_equal(vmafx_pipeline_alloc(&pipeline, VMAFX_DIALECT_OWN, &logger), 0);
    for (int i = 0; i < VX_COUNT(options); i++)
        assert_int_equal(vmafx_pipeline_set(pipeline, options[i][0], options[i][1]), 0);
    assert_int_equal(vmafx_pipeline_init(pipeline), 0);
    for (int i = 0; i < 2; i++) {
        const VmafxInput input = {
            .size = sizeof(input),
            .format = { "gray",
                        i ? WIDTH : trial->crop.width,
                        i ? HEIGHT : trial->crop.height,
                        8,
                        0,
                        1,
                        0,
                        0,
                        { { 0, 0, 1 } } },
            .frame_rate = { trial->rates[i], 1 },
        };

        assert_int_equal(vmafx_pipeline_set_input(pipeline, i, &input), 0);
    }
    assert_int_equal(vmafx_pipeline_start(pipeline, NULL), 0);
    return pipeline;
}

static void push(VmafxPipeline *pipeline, const Trial *trial, int input, int number)
{
    const bool has_ended = number == (input ? NB_FRAMES : trial->nb_frames);
    VmafxFrame frame = { .size = sizeof(frame), .pts = input ? number : trial->timestamps[number] };

    if (!has_ended)
        frame.picture = input ? draw(number, (VxRect){ 0, 0, WIDTH, HEIGHT }, 0)
                              : draw(trial->moments[number], trial->crop, ERROR);
    assert_int_equal(vmafx_pipeline_push(pipeline, input, has_ended ? NULL : &frame), 0);
}

/* Returns the number of frames that met another reference frame than the one that they show. */
static int play(VmafxPipeline *pipeline, const Trial *trial)
{
    int nb_pushed[2] = { 0 }, nb_pulled = 0, nb_wrong = 0, ret;
    const VmafxScoredFrame *scored;

    while ((ret = vmafx_pipeline_pull(pipeline, &scored, false)) != VMAFX_EOF) {
        if (ret == -EAGAIN) {
            const int input = !vmafx_pipeline_wants(pipeline, 0);

            push(pipeline, trial, input, nb_pushed[input]++);
            continue;
        }
        assert_int_equal(ret, 0);
        if (scored->reference_frame != vx_max(trial->moments[nb_pulled], -1) && !nb_wrong++)
            print_message("# frame %d shows %d, and meets %d\n", nb_pulled,
                          trial->moments[nb_pulled], (int)scored->reference_frame);
        nb_pulled++;
        scored->picture.release(scored->picture.opaque);
    }
    assert_int_equal(nb_pulled, trial->nb_frames);
    assert_int_equal(vmafx_pipeline_finish(pipeline), 0);
    return nb_wrong;
}

/* Only the true partner, cropped to the pixel, differs by nothing but the encode's error. */
static bool is_recovered(long seed)
{
    VmafxPipeline *pipeline;
    double worst;
    int nb_wrong;
    Trial trial;

    random_state = (uint64_t)seed * 0x9e3779b97f4a7c15;
    trial = pick_trial();
    pipeline = start(&trial);
    nb_wrong = play(pipeline, &trial);
    assert_int_equal(vmafx_pipeline_pool(pipeline, 0, "mse_y", "max", &worst), 0);
    vmafx_pipeline_free(&pipeline);
    if (!nb_wrong && worst == ERROR * ERROR)
        return true;
    print_message("# SEED=%ld: %d to %d frames a second, offset %d, crop=%d:%d:%d:%d: %d wrong "
                  "pairs, error %g\n",
                  seed, trial.rates[1], trial.rates[0], trial.moments[0], trial.crop.width,
                  trial.crop.height, trial.crop.x, trial.crop.y, nb_wrong, worst);
    return false;
}

static long setting(const char *name, long usual)
{
    const char *text = getenv(name);

    return text ? strtol(text, NULL, 10) : usual;
}

static void crops_offsets_losses_and_rates_are_recovered(void **state)
{
    const int travel = 2 * (NB_FRAMES + 20);
    const long first = setting("SEED", 1), count = setting("TRIALS", NB_TRIALS);
    int nb_failed = 0;

    layers[0] = landscape_draw((View){ WIDTH + travel, HEIGHT, .seed = 1 }, (Treatment){ 0 });
    layers[1] = landscape_draw((View){ WIDTH, HEIGHT + travel, .seed = 2 }, (Treatment){ 0 });
    for (long seed = first; seed < first + count; seed++)
        nb_failed += !is_recovered(seed);
    assert_int_equal(nb_failed, 0);
}

static int free_layers(void **state)
{
    landscape_free(&layers[0]);
    landscape_free(&layers[1]);
    return 0;
}

int test_recovery(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(crops_offsets_losses_and_rates_are_recovered, free_layers),
    };

    return cmocka_run_group_tests_name("recovery", tests, NULL, NULL);
}
