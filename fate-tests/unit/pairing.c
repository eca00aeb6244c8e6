/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>

#include "fate-tests/unit/unit.h"
#include "host/pipeline/pairing.h"
#include "kernels/feature.h"

#define MAX_FRAMES  3000
#define MILLISECOND 1000000

typedef struct Clip {
    int count;
    double rate;
    int64_t tick, duration;
    int64_t timestamps[MAX_FRAMES];
} Clip;

static Clip distorted, reference;
static VxPairing pairing;
static int partners[MAX_FRAMES]; /* of each distorted frame, or -1 */
static int shown[MAX_FRAMES];    /* the last distorted frame that met each reference frame, or -1 */

static void set_rate(Clip *clip, int count, double rate, int64_t tick, int64_t start)
{
    clip->count = count;
    clip->rate = rate;
    clip->tick = tick;
    clip->duration = llround(1e9 / rate);
    for (int i = 0; i < count; i++)
        clip->timestamps[i] = start + llround(i * 1e9 / rate / (double)tick) * tick;
}

static void leave_out(Clip *clip, int first, int count)
{
    clip->count -= count;
    memmove(clip->timestamps + first, clip->timestamps + first + count,
            (clip->count - first) * sizeof(int64_t));
}

static void start(VxPairMode mode, int offset)
{
    vx_pairing_init(&pairing, mode, (VxClock){ distorted.tick, distorted.rate },
                    (VxClock){ reference.tick, reference.rate }, offset);
}

static void run(void)
{
    int nb_distorted = 0, nb_reference = 0, nb_held = 0, last_paired = -1;
    VxPairingStep step;

    memset(shown, -1, sizeof(shown));
    while ((step = vx_pairing_step(&pairing)) != VX_PAIRING_DONE) {
        assert_in_range(pairing.nb_references, 0, 2);
        if (step == VX_NEED_DISTORTED && nb_distorted == distorted.count)
            pairing.distorted.ended = true;
        else if (step == VX_NEED_DISTORTED)
            vx_pairing_add(&pairing, &pairing.distorted, distorted.timestamps[nb_distorted++],
                           distorted.duration);
        else if (step == VX_NEED_REFERENCE && nb_reference == reference.count)
            pairing.reference.ended = true;
        else if (step == VX_NEED_REFERENCE)
            vx_pairing_add(&pairing, &pairing.reference, reference.timestamps[nb_reference++],
                           reference.duration);
        else if (step == VX_PAIR || step == VX_PASS_UNPAIRED)
            partners[nb_distorted - 1] = step == VX_PAIR ? (int)pairing.reference_frame : -1;

        nb_held += step == VX_PAIR_HELD;
        if (step == VX_PAIR)
            last_paired = nb_distorted - 1;
        if (step == VX_PAIR || step == VX_PAIR_HELD)
            shown[pairing.reference_frame] = last_paired;
    }
    assert_int_equal(2 * pairing.nb_pairs - nb_held - pairing.repeated + pairing.skipped +
                         pairing.leading + pairing.unpaired_distorted + pairing.unpaired_reference,
                     distorted.count + reference.count);
}

static void pair_with(VxPairMode mode, int offset)
{
    start(mode, offset);
    run();
}

static void pair_along(VxCourse course)
{
    static VxAlignment alignment;

    alignment = (VxAlignment){ .nb_courses = 1, .courses = { course } };
    start(VX_PAIR_AUTO, 0);
    vx_pairing_follow(&pairing, &alignment);
    run();
}

static void pair_at_reference_rate(int offset)
{
    start(VX_PAIR_AUTO, offset);
    pairing.holds_distorted = true;
    run();
}

/* Frame i goes with frame i * multiplier / divisor. */
static void assert_pairs(int count, int multiplier, int divisor)
{
    pair_with(VX_PAIR_AUTO, 0);
    for (int i = 0; i < distorted.count; i++)
        assert_int_equal(partners[i], i < count ? i * multiplier / divisor : -1);
}

static void rounding_and_start_times_do_not_matter(void **state)
{
    set_rate(&distorted, MAX_FRAMES, 24000 / 1001.0, MILLISECOND, 1400 * (int64_t)MILLISECOND);
    set_rate(&reference, MAX_FRAMES, 24000 / 1001.0, 11111, -83 * (int64_t)MILLISECOND);
    assert_pairs(MAX_FRAMES, 1, 1);
}

static void half_rate_skips_references(void **state)
{
    set_rate(&distorted, 500, 30000 / 1001.0, MILLISECOND, 0);
    set_rate(&reference, 1000, 60000 / 1001.0, MILLISECOND, 0);
    assert_pairs(500, 2, 1);
    assert_int_equal(pairing.skipped, 500);
}

