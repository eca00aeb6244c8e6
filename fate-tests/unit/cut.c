/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where `vmafx score` cuts a title. The inputs are packet lists as ffprobe prints them. */

#include <stdio.h>
#include <stdlib.h>

#include "fate-tests/fuzz/parsers.h"
#include "fate-tests/unit/unit.h"
#include "host/command/score/cut.h"
#include "host/command/score/packets.h"
#include "host/pipeline/pairing.h"
#include "host/util/files.h"

#define TICKS_PER_SECOND 60000

/* Motion needs so many pairs before and after a frame, in the models that look furthest. */
#define PAIRS_BEFORE 4
#define PAIRS_AFTER  2

typedef struct Video {
    int nb_frames, rate, keyframe_interval;
    int offset; /* its frame 0 shows this frame of the reference */
} Video;

static VxOptions options;
static VxTitle title;
static VxError error;
static Video videos[VMAFX_MAX_INPUTS];

static int forget_title(void **state)
{
    for (int i = 0; i < VMAFX_MAX_INPUTS; i++) {
        free(title.inputs[i].stream.timestamps);
        free(title.inputs[i].stream.keyframes);
        free(title.inputs[i].stream.sizes);
    }
    free(title.parts);
    options = (VxOptions){ .pair = VX_PAIR_AUTO };
    title = (VxTitle){ .options = &options };
    return 0;
}

/* Replaces an input with the packets in the file, which it closes. */
static void read_packets(int input, FILE *list, int rate, VxSeeking seeking)
{
    VxStream *stream = &title.inputs[input].stream;

    free(stream->timestamps);
    free(stream->keyframes);
    free(stream->sizes);
    *stream = (VxStream){ .width = 1920,
                          .height = 1080,
                          .time_base_num = 1,
                          .time_base_den = TICKS_PER_SECOND,
                          .rate = rate };
    assert_non_null(list);
    rewind(list);
    assert_int_equal(vx_packets_read(stream, list, seeking, &error), 0);
    fclose(list);
}

static void set_input(int input, Video video)
{
    FILE *list = vx_unnamed_file(vx_temporary_root());

    assert_non_null(list);
    for (int i = 0; i < video.nb_frames; i++) {
        const int time = i * (TICKS_PER_SECOND / video.rate);

        fprintf(list, "packet|pts=%d|dts=%d|size=1000|flags=%c__\n", time, time,
                i % video.keyframe_interval ? '_' : 'K');
    }
    read_packets(input, list, video.rate, VX_SEEK_BY_PTS);
    title.inputs[input].source.path = input < title.nb_renditions ? "encode.mp4" : "source.mov";
    videos[input] = video;
}

static void make_title(const Video *inputs, int count)
{
    forget_title(NULL);
    title.nb_renditions = count - 1;
    for (int i = 0; i < count; i++)
        set_input(i, inputs[i]);
    for (int i = 0; i < count - 1; i++)
        title.matches[i].offset = inputs[i].offset;
}

/* Takes the renditions, and then the reference. */
#define MAKE_TITLE(...)                                                                            \
    do {                                                                                           \
        const Video inputs[] = { __VA_ARGS__ };                                                    \
        make_title(inputs, VX_COUNT(inputs));                                                      \
    } while (0)

/* The reference frame that a frame shows. It is negative if the reference starts later. */
static int64_t shown_by(int rendition, int64_t frame)
{
    const Video *video = &videos[rendition];

    return frame * videos[title.nb_renditions].rate / video->rate + video->offset;
}

static const VxSpan *span_of(int part, int input)
{
    return &title.parts[part].spans[input];
}

/* Every frame is logged by exactly one part. */
static void check_tiling(int rendition)
{
    int64_t next = 0;

    for (int part = 0; part < title.nb_parts; part++) {
        const VxSpan *span = span_of(part, rendition);

        assert_int_equal(span->begin, next);
        assert_true(span->end > span->begin);
        next = span->end;
    }
    assert_int_equal(next, videos[rendition].nb_frames);
}

