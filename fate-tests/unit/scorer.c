/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <errno.h>
#include <stdlib.h>

#include "fate-tests/unit/flat_clip.h"
#include "host/score/scorer.h"

#define NB_FRAMES 150 /* more than any ring holds */

static int level_of(int frame)
{
    return 20 + frame * frame % 97;
}

static double value_of(const FlatClip *clip, const VmafxScores *scores, const char *name)
{
    int count;
    const VmafxMetric *metrics = vmafx_scorer_metrics(clip->scorer, &count);

    while (count--)
        if (!strcmp(metrics[count].name, name))
            return scores->values[count];
    fail_msg("no metric %s", name);
    return 0;
}

static int step_to(int frame)
{
    return abs(level_of(frame) - level_of(frame - 1));
}

static void check_frame(const FlatClip *clip, const VmafxScores *scores, int frame, int subsample)
{
    int motion = frame ? step_to(frame) : 0;

    assert_int_equal(scores->origin.frame, frame);
    assert_int_equal(scores->origin.reference_frame, frame + 100);
    assert_int_equal(scores->values != NULL, frame % subsample == 0);
    if (!scores->values)
        return;
    if (frame + 1 < NB_FRAMES && step_to(frame + 1) < motion)
        motion = step_to(frame + 1);
    assert_near(value_of(clip, scores, "integer_motion2"), motion, 0);
    assert_near(value_of(clip, scores, "mse_y"), (frame % 9) * (frame % 9), 0);
}

static void run_clip(const char *features, int nb_threads, int subsample)
{
    VmafxScores scores;
    FlatClip clip;
    int received = 0;

    flat_clip_open(&clip, features, nb_threads, subsample);
    for (int frame = 0; frame < NB_FRAMES; frame++) {
        if (vmafx_scorer_is_full(clip.scorer)) {
            assert_int_equal(vmafx_scorer_receive(clip.scorer, &scores, true), 0);
            check_frame(&clip, &scores, received++, subsample);
        }
        flat_clip_send(&clip, level_of(frame) + frame % 9, level_of(frame));
    }
    vmafx_scorer_end(clip.scorer);
    while (!vmafx_scorer_receive(clip.scorer, &scores, true))
        check_frame(&clip, &scores, received++, subsample);
    assert_int_equal(received, NB_FRAMES);
    flat_clip_close(&clip);
}

static void scores_come_in_order(void **state)
{
    for (int nb_threads = 1; nb_threads < 20; nb_threads *= 4) {
        run_clip("motion|psnr:enable_mse=true", nb_threads, 1);
        run_clip("motion|motion:motion_five_frame_window=true|psnr:enable_mse=true", nb_threads, 4);
    }
}

static void a_full_scorer_leaves_the_pair(void **state)
{
    VmafxScores scores;
    VmafxPair pair;
    FlatClip clip;

    flat_clip_open(&clip, "motion", 3, 1);
    flat_clip_send(&clip, 1, 1);
    assert_int_equal(vmafx_scorer_receive(clip.scorer, &scores, true), -EAGAIN);
    while (!vmafx_scorer_is_full(clip.scorer))
        flat_clip_send(&clip, 1, 1);
    pair = flat_pair(&clip, 1, 1);
    assert_int_equal(vmafx_scorer_send(clip.scorer, &pair), -EAGAIN);
    assert_int_equal(vmafx_scorer_receive(clip.scorer, &scores, true), 0);
    assert_int_equal(vmafx_scorer_send(clip.scorer, &pair), 0);
    flat_clip_close(&clip);
}

static void an_error_is_told_once_and_stays(void **state)
{
    VmafxScores scores;
    VmafxPair pair;
    FlatClip clip;

    flat_clip_open(&clip, "psnr", 2, 1);
    flat_clip_send(&clip, 1, 2);
    nb_messages = 0;
    pair = flat_pair(&clip, 1, 2);
    pair.reference.pitch[0] = FLAT_SIDE - 1;
    assert_int_equal(vmafx_scorer_send(clip.scorer, &pair), -EINVAL);
    pair = flat_pair(&clip, 1, 2);
    assert_int_equal(vmafx_scorer_send(clip.scorer, &pair), -EINVAL);
    assert_int_equal(vmafx_scorer_receive(clip.scorer, &scores, true), -EINVAL);
    assert_int_equal(nb_messages, 1);
    assert_contains(last_message, "pitch is wrong");
    flat_clip_close(&clip);
}

/* The second is scaled up from a corner of its picture, and misses reference frame 5. */
static void siblings_share_motion_where_their_frames_agree(void **state)
{
    VmafxScorerOptions options;
    VmafxScorer *second;
    VmafxScores scores;
    FlatClip clip;
    int nb_borrowed = 0;

    flat_clip_open(&clip, "motion|psnr", 3, 1);
    options = (VmafxScorerOptions){
        .metrics = clip.metrics,
        .backend = clip.backend,
        .distorted = clip.scorer->plan.formats[VX_DISTORTED],
        .reference = clip.scorer->plan.formats[VX_REFERENCE],
        .sibling = clip.scorer,
    };
    options.distorted.width = options.distorted.height = 20;
    assert_int_equal(vmafx_scorer_open(&second, &options, &logger), 0);

    for (int i = 0; i < 10; i++) {
        if (i != 5) {
            const VmafxPair pair = flat_pair(&clip, i * i, i * i);

            flat_clip_send(&clip, 0, i * i);
            assert_int_equal(vmafx_scorer_send(second, &pair), 0);
            nb_borrowed += second->jobs[second->sent - 1].borrows;
        } else {
            flat_clip_send(&clip, 0, i * i);
        }
        while (!vmafx_scorer_receive(second, &scores, true)) {
            const int frame = (int)scores.origin.frame,
                      before = frame == 6 ? 4 : vx_max(frame - 1, 0);

            assert_near(scores.values[0], frame * frame - before * before, 0);
            assert_near(scores.values[1], 60, 0);
        }
        while (!vmafx_scorer_receive(clip.scorer, &scores, true))
            assert_near(scores.values[0], vx_max(2 * (int)scores.origin.frame - 1, 0), 0);
    }
    assert_int_equal(nb_borrowed, 7);
    assert_int_equal(second->received, 8);
    vmafx_scorer_close(&second);
    flat_clip_close(&clip);
}

int test_scorer(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_come_in_order),
        cmocka_unit_test(a_full_scorer_leaves_the_pair),
        cmocka_unit_test(an_error_is_told_once_and_stays),
        cmocka_unit_test(siblings_share_motion_where_their_frames_agree),
    };

    return cmocka_run_group_tests_name("scorer", tests, NULL, NULL);
}