static void double_rate_repeats_the_earlier_reference(void **state)
{
    set_rate(&distorted, 1000, 60000 / 1001.0, MILLISECOND, 0);
    set_rate(&reference, 500, 30000 / 1001.0, MILLISECOND, 0);
    assert_pairs(1000, 1, 2);
    assert_int_equal(pairing.repeated, 500);
}

static void frames_after_either_end_are_unpaired(void **state)
{
    static const int counts[][2] = {
        { 11, 10 }, { 10, 11 }, { 5, 1 }, { 1, 5 }, { 3, 0 }, { 0, 3 }
    };

    for (size_t i = 0; i < sizeof(counts) / sizeof(*counts); i++) {
        set_rate(&distorted, counts[i][0], 30, MILLISECOND, 0);
        set_rate(&reference, counts[i][1], 30, 1, 0);
        assert_pairs(counts[i][1], 1, 1);
        assert_int_equal(pairing.repeated + pairing.skipped, 0);
    }
}

static void a_dropped_frame_shifts_nothing(void **state)
{
    set_rate(&distorted, 10, 25, MILLISECOND, 0);
    set_rate(&reference, 10, 25, MILLISECOND, 0);
    leave_out(&distorted, 4, 1);
    pair_with(VX_PAIR_AUTO, 0);
    assert_memory_equal(partners, ((int[]){ 0, 1, 2, 3, 5, 6, 7, 8, 9 }), 9 * sizeof(int));
    assert_int_equal(pairing.skipped, 1);
}

static void broken_timestamps_keep_the_order(void **state)
{
    set_rate(&distorted, 10, 25, MILLISECOND, 0);
    set_rate(&reference, 10, 25, MILLISECOND, 0);
    distorted.timestamps[0] = distorted.timestamps[3] = VMAFX_NO_TIME;
    memcpy(reference.timestamps + 5, reference.timestamps, 5 * sizeof(int64_t));
    assert_pairs(10, 1, 1);
    assert_int_equal(pairing.distorted.nb_guessed, 2);
    assert_int_equal(pairing.reference.nb_guessed, 1);

    memset(distorted.timestamps, 0, sizeof(distorted.timestamps));
    memset(reference.timestamps, 0, sizeof(reference.timestamps));
    assert_pairs(10, 1, 1);
}

static void relabelled_rates_pair_by_index_and_keep_gaps(void **state)
{
    static const double rates[] = { 24, 23.976 };

    for (int i = 0; i < 2; i++) {
        set_rate(&distorted, MAX_FRAMES, rates[i], MILLISECOND, 0);
        set_rate(&reference, MAX_FRAMES, 24000 / 1001.0, MILLISECOND, 0);
        assert_pairs(MAX_FRAMES, 1, 1);
        distorted.timestamps[MAX_FRAMES - 2] = distorted.timestamps[MAX_FRAMES - 1];
        distorted.count--;
        pair_with(VX_PAIR_AUTO, 0);
        assert_int_equal(partners[MAX_FRAMES - 2], MAX_FRAMES - 1);
        pair_with(VX_PAIR_INDEX, 0);
        assert_int_equal(partners[MAX_FRAMES - 2], MAX_FRAMES - 2);
    }
}

static void offsets_count_in_reference_frames(void **state)
{
    for (int mode = VX_PAIR_AUTO; mode <= VX_PAIR_INDEX; mode++) {
        for (int divisor = 1; divisor <= 3; divisor++) {
            const int step = mode == VX_PAIR_INDEX ? 1 : divisor;

            set_rate(&distorted, 20, 30.0 / divisor, MILLISECOND, 0);
            set_rate(&reference, 45, 30, MILLISECOND, 0);
            for (int offset = -50; offset <= 50; offset++) {
                pair_with(mode, offset);
                for (int i = 0, k = offset; i < distorted.count; i++, k += step)
                    assert_int_equal(partners[i], k >= 0 && k < reference.count ? k : -1);
            }
        }
    }
}

static void the_offset_may_grow_until_the_first_frame(void **state)
{
    set_rate(&distorted, 20, 25, MILLISECOND, 0);
    set_rate(&reference, 40, 25, MILLISECOND, 0);
    for (int sign = -1; sign <= 1; sign += 2) {
        start(VX_PAIR_AUTO, 2 * sign);
        vx_pairing_set_offset(&pairing, 7 * sign);
        run();
        for (int i = 0; i < distorted.count; i++)
            assert_int_equal(partners[i], i + 7 * sign < 0 ? -1 : i + 7 * sign);
        assert_int_equal(pairing.leading, 7);
    }
}