/* The two parts at a cut score enough beyond it for motion and for the seam check. */
static void check_overlap(int part, int rendition)
{
    const VxSpan *earlier = span_of(part - 1, rendition), *later = span_of(part, rendition);
    int64_t first_needed = later->begin - PAIRS_BEFORE;

    while (first_needed < 0 || shown_by(rendition, first_needed) < 0)
        first_needed++;
    assert_true(first_needed < later->begin);
    assert_true(later->first <= first_needed);
    assert_true(span_of(part, title.nb_renditions)->first <= shown_by(rendition, first_needed));

    assert_true(earlier->stop >= earlier->end + VX_SEAM_CHECK_FRAMES + PAIRS_AFTER);
    assert_true(earlier->stop <= videos[rendition].nb_frames);
    assert_true(shown_by(rendition, earlier->stop - 1) < videos[title.nb_renditions].nb_frames);
}

/* The part seeks to the last keyframe at or before the first frame that it needs. */
static void check_seek(int part, int input)
{
    const VxSpan *span = span_of(part, input);
    const Video *video = &videos[input];
    const int64_t keyframe = span->first - span->first % video->keyframe_interval;
    const double microseconds = 1e6 * (double)keyframe / video->rate;

    assert_true(span->first >= 0);
    assert_near((double)span->seek, microseconds, 1);
}

/* Cuts the title, and checks what every plan must satisfy. */
static void cut(VxSplit split)
{
    assert_int_equal(vx_check_cuttable(&title, &error), 0);
    assert_int_equal(vx_cut(&title, split, &error), 0);
    assert_in_range(title.nb_parts, 1, split.nb_parts);
    for (int i = 0; i < title.nb_renditions; i++) {
        check_tiling(i);
        for (int part = 1; part < title.nb_parts; part++)
            check_overlap(part, i);
    }
    for (int i = 0; i <= title.nb_renditions; i++)
        for (int part = 0; part < title.nb_parts; part++)
            check_seek(part, i);
}

/* As with --parts. */
static void cut_into(int count)
{
    options.nb_parts = count;
    cut(vx_choose_split(&title, NULL));
}

static int64_t length_of(int part)
{
    return span_of(part, 0)->end - span_of(part, 0)->begin;
}

static void parts_are_about_equally_long(void **state)
{
    for (int count = 1; count <= 12; count++) {
        MAKE_TITLE({ 6000, 25, 50, 0 }, { 6000, 25, 1, 0 });
        cut_into(count);
        assert_int_equal(title.nb_parts, count);
        for (int part = 0; part < count; part++)
            assert_in_range(length_of(part), 6000 / count - 50, 6000 / count + 50);
    }
}

static void a_part_starts_decoding_at_a_nearby_keyframe(void **state)
{
    MAKE_TITLE({ 4040, 25, 100, 0 }, { 4040, 25, 1, 0 });
    cut_into(4);
    for (int part = 1; part < 4; part++)
        assert_int_equal(span_of(part, 0)->first, 1000 * part);
}

static void a_ladder_is_cut_at_one_reference_frame(void **state)
{
    MAKE_TITLE({ 3000, 60, 120, 0 }, { 1500, 30, 47, 0 }, { 1000, 20, 33, 0 }, { 3000, 60, 25, 0 });
    cut_into(7);
    assert_int_equal(title.nb_parts, 7);
    for (int part = 1; part < title.nb_parts; part++) {
        const int64_t at = span_of(part, 0)->begin;

        for (int i = 1; i < title.nb_renditions; i++) {
            assert_true(shown_by(i, span_of(part, i)->begin) >= at);
            assert_true(shown_by(i, span_of(part, i)->begin - 1) < at);
        }
    }
}