static void a_reference_frame_stays_on_screen_until_the_next(void **state)
{
    set_rate(&distorted, 60, 25, MILLISECOND, 0);
    set_rate(&reference, 60, 25, MILLISECOND, 0);
    leave_out(&reference, 5, 50);
    pair_with(VX_PAIR_AUTO, 0);
    for (int i = 0; i < distorted.count; i++)
        assert_int_equal(partners[i], i < 55 ? vx_min(i, 4) : i - 50);
    assert_int_equal(pairing.repeated, 50);
    assert_int_equal(pairing.surplus.nb_frames + pairing.added.nb_frames, 0);
}

static void gaps_in_the_encode_are_losses_with_their_times(void **state)
{
    set_rate(&distorted, 100, 25, MILLISECOND, 0);
    set_rate(&reference, 100, 25, MILLISECOND, 0);
    leave_out(&distorted, 50, 1);
    leave_out(&distorted, 10, 3);
    pair_with(VX_PAIR_AUTO, 0);
    assert_int_equal(pairing.lost.nb_frames, 4);
    assert_int_equal(pairing.lost.nb_places, 2);
    assert_memory_equal(pairing.lost.counts, ((int64_t[]){ 3, 1 }), 2 * sizeof(int64_t));
    assert_int_equal(pairing.lost.times[0], 400 * MILLISECOND);
    assert_int_equal(pairing.lost.times[1], 2000 * MILLISECOND);
}

static void a_slower_rate_is_no_loss(void **state)
{
    set_rate(&distorted, 50, 25, MILLISECOND, 0);
    set_rate(&reference, 100, 50, MILLISECOND, 0);
    pair_with(VX_PAIR_AUTO, 0);
    assert_int_equal(pairing.lost.nb_frames, 0);
    leave_out(&distorted, 10, 1);
    pair_with(VX_PAIR_AUTO, 0);
    assert_int_equal(pairing.lost.nb_frames, 2);
}

static void a_frame_between_two_others_is_surplus(void **state)
{
    set_rate(&distorted, 21, 25, MILLISECOND, 0);
    set_rate(&reference, 20, 25, MILLISECOND, 0);
    for (int i = 10; i < distorted.count; i++)
        distorted.timestamps[i] -= (int64_t)(i == 10 ? 30 : 40) * MILLISECOND;
    pair_with(VX_PAIR_AUTO, 0);
    assert_int_equal(partners[10], 9);
    assert_int_equal(partners[20], 19);
    assert_int_equal(pairing.surplus.nb_frames, 1);
    assert_int_equal(pairing.surplus.times[0], 370 * MILLISECOND);
}

static void a_splice_counts_its_lost_or_added_frames(void **state)
{
    static const int leads[] = { 3, -1 };

    for (int k = 0; k < 2; k++) {
        const int lead = leads[k];

        set_rate(&distorted, 40 - lead, 25, MILLISECOND, 0);
        set_rate(&reference, 40, 25, MILLISECOND, 0);
        pair_along((VxCourse){ 10, lead * reference.duration, VX_READ_USUAL, VX_CAUSE_SPLICE });
        for (int i = 0; i < distorted.count; i++)
            assert_int_equal(partners[i], i < 10 ? i : i + lead);
        assert_int_equal(pairing.lost.nb_frames, lead > 0 ? lead : 0);
        assert_int_equal(pairing.nb_jumps, lead > 0);
        assert_int_equal(pairing.added.nb_frames, lead < 0);
        assert_int_equal(pairing.unpaired_distorted + pairing.unpaired_reference, 0);
    }
}

static void a_shared_clock_loses_no_frames(void **state)
{
    set_rate(&distorted, 15, 25, MILLISECOND, 200 * (int64_t)MILLISECOND);
    set_rate(&reference, 20, 25, MILLISECOND, 0);
    start(VX_PAIR_AUTO, 0);
    assert_int_equal(vx_pairing_clock_shift(&pairing, MILLISECOND, 0), 0);
    pair_along((VxCourse){ .shift = vx_pairing_clock_shift(&pairing, distorted.timestamps[0], 0),
                           .cause = VX_CAUSE_CLOCK });
    for (int i = 0; i < distorted.count; i++)
        assert_int_equal(partners[i], i + 5);
    assert_int_equal(pairing.leading, 5);
    assert_int_equal(pairing.skipped, 0);
}