static void offsets_move_the_reference(void **state)
{
    static const int offsets[] = { -300, -6, 6, 300 };

    for (int i = 0; i < VX_COUNT(offsets); i++) {
        MAKE_TITLE({ 1000, 25, 24, offsets[i] }, { 1000, 25, 20, 0 });
        cut_into(5);
        assert_int_equal(title.nb_parts, 5);
        for (int part = 1; part < title.nb_parts; part++) {
            const int64_t needed = shown_by(0, span_of(part, 0)->first);

            assert_in_range(span_of(part, 1)->first, needed - 2, needed);
        }
    }
}

static void cuts_stay_within_the_shortest_input(void **state)
{
    MAKE_TITLE({ 2000, 25, 24, 0 }, { 700, 25, 24, 0 }, { 1200, 25, 20, 0 });
    cut_into(4);
    assert_int_equal(title.nb_parts, 4);
    assert_in_range(span_of(3, 0)->begin, 480, 570);
}

static void a_short_title_gets_fewer_parts(void **state)
{
    MAKE_TITLE({ 30, 25, 7, 0 }, { 30, 25, 5, 0 });
    cut_into(99);
    assert_in_range(title.nb_parts, 2, 20);

    MAKE_TITLE({ 11, 25, 5, 0 }, { 11, 25, 5, 0 });
    cut_into(2);
    assert_int_equal(title.nb_parts, 1);
}

static void distant_keyframes_give_fewer_parts_unless_asked(void **state)
{
    MAKE_TITLE({ 4000, 25, 2000, 0 }, { 4000, 25, 2000, 0 });
    cut((VxSplit){ .nb_parts = 8 });
    assert_int_equal(title.nb_parts, 2);
    cut_into(8);
    assert_int_equal(title.nb_parts, 8);
}

static int pick(uint32_t *seed, int least, int most)
{
    *seed = *seed * 1664525 + 1013904223;
    return least + (int)(*seed >> 8) % (most - least + 1);
}

static void random_ladders_get_valid_plans(void **state)
{
    uint32_t seed = 1;
    int nb_cuts = 0;

    for (int trial = 0; trial < 200; trial++) {
        const int nb_renditions = pick(&seed, 1, 4), length = pick(&seed, 120, 900);
        Video inputs[5];

        for (int i = 0; i < nb_renditions; i++) {
            const int divisor = pick(&seed, 1, 3);

            inputs[i].rate = 60 / divisor;
            inputs[i].nb_frames = (length + pick(&seed, -30, 30)) / divisor;
            inputs[i].keyframe_interval = pick(&seed, 1, inputs[i].nb_frames - 1);
            inputs[i].offset = divisor == 1 ? pick(&seed, -20, 20) : 0;
        }
        inputs[nb_renditions] = (Video){ length, 60, pick(&seed, 1, 100), 0 };
        make_title(inputs, nb_renditions + 1);
        cut_into(pick(&seed, 2, 40));
        nb_cuts += title.nb_parts - 1;
    }
    assert_true(nb_cuts > 2000);
}

static int count_parts(int nb_frames, const VxWorkers *workers)
{
    title.inputs[0].stream.nb_frames = title.inputs[1].stream.nb_frames = nb_frames;
    return vx_choose_split(&title, workers).nb_parts;
}

static void the_count_of_parts_suits_the_workers(void **state)
{
    const VxWorkers software = { .count = 4 }, nvdec = { .count = 5, .nvdec_inputs = 3 };

    MAKE_TITLE({ 100, 25, 25, 0 }, { 100, 25, 25, 0 });
    assert_int_equal(count_parts(499, &software), 1);
    assert_int_equal(count_parts(500, &software), 2);
    assert_int_equal(count_parts(10000, &software), 4);
    assert_int_equal(count_parts(10001, &software), 8);
    assert_int_equal(count_parts(50000, &nvdec), 5);
    assert_int_equal(count_parts(50001, &nvdec), 10);
    assert_int_equal(count_parts(172800, NULL), 18);
    assert_in_range(count_parts(100000000, &software), VX_MAX_PARTS - 1, VX_MAX_PARTS);
    assert_int_equal(count_parts(100000000, NULL), VX_MAX_PARTS);
}

static void workers_that_start_earlier_get_longer_parts(void **state)
{
    MAKE_TITLE({ 20000, 25, 1, 0 }, { 20000, 25, 1, 0 });
    cut(vx_choose_split(&title, &(VxWorkers){ .count = 5, .nvdec_inputs = 3 }));
    assert_int_equal(title.nb_parts, 5);
    for (int part = 1; part < title.nb_parts; part++)
        assert_in_range(length_of(part - 1) - length_of(part), 10, 200);
}

#define PACKET(pts, dts, flags) "packet|pts=" #pts "|dts=" #dts "|size=1|flags=" #flags "\n"

static int check_source(const char *packets, VxSeeking seeking)
{
    MAKE_TITLE({ 100, 25, 25, 0 }, { 100, 25, 25, 0 });
    read_packets(1, open_bytes(packets, strlen(packets)), 25, seeking);
    return vx_check_cuttable(&title, &error);
}

static void refuses(const char *packets, VxSeeking seeking, const char *reason)
{
    assert_int_equal(check_source(packets, seeking), VX_CANNOT_CUT);
    assert_contains(error.text, reason);
}

static void some_inputs_cannot_be_cut(void **state)
{
    const char *gap = PACKET(0, 0, K__) PACKET(600000, 600000, K__);

    refuses(PACKET(0, 0, K__) PACKET(2400, 2400, ___), VX_SEEK_BY_PTS,
            "source.mov has only one keyframe");
    refuses("packet|pts=N/A|dts=0|size=1|flags=K__\n" PACKET(2400, 2400, K__), VX_SEEK_BY_PTS,
            "source.mov has frames without a timestamp");
    refuses(PACKET(0, 0, K__) PACKET(2400, 1200, ___) PACKET(2400, 2400, K__), VX_SEEK_BY_PTS,
            "source.mov has frames with the same timestamp");
    refuses(PACKET(0, 0, K__) PACKET(4800, 4800, ___) PACKET(2400, 2400, K__), VX_SEEK_BY_PTS,
            "source.mov has timestamps that jump");

    /* A gap of ten seconds matters only in a transport stream, where ffmpeg would close it. */
    refuses(gap, VX_SEEK_ANY_PACKET, "source.mov has timestamps that jump");
    assert_int_equal(check_source(gap, VX_SEEK_BY_PTS), 0);
}

static void one_pass_covers_every_frame(void **state)
{
    MAKE_TITLE({ 100, 25, 999, 0 }, { 70, 25, 999, 0 }, { 90, 25, 999, 0 });
    assert_int_equal(vx_leave_uncut(&title, &error), 0);
    assert_int_equal(title.nb_parts, 1);
    check_tiling(0);
    check_tiling(1);
}

int test_cut(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_are_about_equally_long),
        cmocka_unit_test(a_part_starts_decoding_at_a_nearby_keyframe),
        cmocka_unit_test(a_ladder_is_cut_at_one_reference_frame),
        cmocka_unit_test(offsets_move_the_reference),
        cmocka_unit_test(cuts_stay_within_the_shortest_input),
        cmocka_unit_test(a_short_title_gets_fewer_parts),
        cmocka_unit_test(distant_keyframes_give_fewer_parts_unless_asked),
        cmocka_unit_test(random_ladders_get_valid_plans),
        cmocka_unit_test(the_count_of_parts_suits_the_workers),
        cmocka_unit_test(workers_that_start_earlier_get_longer_parts),
        cmocka_unit_test(some_inputs_cannot_be_cut),
        cmocka_unit_test(one_pass_covers_every_frame),
    };

    return cmocka_run_group_tests_name("cut", tests, NULL, forget_title);
}