static void a_course_in_order_ignores_the_times(void **state)
{
    set_rate(&distorted, 60, 25, MILLISECOND, 0);
    set_rate(&reference, 60, 30, MILLISECOND, 0);
    pair_along((VxCourse){ .reading = VX_READ_INDEX, .cause = VX_CAUSE_ORDER });
    for (int i = 0; i < distorted.count; i++)
        assert_int_equal(partners[i], i);
}

static void a_drift_to_the_turning_point_keeps_the_last_frame(void **state)
{
    set_rate(&distorted, 20, 25, MILLISECOND, 0);
    set_rate(&reference, 20, 25, MILLISECOND, 0);
    pair_along((VxCourse){ 10, 21 * (int64_t)MILLISECOND, VX_READ_USUAL, VX_CAUSE_DRIFT });
    for (int i = 0; i < distorted.count; i++)
        assert_int_equal(partners[i], i);
}

static void at_the_reference_rate_a_frame_is_held_to_its_end(void **state)
{
    for (int divisor = 1; divisor <= 4; divisor++) {
        set_rate(&distorted, 10, 60.0 / divisor, MILLISECOND, 0);
        set_rate(&reference, 50, 60, MILLISECOND, 0);
        pair_at_reference_rate(3);
        for (int i = 0; i < reference.count; i++)
            assert_int_equal(shown[i], i >= 3 && i < 3 + 10 * divisor ? (i - 3) / divisor : -1);
        assert_int_equal(pairing.skipped, 0);
    }
}

static void at_the_reference_rate_a_frame_is_held_through_a_gap(void **state)
{
    set_rate(&distorted, 20, 25, MILLISECOND, 0);
    set_rate(&reference, 20, 25, MILLISECOND, 0);
    leave_out(&distorted, 5, 10);
    pair_at_reference_rate(0);
    for (int i = 0; i < reference.count; i++)
        assert_int_equal(shown[i], i < 15 ? vx_min(i, 4) : i - 10);
    assert_int_equal(pairing.lost.nb_frames, 10);
}

static void ticks_become_nanoseconds_without_overflow(void **state)
{
    const VmafxRational mpeg = { 1, 90000 }, ntsc = { 1001, 24000 };

    assert_int_equal(vx_nanoseconds(1, mpeg), 11111);
    assert_int_equal(vx_nanoseconds(5, mpeg), 55556);
    assert_int_equal(vx_nanoseconds(-5, mpeg), -55556);
    assert_int_equal(vx_nanoseconds(INT64_C(24000000001), ntsc), INT64_C(1001000000041708333));
    assert_int_equal(vx_nanoseconds(INT32_MAX - 1, (VmafxRational){ INT32_MAX, INT32_MAX }),
                     (INT32_MAX - 1) * INT64_C(1000000000));
    assert_int_equal(vx_nanoseconds(INT64_MAX, ntsc), VMAFX_NO_TIME);
    assert_int_equal(vx_nanoseconds(VMAFX_NO_TIME, (VmafxRational){ 1, INT32_MAX }), VMAFX_NO_TIME);
    assert_int_equal(vx_nanoseconds(0, (VmafxRational){ 0, 0 }), VMAFX_NO_TIME);
}

int test_pairing(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_become_nanoseconds_without_overflow),
        cmocka_unit_test(rounding_and_start_times_do_not_matter),
        cmocka_unit_test(half_rate_skips_references),
        cmocka_unit_test(double_rate_repeats_the_earlier_reference),
        cmocka_unit_test(frames_after_either_end_are_unpaired),
        cmocka_unit_test(a_dropped_frame_shifts_nothing),
        cmocka_unit_test(broken_timestamps_keep_the_order),
        cmocka_unit_test(relabelled_rates_pair_by_index_and_keep_gaps),
        cmocka_unit_test(offsets_count_in_reference_frames),
        cmocka_unit_test(the_offset_may_grow_until_the_first_frame),
        cmocka_unit_test(a_reference_frame_stays_on_screen_until_the_next),
        cmocka_unit_test(gaps_in_the_encode_are_losses_with_their_times),
        cmocka_unit_test(a_slower_rate_is_no_loss),
        cmocka_unit_test(a_frame_between_two_others_is_surplus),
        cmocka_unit_test(a_splice_counts_its_lost_or_added_frames),
        cmocka_unit_test(a_shared_clock_loses_no_frames),
        cmocka_unit_test(a_course_in_order_ignores_the_times),
        cmocka_unit_test(a_drift_to_the_turning_point_keeps_the_last_frame),
        cmocka_unit_test(at_the_reference_rate_a_frame_is_held_to_its_end),
        cmocka_unit_test(at_the_reference_rate_a_frame_is_held_through_a_gap),
    };

    return cmocka_run_group_tests_name("pairing", tests, NULL, NULL);
}
